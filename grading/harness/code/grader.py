"""Connects one pytest run to the students' files and their scorecards."""

import inspect
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from ..answer import Mistake, NotStarted
from ..causes.state import reproduced
from ..course import MANIFEST, Assignment, read_manifest
from ..errors import UserError
from ..language import tr
from ..limits.watched import Surroundings
from ..report.scores import Check, CodeResult, StepResult
from ..text import shorten
from .scorecard import Scorecard
from .second_look import SecondLook
from .session import footnote
from .student import Student

# The harness holds the student's deadline. This one only ends a test that hangs by itself.
BACKSTOP_SECONDS = 1800
GRADER = pytest.StashKey["Grader"]()


class Grader:
    """A pytest plugin. It grades `file`, or else each assignment's file in the course."""

    def __init__(
        self,
        seed: int,
        surroundings: Surroundings | None,
        file: Path | None,
        postpones: bool = False,
        in_class: Assignment | None = None,
    ) -> None:
        """If it `postpones`, a slow step that uses a broken one is left without a result.

        `in_class` is the assignment with the rules that hold there. Its reference can stand in.
        """
        self._in_class = in_class
        self._looks: dict[Path, SecondLook] = {}
        self._trial: Student | None = None  # while tests run once more, on other code
        self._trial_errors: list[BaseException] = []
        self._postpones = postpones
        self.on_failure: Callable[[StepResult, Check, int], None] = lambda step, check, seed: None
        self._seed = seed
        self._surroundings = surroundings
        self._file = file
        self.interrupted = False
        self._causes: dict[tuple[str, str], str] = {}  # the real ones, by what a test took them for
        self._graded: dict[Path, tuple[Student, Scorecard]] = {}  # by folder of tests

    @property
    def assignments(self) -> list[Assignment]:
        return [student.assignment for student, _ in self._graded.values()]

    def results(self) -> list[CodeResult]:
        return [scorecard.finish(student) for student, scorecard in self._graded.values()]

    def first_failure(self) -> tuple[Student, Check, Mistake] | None:
        """The one that the report explains first, of those that have a call."""
        for student, scorecard in self._graded.values():
            for step in sorted(scorecard.result.steps, key=lambda step: bool(step.waits_for)):
                for check in (check for check in step.checks if check.can_replay):
                    return student, check, scorecard.mistakes[check.name]
        return None

    def grades(self, item: pytest.Item) -> bool:
        return item.path.parent in self._graded

    @pytest.fixture(scope="module")
    @staticmethod
    def student(request: pytest.FixtureRequest) -> Student:
        grader = request.config.stash[GRADER]
        return grader._trial or grader._graded[request.path.parent][0]

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[GRADER] = self

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        try:
            for item in items:
                self._register(item)
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        if all(map(self.grades, items)):
            items.sort(key=self._position)

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if self.grades(item):
            student, scorecard = self._graded[item.path.parent]
            step = scorecard.find(_name(item))[0]
            is_blocked = self._postpones and not self._trial and scorecard.blocker(step, student)
            (self._trial or student).begin(step.function, bool(is_blocked))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        """After the last test of a step that has failed."""
        outcome = yield
        if self.grades(item):
            student, scorecard = self._graded[item.path.parent]
            step = scorecard.find(_name(item))[0]
            others = (each.pictures for each in scorecard.result.steps if each is not step)
            step.pictures = len(student.pictures) - sum(others)
            is_last = not (nextitem and self._step(nextitem) is step) or item.session.shouldfail
            if is_last and (step.status == "failed" or step.is_postponed):
                self._looks[item.path.parent].at(step, partial(self._rerun, item))
                failed = [check for check in step.checks if check.status == "failed"]
                if failed and not student.unusable:
                    self.on_failure(step, failed[0], self._seed)
        return outcome

    def _rerun(
        self, last: pytest.Item, checks: Sequence[Check], student: Student
    ) -> Generator[BaseException | None]:
        """Unseen by pytest's report. Fixtures are made anew, before and after."""
        session = last.session
        beside = [item for item in session.items if item.path.parent == last.path.parent]
        tests = [[item for item in beside if _name(item) == check.name] for check in checks]
        following = dict(pairwise(item for items in tests for item in items))
        session._setupstate.teardown_exact(None)
        self._trial = student
        try:
            for items in filter(None, tests):
                self._trial_errors = []
                for item in items:
                    runtestprotocol(item, log=False, nextitem=following.get(item))
                    if self._trial_errors:
                        break
                if self._trial_errors and following.get(item) in items:
                    session._setupstate.teardown_exact(following.get(items[-1]))
                yield next(iter(self._trial_errors), None)
        finally:
            session._setupstate.teardown_exact(None)
            self._trial = None

    def _step(self, item: pytest.Item) -> StepResult | None:
        return self._graded[item.path.parent][1].find(_name(item))[0] if self.grades(item) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A test earns its points only when it is known to have passed."""
        if not self.grades(item):
            return (yield)
        original = call.excinfo
        if original is not None:
            call.excinfo = self._judged(item, call)
        report = yield
        if original is not None:
            call.excinfo = original  # for --pdb
        elif call.excinfo is not None or not report.passed:  # unittest tells only now
            call.excinfo = call.excinfo or _outcome(str(report.longrepr), skip=True)
            report.longrepr = str(self._judged(item, call).value)
        elif call.when == "call" and not self._trial:
            self._graded[item.path.parent][1].enter(_name(item), _never_ran(item))
        return report

    def _judged(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.ExceptionInfo[BaseException]:
        """Enter the error, and return what pytest is to report."""
        (student, scorecard), error = self._graded[item.path.parent], _error(call)
        if self._trial:
            self._trial_errors += filter(None, [error])
            return _outcome("", skip=False)
        if isinstance(error, AssertionError) and not isinstance(error, Mistake):
            error = _from_assert(error, student)
        if isinstance(error, Mistake):
            if student.outcomes:
                last = next(reversed(student.outcomes))
                self._looks[item.path.parent].last_calls.setdefault(_name(item), last)
            error = self._reproduced(error, item, is_the_test=call.when == "call")
        step, check = scorecard.enter(_name(item), error)
        is_left_out = step.bonus and check.status == "not started"  # which does not fail the run
        return _outcome(check.message, skip=is_left_out or check.status == "not run")

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """To a student, a failure in a fixture is a failure like any other."""
        is_graded = getattr(report, "keywords", {}).get("graded")
        return ("failed", "F", "FAILED") if is_graded and report.failed else None

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt  # not pytest's own subclass

    def pytest_sessionfinish(self) -> None:
        for student, _ in self._graded.values():
            student.close()

    def _reproduced(self, mistake: Mistake, item: pytest.Item, is_the_test: bool) -> Mistake:
        """Once for each cause. A failure in a fixture has no test that could be asked again."""
        student, scorecard = self._graded[item.path.parent]
        key = student.assignment.name, mistake.cause
        if key in self._causes:
            return mistake.but(cause=self._causes[key])
        is_blocked = scorecard.blocker(scorecard.find(_name(item))[0], student)
        if not (isinstance(mistake, NotStarted) or student.unusable or is_blocked):
            with suppress(Mistake):  # the file does not load a second time
                test = item.runtest if is_the_test else partial(_raise, mistake)
                mistake = reproduced(mistake, student, test)
        self._causes[key] = mistake.cause
        return mistake

    def _register(self, item: pytest.Item) -> None:
        folder = item.path.parent
        if not self.grades(item):
            manifest = folder.parent.parent / "assignments" / folder.name / MANIFEST
            if not manifest.is_file():
                return
            assignment = self._in_class or read_manifest(manifest)
            file = self._file or assignment.root / assignment.file
            student = Student(assignment, file, self._seed, self._surroundings)
            self._graded[folder] = student, Scorecard(assignment, self._seed)
            self._looks[folder] = SecondLook(*self._graded[folder], bool(self._in_class))
        if set(getattr(item, "fixturenames", ())) - {"student", "request"}:
            self._graded[folder][1].slow.add(_name(item))
        step, check = self._graded[folder][1].find(_name(item))
        item.extra_keyword_matches.update([step.function, f"step{step.number}"])
        docstring = inspect.getdoc(getattr(item, "function", None)) or check.name
        check.title = tr(docstring.splitlines()[0]).rstrip(".")
        item.keywords["graded"] = True
        item.add_marker(pytest.mark.timeout(BACKSTOP_SECONDS))

    def _position(self, item: pytest.Item) -> tuple[float, str, int]:
        student, scorecard = self._graded[item.path.parent]
        names = [check.name for check in scorecard.result.checks]
        return student.assignment.order, student.assignment.name, names.index(_name(item))


def _from_assert(error: AssertionError, student: Student) -> Mistake:
    """A plain `assert` in a test, which is about the last call as far as we can tell."""
    message = re.split(r"\n *\+ +(?:where|and) ", str(error))[0]  # the rest is our inside
    message = shorten(message, 2000) or tr("The test's condition is not met.")
    if not student.outcomes:
        return Mistake(message)
    call, outcome = next(reversed(student.outcomes.items()))
    value = outcome.shown or shorten(repr(outcome.value), 200)
    happened = tr("{call} returned {value}", call=call.shown, value=value)
    if call.is_program or (outcome.value is None and outcome.printed):
        happened = tr("{call} did not do what the test expects.", call=call.shown)
    if len(student.outcomes) > 1:
        happened = tr("The test's last call was {call}.", call=call.shown)
    return Mistake(happened, rule=message, footnote=footnote(outcome, call), call=call)


def _never_ran(item: pytest.Item) -> BaseException | None:
    """unittest calls a generator or a coroutine, and takes it for passed."""
    function = inspect.unwrap(getattr(item, "obj", _never_ran))
    is_awaited = hasattr(getattr(item, "cls", None), "asyncSetUp")
    is_idle = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
    if is_idle or (inspect.iscoroutinefunction(function) and not is_awaited):
        return TypeError(f"{item.name} never ran, since it has `yield` or `async`. Remove that.")
    return None


def _raise(mistake: Mistake) -> None:
    raise mistake


def _name(item: pytest.Item) -> str:
    return item.name.partition("[")[0]


def _outcome(message: str, skip: bool) -> pytest.ExceptionInfo[BaseException]:
    """The message alone. pytest would take longer over a traceback than over the test."""
    try:
        raise (pytest.skip if skip else pytest.fail).Exception(message, pytrace=False)
    except BaseException:
        return pytest.ExceptionInfo.from_current()


def _error(call: pytest.CallInfo[None]) -> BaseException | None:
    error = call.excinfo.value if call.excinfo else None
    # pytest-timeout ends a test through pytest.fail as well, but that is not the student's doing.
    is_ours = re.search("pytest-timeout|async def functions|Unexpected success", str(error))
    if isinstance(error, pytest.fail.Exception) and not is_ours:
        return AssertionError(str(error))
    return error
