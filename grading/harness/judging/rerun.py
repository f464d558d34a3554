"""Runs tests once more within a pytest run, unseen by its report."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import chain, pairwise

import pytest


class Idle(pytest.Item):
    def runtest(self) -> None:
        """It is there only to be the last test, after which pytest ends every fixture."""


def rerun(
    tests: Sequence[Sequence[pytest.Item]],
    upcoming: pytest.Item | None,
    errors: list[BaseException],
) -> Generator[BaseException | None]:
    """Yield the first error of each group of tests, or None. A hook puts these into `errors`.

    Fixtures are made anew, before and after. `upcoming` is the test that the run goes on with.
    """
    _end_fixtures(upcoming)
    tests = _collected_anew(tests)
    following, upcoming = dict(pairwise(chain(*tests))), None
    try:
        for items in tests:
            errors.clear()
            for item in items:
                upcoming = following.get(item)
                _run(item, upcoming)
                if errors:
                    break
            error = next(iter(errors), None)
            if upcoming in items:
                _end_fixtures(upcoming)
                upcoming = None
            yield error
    finally:
        _end_fixtures(upcoming)


def _collected_anew(tests: Sequence[Sequence[pytest.Item]]) -> list[list[pytest.Item]]:
    """An item runs only once, since it keeps the values of its fixtures."""
    parents = dict.fromkeys(item.parent for item in chain(*tests))
    collectors = (parent for parent in parents if isinstance(parent, pytest.Collector))
    found = (item for parent in collectors for item in parent.collect())
    new = {item.nodeid: item for item in found if isinstance(item, pytest.Item)}
    for item in chain(*tests):
        new.setdefault(item.nodeid, item).own_markers = item.own_markers
    return [[new[item.nodeid] for item in items] for items in tests]


def _end_fixtures(upcoming: pytest.Item | None) -> None:
    """pytest has kept those that the upcoming test shares with the last one."""
    if upcoming and upcoming.parent:
        _run(Idle.from_parent(upcoming.parent, name="idle"), None)


def _run(item: pytest.Item, following: pytest.Item | None) -> None:
    def passes(when: str, hook: Callable[[], object]) -> bool:
        call = pytest.CallInfo.from_call(hook, when, (pytest.exit.Exception, KeyboardInterrupt))  # type: ignore[arg-type]
        return is_idle or bool(hooks.pytest_runtest_makereport(item=item, call=call).passed)

    hooks, is_idle = item.ihook, isinstance(item, Idle)
    if passes("setup", partial(hooks.pytest_runtest_setup, item=item)) and not is_idle:
        passes("call", partial(hooks.pytest_runtest_call, item=item))
    passes("teardown", partial(hooks.pytest_runtest_teardown, item=item, nextitem=following))
