"""Plain pytest, one test at a time. Both witnesses run a teacher's own tests with it."""

import inspect
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from unittest import SkipTest

import pytest

LEFT_OUT = pytest.skip.Exception, pytest.xfail.Exception, SkipTest


@dataclass
class Verdict:
    error: BaseException | None = None  # the first one, also of a fixture or a subtest
    compared: tuple[object, ...] = ()  # by the last assert that failed: a sign and two values
    report: str = ""  # in pytest's own words, if those are wanted
    share: float = 1  # of its points, that the test has given itself

    @property
    def is_left_out(self) -> bool:
        return isinstance(self.error, LEFT_OUT)


class Runner:
    """It works in the current folder, and with sys.path as it is."""

    def __init__(self, arguments: list[str], wants_reports: bool = False) -> None:
        self._arguments, self._wants_reports = arguments, wants_reports
        self.items: list[pytest.Item] = []
        self._verdict = Verdict()

    def collect(self) -> Verdict:
        """A file that cannot be loaded gives the error, and the others give their items."""
        try:
            config = pytest.Config.fromdictargs({"usepdb": False, "trace": False}, self._arguments)
            config.pluginmanager.register(self)
            session = pytest.Session.from_config(config)
            config.hook.pytest_configure.call_historic(kwargs={"config": config})
            config.hook.pytest_sessionstart(session=session)
            config.hook.pytest_collection(session=session)
            self.items = session.items
        except BaseException as error:
            self._verdict = Verdict(getattr(error, "cause", error))  # that of a conftest.py
        return self._verdict

    def run(self, number: int, following: int | None) -> Verdict:
        """Fixtures last if the `following` test shares them."""
        self._verdict = verdict = Verdict()
        item, upcoming = self.items[number], None if following is None else self.items[following]
        test = getattr(item, "function", None)
        getattr(test, "__dict__", {}).pop("__score__", None)
        item.ihook.pytest_runtest_protocol(item=item, nextitem=upcoming)
        if (score := getattr(test, "__score__", None)) is not None and (weight := _weight(item)):
            verdict.share = min(max(float(score) / weight, 0), 1)
        return verdict

    def cases(self) -> list[list[Any]]:
        """For each item: its path, whether the teacher has switched it off, and its weight."""
        return [[path_of(item), _is_off(item), _weight(item)] for item in self.items]

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        if not self._verdict.error:
            self._verdict.compared = op, left, right

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo and not self._verdict.error:
            error = call.excinfo.value
            is_wrapped = isinstance(error, node.CollectError)
            self._verdict.error = (error.__cause__ or error) if is_wrapped else error
            with suppress(Exception):
                self._verdict.report = str(node.repr_failure(call.excinfo))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        error = take_error(item, call)
        if error and not self._wants_reports:
            call.excinfo = bare("")
        report = yield
        if not self._verdict.error and (error or not report.passed):
            self._verdict.error = error or AssertionError(report.longreprtext)  # a strict xfail
            self._verdict.report = report.longreprtext if report.failed else ""
        return report


def path_of(item: pytest.Item) -> list[str]:
    """Its file, its classes and its function."""
    return [node.name.partition("[")[0] for node in item.listchain() if node.path == item.path]


def take_error(item: pytest.Item, call: pytest.CallInfo[None]) -> BaseException | None:
    """A test earns its points only when it is known to have passed."""
    call.excinfo = (vars(item).pop("_excinfo", None) or [call.excinfo])[0]  # where unittest puts it
    if call.excinfo or call.when != "call":
        return call.excinfo.value if call.excinfo else None
    # unittest calls a generator or a coroutine, and takes it for passed.
    function = inspect.unwrap(getattr(item, "obj", take_error))
    is_in_a_case = hasattr(owner := getattr(item, "cls", None), "assertEqual")
    is_idle = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
    is_unawaited = inspect.iscoroutinefunction(item.obj) if is_in_a_case else False  # type: ignore[attr-defined]
    if is_idle or (is_unawaited and not hasattr(owner, "asyncSetUp")):
        return TypeError(f"{item.name} never ran, since it has `yield` or `async`. Remove that.")
    return None


def bare(message: str, skip: bool = False) -> pytest.ExceptionInfo[BaseException]:
    """The message alone. pytest would take longer over a traceback than over the test."""
    try:
        raise (pytest.skip if skip else pytest.fail).Exception(message, pytrace=False)
    except BaseException:
        return pytest.ExceptionInfo.from_current()


def _weight(item: pytest.Item) -> float | None:
    """As the decorators of gradescope-utils declare it."""
    weight = getattr(getattr(item, "function", None), "__weight__", None)
    return None if weight is None else float(weight)


def _is_off(item: pytest.Item) -> bool:
    owners = getattr(item, "function", None), getattr(item, "cls", None)
    flags = "__unittest_skip__", "__unittest_expecting_failure__"
    is_flagged = any(getattr(owner, flag, False) for owner in owners for flag in flags)
    conditions = (mark.args[:1] for mark in item.iter_markers("skipif"))
    is_marked = any(map(item.get_closest_marker, ("skip", "xfail"))) or (True,) in conditions
    return is_flagged or is_marked
