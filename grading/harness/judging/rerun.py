"""Runs tests once more within a pytest run, unseen by its report."""

from collections.abc import Generator, Sequence
from itertools import chain, pairwise

import pytest
from _pytest.runner import runtestprotocol  # no public call gives a test new fixtures


class Idle(pytest.Item):
    def runtest(self) -> None:
        """It is there only to be the last test, after which pytest ends every fixture."""


def rerun(
    tests: Sequence[Sequence[pytest.Item]], errors: list[BaseException]
) -> Generator[BaseException | None]:
    """Yield the first error of each group of tests, or None. A hook puts these into `errors`.

    No fixture may be left from an earlier test, and none is left from these.
    """
    following, upcoming = dict(pairwise(chain(*tests))), None
    try:
        for items in tests:
            errors.clear()
            for item in items:
                upcoming = following.get(item)
                runtestprotocol(item, log=False, nextitem=upcoming)
                if errors:
                    break
            error = next(iter(errors), None)
            if upcoming in items:
                end_fixtures(upcoming)
                upcoming = None
            yield error
    finally:
        end_fixtures(upcoming)


def end_fixtures(upcoming: pytest.Item | None) -> None:
    """pytest has kept those that the upcoming test shares with the last one."""
    if upcoming and upcoming.parent:
        runtestprotocol(Idle.from_parent(upcoming.parent, name="idle"), log=False)
