"""One assignment within a pytest run: its student, its scorecard, and the verdict on a test."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from unittest import SkipTest

import pytest

from ..answer import Mistake, NotStarted
from ..diagnosis.state import reproduced
from ..execution.session import Postponed
from ..execution.student import Student
from ..importing.handles import CannotCross
from ..importing.link import Link
from ..importing.programs import divert_programs
from ..importing.stand_in import lacking
from ..language import tr
from ..scores import Check, StepResult
from ..stubs import is_empty
from .asserts import from_assert
from .scorecard import Scorecard
from .second_look import SecondLook

_MOST_REPRODUCED = 3  # in a step of plain asserts, each of which is a cause of its own


class Graded:
    def __init__(self, student: Student, folder: Path, has_reference: bool) -> None:
        self.student, self.folder = student, folder
        self.scorecard = Scorecard(student.assignment, student.seed)
        self.look = SecondLook(student, self.scorecard, has_reference)
        self.collected: set[str] = set()
        self.uncollected: BaseException | None = None  # what kept a file of tests from loading
        self._causes: dict[str, str] = {}  # the real ones, by what a test took them for
        self._names = {check.name for check in self.scorecard.result.checks}

    @cached_property
    def link(self) -> Link:
        return Link(self.student, self.folder)

    def name(self, item: pytest.Item) -> str:
        """In the manifest. It needs the class, or the file, only to tell tests apart."""
        parts = [node.name.partition("[")[0] for node in item.listchain() if node.path == item.path]
        names = ("::".join(parts[start:]) for start in range(len(parts)))
        return next((name for name in names if name in self._names), "::".join(parts[1:]))

    def find(self, item: pytest.Item) -> tuple[StepResult, Check]:
        return self.scorecard.find(self.name(item))

    def enter_folder(self, patch: pytest.MonkeyPatch) -> None:
        """Its tests import their helpers by name, and another folder may have the same names."""
        patch.setattr(sys, "path", [str(self.folder), *sys.path])
        for name, module in list(sys.modules.items()):
            names = getattr(module, "__dict__", {})
            home = Path(str(names.get("__file__"))).parent if "." not in name else self.folder
            is_foreign = home != self.folder and home.parent == self.folder.parent
            if is_foreign or names.get("__link__", self.link) is not self.link:
                del sys.modules[name]
        if self.link.words & {"subprocess", "runpy"}:
            divert_programs(self.link, patch)

    def begin(self, item: pytest.Item, student: Student, patch: pytest.MonkeyPatch) -> None:
        """Raises Mistake if the test has nothing to run on."""
        self.link.begin(student, self.name(item))
        if _has_fixture(item):
            return
        if files := self.link.shared_files():
            patch.chdir(files.folder)
        if student.assignment.is_script:  # each test of a script imports it anew
            sys.modules.pop(Path(student.assignment.file).stem, None)
        if mistake := lacking(getattr(item, "function", None)) or _not_started(student):
            raise mistake.with_traceback(None)

    def meaning(
        self, item: pytest.Item, error: BaseException | None, compared: tuple[object, ...]
    ) -> BaseException | None:
        """A Mistake if the student is at fault, and any other exception if the test is."""
        error = self.link.spoiled or error
        if error is None or isinstance(error, Mistake | CannotCross):
            return error
        is_left_out = isinstance(error, pytest.skip.Exception | pytest.xfail.Exception | SkipTest)
        is_expected = is_left_out or item.get_closest_marker("xfail")
        if is_expected and not self.find(item)[1].points:
            return None
        if is_left_out and self.link.is_used and not _has_fixture(item):
            return Mistake(tr("The test was skipped, so it earns nothing: {reason}", reason=error))
        if known := self.link.mistake_behind(error):
            return known
        # pytest-timeout ends a test through pytest.fail too, but that is not the student's doing.
        is_ours = re.search("pytest-timeout|async def functions|Unexpected success", str(error))
        if isinstance(error, pytest.fail.Exception) and not is_ours:
            error, cause = AssertionError(str(error)), error
            error.__cause__ = cause
        # A test that imports the file works on the student's values unchecked.
        is_theirs = self.link.is_used and not (_has_fixture(item) or is_ours)
        is_theirs &= isinstance(error, Exception) and bool(self.link.student.outcomes)
        is_theirs &= not isinstance(error, Postponed)
        if isinstance(error, AssertionError) or is_theirs:
            return from_assert(error, self.link.student, compared)
        return error

    def enter(
        self, item: pytest.Item, error: BaseException | None, test: Callable[[], object] | None
    ) -> tuple[StepResult, Check]:
        """A failure in a fixture has no `test` that could be asked again."""
        if isinstance(error, Mistake):
            if self.student.outcomes:
                last = next(reversed(self.student.outcomes))
                self.look.last_calls.setdefault(self.name(item), last)
            is_repeatable = test and _has_fixture(item)
            error = self._reproduced(error, item, test if is_repeatable else None)
            self.student.pictures += filter(None, [error.picture])
        return self.scorecard.enter(self.name(item), error)

    def close(self) -> None:
        for name in self._names - self.collected if self.uncollected else ():
            self.scorecard.enter(name, self.uncollected)
        self.student.close()
        self.link.close()

    def _reproduced(
        self, mistake: Mistake, item: pytest.Item, test: Callable[[], object] | None
    ) -> Mistake:
        """Once for each cause."""
        if (cause := mistake.cause) in self._causes:
            return mistake.but(cause=self._causes[cause])
        step = self.find(item)[0]
        failed = sum(check.status == "failed" for check in step.checks)
        is_enough = failed >= _MOST_REPRODUCED and not _has_fixture(item)
        is_moot = isinstance(mistake, NotStarted) or self.student.unusable or is_enough
        if not (is_moot or self.scorecard.blocker(step, self.student)):
            with suppress(Mistake):  # the file does not load a second time
                mistake = reproduced(mistake, self.student, test or partial(_raise, mistake))
        self._causes[cause] = mistake.cause
        return mistake


def title_of(item: pytest.Item) -> str:
    if docstring := inspect.getdoc(getattr(item, "function", None)):
        return tr(docstring.splitlines()[0]).rstrip(".")
    name = item.name.partition("[")[0]
    words = re.sub(r"^test_?", "", name).replace("_", " ")
    return name if _has_fixture(item) or not words else words[0].upper() + words[1:]


def never_ran(item: pytest.Item) -> BaseException | None:
    """unittest calls a generator or a coroutine, and takes it for passed."""
    function = inspect.unwrap(getattr(item, "obj", never_ran))
    is_awaited = hasattr(getattr(item, "cls", None), "asyncSetUp")
    is_idle = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
    if is_idle or (inspect.iscoroutinefunction(function) and not is_awaited):
        return TypeError(f"{item.name} never ran, since it has `yield` or `async`. Remove that.")
    return None


def _not_started(student: Student) -> Mistake | None:
    """A test that wants None or False must not pass on `pass`."""
    if student.source is None:
        return student.unusable
    name, file = student.function, student.assignment.file
    own = [each for each in student.source.definitions if each.name == name]
    if not student.source.top_level:
        return NotStarted(tr("{file} is still empty.", file=file), name)
    if own and all(map(is_empty, own)):
        place = student.source.where(own[0].lineno)
        return NotStarted(tr("{name} is not written yet: {place}.", name=name, place=place), name)
    return None


def _has_fixture(item: pytest.Item) -> bool:
    return "student" in getattr(item, "fixturenames", ())


def _raise(mistake: Mistake) -> None:
    raise mistake
