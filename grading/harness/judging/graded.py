"""One assignment within a pytest run: its student, its scorecard, and the verdict on a test."""

import ast
import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from ..answer import Mistake, NotStarted
from ..diagnosis.state import reproduced
from ..execution.session import Postponed
from ..execution.student import Student
from ..importing.handles import CannotCross
from ..importing.link import Link
from ..importing.stand_in import StandIn
from ..language import tr
from ..scores import Check, StepResult
from ..suite import Suite
from ..worker.runner import LEFT_OUT, path_of
from .asserts import from_assert
from .items import Witnessed
from .scorecard import Scorecard
from .second_look import SecondLook
from .witness import FirstWitness

_MOST_REPRODUCED = 1  # in a step of plain tests, for which a new process is slow to start


class Graded:
    def __init__(self, student: Student, suite: Suite, has_reference: bool) -> None:
        self.student, self.suite, self.folder = student, suite, suite.folder
        self.first_witness = FirstWitness(student, suite, is_wary=has_reference)
        self.witnessed: list[str] = []  # the tests that are for it
        self._has_witnessed = False
        self.link = Link(student, suite.words)  # for a file with the fixture and an import
        self.scorecard = Scorecard(student.assignment, student.seed)
        self.look = SecondLook(student, self.scorecard, has_reference)
        self.collected: set[str] = set()
        self.uncollected: BaseException | None = None  # what kept a file of tests from loading
        self._causes: dict[str, str] = {}  # the real ones, by what a test took them for
        self._names = {check.name for check in self.scorecard.result.checks}

    def witness(self, item: Witnessed, student: Student) -> BaseException | None:
        """The student's own marks come from one run of all the chosen tests."""
        name, witness = self.name(item), self.first_witness
        if student is not self.student:
            (witness := FirstWitness(student, self.suite)).run([name])
        elif not self._has_witnessed:
            self._has_witnessed = True
            witness.run(self.witnessed)
        return witness.error(name)

    def name(self, item: pytest.Item) -> str:
        return self.suite.name(path_of(item))

    def title(self, item: pytest.Item) -> str:
        name = item.name.partition("[")[0]
        if isinstance(item, Witnessed):
            function = self.suite.function(self.name(item))
            docstring = function and ast.get_docstring(function)
            words = re.sub(r"^test_?", "", name).replace("_", " ")
            name = words[:1].upper() + words[1:] or name
        else:
            docstring = inspect.getdoc(getattr(item, "function", None))
        return tr(docstring.splitlines()[0]).rstrip(".") if docstring else name

    def find(self, item: pytest.Item) -> tuple[StepResult, Check]:
        return self.scorecard.find(self.name(item))

    def enter_folder(self, patch: pytest.MonkeyPatch) -> None:
        """Its tests import their helpers by name, and another folder may have the same names."""
        patch.setattr(sys, "path", [str(self.folder), *sys.path])
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__")
            home = Path(str(file)).parent if "." not in name else self.folder
            if home != self.folder and home.parent == self.folder.parent:
                del sys.modules[name]
        if self.suite.uses_fixture and self.suite.imports_module:
            patch.setitem(sys.modules, self.suite.module, StandIn(self.link, self.suite))

    def meaning(
        self,
        item: pytest.Item,
        error: BaseException | None,
        compared: tuple[object, ...],
        student: Student,
    ) -> BaseException | None:
        """A Mistake if the student is at fault, and any other exception if the test is."""
        if isinstance(item, Witnessed):
            return error
        error = self.link.spoiled or error
        if error is None or isinstance(error, Mistake):
            return error
        is_left_out = isinstance(error, LEFT_OUT) or item.get_closest_marker("xfail")
        if is_left_out and not self.find(item)[1].points:
            return None
        # pytest-timeout ends a test through pytest.fail too, but that is not the student's doing.
        is_ours = re.search("pytest-timeout|async def functions|Unexpected success", str(error))
        is_failure = isinstance(error, AssertionError | pytest.fail.Exception) and not is_ours
        is_theirs = self.link.count and not isinstance(error, CannotCross | Postponed)
        return from_assert(error, student, compared) if is_failure or is_theirs else error

    def enter(
        self, item: pytest.Item, error: BaseException | None, test: Callable[[], object] | None
    ) -> tuple[StepResult, Check]:
        """A failure in a fixture has no `test` that could be asked again."""
        if isinstance(error, Mistake):
            self.look.note(self.name(item), error)
            is_repeatable = not isinstance(item, Witnessed)
            error = self._reproduced(error, item, test if is_repeatable else None)
        return self.scorecard.enter(self.name(item), error)

    def close(self) -> None:
        for name in self._names - self.collected if self.uncollected else ():
            self.scorecard.enter(name, self.uncollected)
        self.student.close()

    def _reproduced(
        self, mistake: Mistake, item: pytest.Item, test: Callable[[], object] | None
    ) -> Mistake:
        """Once for each cause."""
        if (cause := mistake.cause) in self._causes:
            return mistake.but(cause=self._causes[cause])
        step = self.find(item)[0]
        failed = sum(check.status == "failed" for check in step.checks)
        is_enough = failed >= _MOST_REPRODUCED and isinstance(item, Witnessed)
        is_moot = (
            isinstance(mistake, NotStarted)
            or not self.look.explains
            or self.student.unusable
            or is_enough
        )
        if not (is_moot or self.scorecard.blocker(step, self.student)):
            with suppress(Mistake):  # the file does not load a second time
                mistake = reproduced(mistake, self.student, test or partial(_raise, mistake))
        self._causes[cause] = mistake.cause
        return mistake


def _raise(mistake: Mistake) -> None:
    raise mistake
