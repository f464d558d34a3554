"""Connects one pytest run to the students' files and their scorecards."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType

import pytest

from ..answer import Mistake
from ..course import MANIFEST, Assignment, read_manifest
from ..errors import UserError
from ..execution.student import Student
from ..execution.watched import Surroundings
from ..importing.handles import remote
from ..scores import OPEN, Check, CodeResult, StepResult
from ..suite import Suite
from ..worker.runner import bare, take_error
from .graded import Graded
from .items import UnreadFile, Witnessed
from .rerun import Idle, end_fixtures, rerun

# The harness holds the student's deadline. This one only ends a test that hangs by itself.
BACKSTOP_SECONDS = 1800
_BLOCKED_SECONDS = 4  # for a whole step that uses a broken one, when the student is waiting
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
        """If it `postpones`, a step that uses a broken one may be cut short.

        `in_class` is the assignment with the rules that hold there. Its reference can stand in.
        """
        self._in_class = in_class
        self._trial: Student | None = None  # while tests run once more, on other code
        self._trial_errors: list[BaseException] = []
        self._postpones = postpones
        self.on_failure: Callable[[StepResult, Check, int], None] = lambda step, check, seed: None
        self._seed = seed
        self._surroundings = surroundings
        self._file = file
        self.interrupted, self.explains = False, True
        self._suites: dict[Path, Suite] = {}
        self._opened: dict[Path, Graded] = {}  # by folder of tests
        self._graded: dict[Path, Graded] = {}  # those that have tests in this run
        self._entered: Graded | None = None
        self._for_folder = pytest.MonkeyPatch()
        self._compared: tuple[object, ...] = ()

    @property
    def assignments(self) -> list[Assignment]:
        return [each.student.assignment for each in self._graded.values()]

    def results(self) -> list[CodeResult]:
        return [each.scorecard.finish(each.student) for each in self._graded.values()]

    @property
    def graded(self) -> list[Graded]:
        return list(self._graded.values())

    def first_failure(self) -> tuple[Student, Check, Mistake] | None:
        """The one that the report explains first, of those that have a call."""
        for each in self._graded.values():
            for step in sorted(each.scorecard.result.steps, key=lambda step: bool(step.waits_for)):
                for check in (check for check in step.checks if check.can_replay):
                    return each.student, check, each.scorecard.mistakes[check.name]
        return None

    def grades(self, item: pytest.Item) -> bool:
        return item.path.parent in self._graded

    @pytest.fixture(scope="module")
    @staticmethod
    def student(request: pytest.FixtureRequest) -> Student:
        grader = request.config.stash[GRADER]
        return grader._trial or grader._graded[request.path.parent].student

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> None:
        """A conftest.py may import the student's file too."""
        self.pytest_configure(early_config)

    def pytest_configure(self, config: pytest.Config) -> None:
        if GRADER in config.stash:
            return
        config.stash[GRADER] = self
        config.add_cleanup(self._for_folder.undo)
        for conftest in config.rootpath.glob("tests/*/conftest.py"):
            with suppress(UserError):  # it is named when its tests are collected
                suite = self._suite(conftest.parent)
                if suite and not suite.uses_fixture:
                    # It is for the first witness. pytest leaves it unread if its name is taken.
                    for name in {str(conftest), str(conftest.resolve())}:
                        config.pluginmanager.register(ModuleType("conftest"), name)
                elif suite and suite.imports_module:
                    self._open(conftest.parent)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(
        self, module_path: Path, parent: pytest.Collector
    ) -> pytest.File | None:
        with suppress(UserError):
            if (suite := self._suite(module_path.parent)) and not suite.uses_fixture:
                file = UnreadFile.from_parent(parent, path=module_path)
                paths = (suite.path(name) for step in suite.assignment.steps for name in step.tests)
                file.paths = [path[1:] for path in paths if path[0] == module_path.name]
                return file
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """If the student's file keeps tests from loading, they fail, and pytest goes on."""
        graded = None
        with suppress(UserError):
            graded = (
                self._open(collector.path.parent) if isinstance(collector, pytest.Module) else None
            )
        report = yield
        if graded and report.failed and (error := graded.link.spoiled):
            self._graded[graded.folder], graded.uncollected = graded, error
            report.outcome, report.result = "passed", []
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, obj: object) -> list[pytest.Item] | None:
        """A student's `test_prime` is no test of ours."""
        return [] if remote(obj) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        try:
            items[:] = self._witnessed(items)
            for item in items:
                self._register(item)
        except UserError as error:
            raise pytest.UsageError(str(error)) from None
        if all(map(self.grades, items)):
            items.sort(key=self._position)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            if isinstance(item, Witnessed):
                item.ask, graded = self._ask_witness, self._graded[item.path.parent]
                graded.witnessed.append(graded.name(item))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        is_test = self.grades(item) and not isinstance(item, Idle)
        if is_test and (graded := self._open(item.path.parent)):
            step, student = graded.find(item)[0], self._trial or graded.student
            may_wait = self._postpones and not (self._trial or isinstance(item, Witnessed))
            is_blocked = may_wait and graded.scorecard.blocker(step, student)
            patience = math.inf if self._in_class else _BLOCKED_SECONDS
            student.begin(step.function, patience if is_blocked else None)
            self._compared = ()
            graded.link.begin(student)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = op, left, right

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        """After the last test of a step that has failed."""
        outcome = yield
        if graded := self._graded.get(item.path.parent):
            step = graded.find(item)[0]
            is_last = not (nextitem and self._step(nextitem) is step) or item.session.shouldfail
            if is_last and (step.status == "failed" or step.is_postponed):
                end_fixtures(nextitem)
                tests = defaultdict(list)
                for each in (e for e in item.session.items if e.path.parent == graded.folder):
                    tests[graded.name(each)].append(each)
                graded.look.at(step, partial(self._rerun, tests))
                failed = [check for check in step.checks if check.status == "failed"]
                if failed and not graded.student.unusable:
                    self.on_failure(step, failed[0], self._seed)
            others = (each.pictures for each in graded.scorecard.result.steps if each is not step)
            step.pictures = len(graded.student.pictures) - sum(others)
        return outcome

    def _rerun(
        self, tests: Mapping[str, list[pytest.Item]], checks: Sequence[Check], student: Student
    ) -> Generator[BaseException | None]:
        self._trial = student
        try:
            yield from rerun([tests[c.name] for c in checks if c.name in tests], self._trial_errors)
        finally:
            self._trial = None

    def _step(self, item: pytest.Item) -> StepResult | None:
        return self._graded[item.path.parent].find(item)[0] if self.grades(item) else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A test earns its points only when it is known to have passed."""
        if isinstance(item, Idle) or not (graded := self._graded.get(item.path.parent)):
            return (yield)
        error = take_error(item, call)
        original = call.excinfo
        if error or call.when == "call":
            call.excinfo = self._judged(graded, item, error, call.when == "call")
        report = yield
        if call.excinfo is None and report.failed:  # a strict xfail that has passed
            self._judged(graded, item, RuntimeError(str(report.longrepr)), False)
        call.excinfo = original or call.excinfo  # for --pdb
        return report

    def _judged(
        self, graded: Graded, item: pytest.Item, error: BaseException | None, is_the_test: bool
    ) -> pytest.ExceptionInfo[BaseException] | None:
        """Enter the error, and return what pytest is to report."""
        # Of a test that is switched off, and has no points:
        rest = bare("", skip=True) if error and not is_the_test else None
        error = graded.meaning(item, error, self._compared, self._trial or graded.student)
        if self._trial:
            self._trial_errors += filter(None, [error])
            return bare("", skip=False) if error else rest
        step, check = graded.enter(item, error, item.runtest if is_the_test else None)
        is_left_out = step.bonus and check.status == "not started"  # which does not fail the run
        return bare(check.message, is_left_out or check.status in OPEN) if error else rest

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """To a student, a failure in a fixture is a failure like any other."""
        is_graded = getattr(report, "keywords", {}).get("graded")
        return ("failed", "F", "FAILED") if is_graded and report.failed else None

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt  # not pytest's own subclass

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    def pytest_sessionfinish(self) -> None:
        for graded in self._opened.values():
            graded.close()
            if graded.uncollected:
                self._session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _suite(self, folder: Path) -> Suite | None:
        """None unless it holds an assignment's tests."""
        manifest = folder.parent.parent / "assignments" / folder.name / MANIFEST
        if folder not in self._suites and folder.parent.name == "tests" and manifest.is_file():
            self._suites[folder] = Suite(self._in_class or read_manifest(manifest), folder)
        return self._suites.get(folder)

    def _open(self, folder: Path) -> Graded | None:
        if folder not in self._opened and (suite := self._suite(folder)):
            file = self._file or suite.assignment.root / suite.assignment.file
            student = Student(suite.assignment, file, self._seed, self._surroundings)
            self._opened[folder] = Graded(student, suite, bool(self._in_class))
            self._opened[folder].look.explains = self.explains
        if (graded := self._opened.get(folder)) and graded is not self._entered:
            self._for_folder.undo()
            self._entered = graded
            graded.enter_folder(self._for_folder)
        return graded

    def _witnessed(self, items: list[pytest.Item]) -> Iterator[pytest.Item]:
        """A test without our fixture runs in the student's process, with all its cases at once."""
        known = set()
        for item in items:
            is_plain = "student" not in getattr(item, "fixturenames", ["student"])
            if not (is_plain and item.parent and self._suite(item.path.parent)):
                yield item
            elif (key := (item.parent, item.name.partition("[")[0])) not in known:
                known.add(key)
                yield Witnessed.from_parent(item.parent, name=key[1])

    def _ask_witness(self, item: Witnessed) -> BaseException | None:
        graded = self._graded[item.path.parent]
        return graded.witness(item, self._trial or graded.student)

    def _register(self, item: pytest.Item) -> None:
        if not (graded := self._opened.get(item.path.parent) or self._open(item.path.parent)):
            return
        self._graded[graded.folder] = graded
        step, check = graded.find(item)
        graded.collected.add(check.name)
        if set(getattr(item, "fixturenames", ())) - {"student", "request"}:
            graded.scorecard.slow.add(check.name)
        item.extra_keyword_matches.update([step.function, f"step{step.number}"])
        check.title = graded.title(item)
        item.keywords["graded"] = True
        item.add_marker(pytest.mark.timeout(BACKSTOP_SECONDS))

    def _position(self, item: pytest.Item) -> tuple[float, str, int]:
        graded = self._graded[item.path.parent]
        assignment, names = (
            graded.student.assignment,
            [c.name for c in graded.scorecard.result.checks],
        )
        return assignment.order, assignment.name, names.index(graded.name(item))
