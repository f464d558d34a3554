"""Runs a student's notebooks, cell by cell."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..answer import Mistake
from ..course import AFTER_A_HANG, Assignment
from ..execution.supplies import copy_data
from ..execution.watched import Surroundings
from ..source.source import Source
from .cells import FROM_NBGRADER, Cell
from .kernel import MAX_PRINTED, CellRun, Kernel
from .statements import as_python, defined_names, statements, syntax_tree

_MAX_RESTARTS = 10  # for one notebook
_FRESH_START = """
import os, random, sys
os.chdir({folder!r})
for name in [name for name in sys.modules if name.split(".")[0] in ("assignments", {module!r})]:
    del sys.modules[name]
sys.modules["assignments"] = type(sys)("assignments")
sys.modules["assignments"].__path__ = [{assignments!r}]
random.seed({seed})
get_ipython().reset(new_session=False)
"""


class NotebookRunner:
    """One student's notebooks share a kernel, cleared in between: starting one is the main cost."""

    def __init__(
        self, assignment: Assignment, code: Path | None, seed: int, surroundings: Surroundings
    ) -> None:
        self._assignment = assignment
        self._code = code
        self._seed = seed
        self._surroundings = surroundings
        self._kernel: Kernel | None = None
        self._done: list[str] = []  # what a new kernel runs again, to go on with this notebook
        self._stops: list[str] = []  # why kernels had to be stopped in this notebook

    def run(self, cells: Sequence[Cell]) -> list[CellRun]:
        """Code that hangs or kills the kernel is left out, and the rest goes on without it."""
        self._done, self._stops = [], []
        self._prepare()
        runs = [self._run_cell(cell) for cell in cells]
        for place, cell in enumerate(cells):
            if cell.role == "test":
                runs[place] = self._with_other_tries(cell, runs[place], tries(cells, place))
        return runs

    def close(self) -> None:
        if self._kernel is not None:
            self._kernel.close()
            self._kernel = None

    def _with_other_tries(self, test: Cell, run: CellRun, answers: list[Cell]) -> CellRun:
        """Goes on until the student would have seen it pass. A hidden test has no second go."""
        may_be_defined_below = "NameError" in f"{run.error} {run.message}"
        for answer in answers if len(answers) > 1 or may_be_defined_below else []:
            if run.error in ("", "hidden", "not run"):
                break
            self._run_cell(answer)
            run = self._run_cell(test)
        return run

    def _run_cell(self, cell: Cell) -> CellRun:
        if cell.kind != "code":
            return CellRun()
        if cell.is_students_code and len(parts := statements(cell.source)) > 1:
            return self._run_each(parts)
        if cell.hidden and cell.id.startswith(FROM_NBGRADER):
            return self._run_once(cell.hidden)
        return self._run_code(cell.source, cell.hidden)

    def _run_once(self, whole: str) -> CellRun:
        """As nbgrader does. Only what comes before the first hidden line may be told."""
        opening, *rest = re.split(r"(?m)^(?=#.*BEGIN HIDDEN TESTS)", whole, maxsplit=1)
        if "BEGIN HIDDEN TESTS" in opening or not syntax_tree(as_python(opening)):
            opening, rest = "", [whole]
        if (run := self._run_code(opening)).error:
            return run
        hidden = self._run_code(rest[0])
        return (
            CellRun("hidden", ended=hidden.ended)
            if hidden.error
            else replace(run, number=hidden.number)
        )

    def _run_each(self, parts: list[str]) -> CellRun:
        """So that a statement that fails costs only what needs it."""
        runs = [(part, self._run_code(part)) for part in parts]
        printed = "".join(run.printed for _, run in runs)[:MAX_PRINTED]
        return CellRun(printed=printed, left_out={part: run for part, run in runs if run.error})

    def _run_code(self, source: str, hidden: str = "") -> CellRun:
        if len(self._stops) > _MAX_RESTARTS:
            return CellRun("not run")
        if self._kernel is None:
            self._prepare()
        seconds = self._assignment.limits.seconds_per_cell
        seconds *= AFTER_A_HANG if "timeout" in self._stops else 1
        run = self._execute(source, seconds)
        if hidden and not run.error and (whole := self._execute(hidden, seconds)).error:
            run = CellRun("hidden", ended=whole.ended)  # its message could give it away
        if run.ended:
            self._stops.append(run.error)
        else:
            self._done.append(source)
        return run

    def _execute(self, source: str, seconds: float) -> CellRun:
        run = self._kernel.run(source, seconds) if self._kernel else CellRun("died", ended=True)
        if run.ended:
            self.close()
        return run

    def _prepare(self) -> None:
        if self._kernel is None or self._clear().error:
            self.close()
            self._kernel = Kernel(self._surroundings, self._assignment.limits.megabytes)
            self._lay_out(self._kernel.scratch)
            if (run := self._clear()).error:
                raise RuntimeError(f"The kernel could not be set up: {run.error} {run.message}")
        for source in self._done:
            self._execute(source, self._assignment.limits.seconds_per_cell)

    def _lay_out(self, scratch: Path) -> None:
        """As in a checkout: the notebooks' folder with its data files, and the student's file."""
        notebooks = shutil.ignore_patterns("*.ipynb", ".*")
        shutil.copytree(self._assignment.notebook_folder, self._folder(scratch), ignore=notebooks)
        self._folder(scratch).chmod(0o700)  # an installed course may be read-only
        if self._code is not None and self._code.is_file():
            shutil.copyfile(self._code, scratch / self._assignment.file)
            with suppress(Mistake):
                for helper in Source(self._code, self._assignment.file).helpers.values():
                    shutil.copyfile(helper.path, scratch / helper.name)
        copy_data(self._assignment, scratch)

    def _clear(self) -> CellRun:
        assert self._kernel is not None
        source = _FRESH_START.format(
            folder=str(self._folder(self._kernel.scratch)),
            module=Path(self._assignment.file).stem,
            assignments=str(self._assignment.folder.parent),
            seed=self._seed,
        )
        return self._execute(source, self._assignment.limits.seconds_per_cell)

    def _folder(self, scratch: Path) -> Path:
        return scratch / self._assignment.notebook_folder.relative_to(self._assignment.root)


def tries(cells: Sequence[Cell], test_place: int) -> list[Cell]:
    """The answer above a test, and the student's other cells that define what the test uses."""
    answers = [cell for cell in cells[:test_place] if cell.is_code_answer]
    if not answers:
        return []
    used = re.findall(r"\w+", cells[test_place].source)
    names = defined_names(answers[-1].source).intersection(used)
    return [
        cell
        for cell in cells
        if cell.is_students_code and cell.name in ("", answers[-1].name)
        if names & defined_names(cell.source)
    ]
