"""Connects one pytest run to the students' files and their scorecards."""

import inspect
import re
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

import pytest

from ..answer import Mistake
from ..causes.inquiry import looked_into
from ..course import MANIFEST, Assignment, read_manifest
from ..errors import UserError
from ..language import tr
from ..limits.watched import Surroundings
from ..report.scores import Check, CodeResult, StepResult
from ..text import shorten
from .scorecard import Scorecard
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
    ) -> None:
        """If it `postpones`, a slow step that uses a broken one is left without a result."""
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
        return request.config.stash[GRADER]._graded[request.path.parent][0]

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
            student.begin(step.function, self._postpones and bool(scorecard.blocker(step, student)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if not self.grades(item) or (call.when != "call" and call.excinfo is None):
            return (yield)
        student, scorecard = self._graded[item.path.parent]
        error = _error(call)
        if isinstance(error, AssertionError) and not isinstance(error, Mistake):
            error = _from_assert(error, student)
        if isinstance(error, Mistake):
            error = self._looked_into(error, item, is_the_test=call.when == "call")
        step, check = scorecard.enter(_name(item), error)
        if check.status == "failed" and not student.unusable:
            self.on_failure(step, check, self._seed)
        original = call.excinfo
        if original is not None:
            # Leaving out a bonus does not fail the run.
            is_left_out = step.bonus and check.status == "not started"
            call.excinfo = _outcome(check.message, skip=is_left_out or check.status == "not run")
        report = yield
        call.excinfo = original  # for --pdb
        return report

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

    def _looked_into(self, mistake: Mistake, item: pytest.Item, is_the_test: bool) -> Mistake:
        """Once for each cause. A failure in a fixture has no test that could be asked again."""
        student, scorecard = self._graded[item.path.parent]
        key = student.assignment.name, mistake.cause
        if key not in self._causes:
            passed = (step for step in scorecard.result.steps if step.status == "passed")
            trusted = set().union(*(student.used_by(step.function) for step in passed))
            test = item.runtest if is_the_test else partial(_raise, mistake)
            closer = looked_into(mistake, student, test, trusted - {student.function})
            self._causes[key] = closer.cause
            return closer
        return mistake.but(cause=self._causes[key])

    def _register(self, item: pytest.Item) -> None:
        folder = item.path.parent
        if not self.grades(item):
            manifest = folder.parent.parent / "assignments" / folder.name / MANIFEST
            if not manifest.is_file():
                return
            assignment = read_manifest(manifest)
            file = self._file or assignment.root / assignment.file
            student = Student(assignment, file, self._seed, self._surroundings)
            self._graded[folder] = student, Scorecard(assignment, self._seed)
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
    if isinstance(error, pytest.fail.Exception) and "pytest-timeout" not in str(error):
        return AssertionError(str(error))
    return error
