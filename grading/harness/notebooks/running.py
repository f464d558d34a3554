"""Runs a student's notebooks, cell by cell."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..answer import Call, Mistake
from ..course import AFTER_A_HANG, Assignment
from ..execution.supplies import copy_data
from ..execution.watched import Surroundings
from ..outcome import Outcome
from ..source.source import Source
from .cells import Cell
from .kernel import MAX_PRINTED, CellRun, Kernel
from .statements import defined_names, statements

Script = list[tuple[str, Cell]]  # what has run to its end, with the cell that it is from
_NO_CELL = Cell("code", "")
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
        self,
        assignment: Assignment,
        code: Path | None,
        seed: int,
        surroundings: Surroundings,
        kind: type[Kernel] = Kernel,
    ) -> None:
        self._kind = kind
        self.assignment = assignment
        self._code = code
        self.seed = seed
        self.surroundings = surroundings
        self._kernel: Kernel | None = None
        self.script: Script = []  # a new kernel runs it again, to go on with this notebook
        self._stops: list[str] = []  # why kernels had to be stopped in this notebook

    def run(self, cells: Sequence[Cell]) -> list[CellRun]:
        """As the student has them, without hidden tests.

        Code that hangs or kills the kernel is left out, and the rest goes on without it.
        """
        self.clear()
        runs = [self._run_cell(cell) for cell in cells]
        for place, cell in enumerate(cells):
            if cell.role == "test":
                runs[place] = self._with_other_tries(cell, runs[place], tries(cells, place))
        return runs

    def run_hidden(self, script: Script) -> dict[str, CellRun]:
        """What another runner has run, with each test whole at its last run: it has no second go.

        From then on, no word from this runner may reach the student.
        """
        self.clear()
        last, found = last_runs(script), {}
        for place, (source, cell) in enumerate(script):
            if last.get(cell.name) == place:
                found[cell.name] = self.run_source(cell.hidden or source, cell)
            else:
                self.run_source(source)
        return found

    def clear(self) -> None:
        self.script, self._stops = [], []
        self._prepare()

    def operate(self, call: Call) -> Outcome:
        """For the second witness."""
        if self._kernel is None:
            return Outcome(error="died", ended=True)
        outcome = self._kernel.operate(call, self.assignment.limits.seconds_per_cell)
        if outcome.ended:
            self._stops.append(outcome.error)
            self.close()
        return outcome

    def tampering(self) -> str:
        """What the code has done to the tests' tools. A kernel that it has spoiled is not kept."""
        found = (
            self._kernel.tampering(self.assignment.limits.seconds_per_cell) if self._kernel else ""
        )
        if found:
            self.close()
        return found

    def twin(self) -> "NotebookRunner":
        return NotebookRunner(self.assignment, self._code, self.seed, self.surroundings)

    def close(self) -> None:
        if self._kernel is not None:
            self._kernel.close()
            self._kernel = None

    def _with_other_tries(self, test: Cell, run: CellRun, answers: list[Cell]) -> CellRun:
        """Goes on until the student would have seen it pass."""
        may_be_defined_below = "NameError" in f"{run.error} {run.message}"
        for answer in answers if len(answers) > 1 or may_be_defined_below else []:
            if run.error in ("", "not run"):
                break
            self._run_cell(answer)
            run = self._run_cell(test)
        return run

    def _run_cell(self, cell: Cell) -> CellRun:
        """Of the student's own, a statement that fails costs only what needs it."""
        if cell.kind != "code":
            return CellRun()
        if not (cell.is_students_code and len(parts := statements(cell.source)) > 1):
            return self.run_source(cell.source, cell)
        runs = [(part, self.run_source(part, cell)) for part in parts]
        printed = "".join(run.printed for _, run in runs)[:MAX_PRINTED]
        left_out = {part: run for part, run in runs if run.error}
        return CellRun(
            printed=printed,
            left_out=left_out,
            pictures=[p for _, run in runs for p in run.pictures],
        )

    def run_source(self, source: str, cell: Cell = _NO_CELL) -> CellRun:
        if len(self._stops) > _MAX_RESTARTS:
            return CellRun("not run")
        if self._kernel is None:
            self._prepare()
        seconds = self.assignment.limits.seconds_per_cell
        seconds *= AFTER_A_HANG if "timeout" in self._stops else 1
        run = self._execute(source, seconds)
        if run.warned and not run.error and cell.role == "test" and cell.is_from_nbgrader:
            run = CellRun("stderr", run.warned, run.printed)  # as nbgrader has it
        if run.ended:
            self._stops.append(run.error)
        else:
            self.script.append((source, cell))
        return run

    def _execute(self, source: str, seconds: float) -> CellRun:
        run = self._kernel.run(source, seconds) if self._kernel else CellRun("died", ended=True)
        if run.ended:
            self.close()
        return run

    def _prepare(self) -> None:
        if self._kernel is None or self._clear().error:
            self.close()
            self._kernel = self._kind(self.surroundings, self.assignment.limits.megabytes)
            self._lay_out(self._kernel.scratch)
            if (run := self._clear()).error:
                raise RuntimeError(f"The kernel could not be set up: {run.error} {run.message}")
        for source, _ in self.script:
            self._execute(source, self.assignment.limits.seconds_per_cell)

    def _lay_out(self, scratch: Path) -> None:
        """As in a checkout: the notebooks' folder with its data files, and the student's file."""
        notebooks = shutil.ignore_patterns("*.ipynb", ".*")
        shutil.copytree(self.assignment.notebook_folder, self.folder_in(scratch), ignore=notebooks)
        self.folder_in(scratch).chmod(0o700)  # an installed course may be read-only
        if self._code is not None and self._code.is_file():
            shutil.copyfile(self._code, scratch / self.assignment.file)
            with suppress(Mistake):
                for helper in Source(self._code, self.assignment.file).helpers.values():
                    shutil.copyfile(helper.path, scratch / helper.name)
        copy_data(self.assignment, scratch)

    def _clear(self) -> CellRun:
        assert self._kernel is not None
        source = _FRESH_START.format(
            folder=self.surroundings.inside(self.folder_in(self._kernel.scratch)),
            module=Path(self.assignment.file).stem,
            assignments=self.surroundings.inside(self.assignment.folder.parent),
            seed=self.seed,
        )
        return self._execute(source, self.assignment.limits.seconds_per_cell)

    def folder_in(self, scratch: Path | str) -> Path:
        return scratch / self.assignment.notebook_folder.relative_to(self.assignment.root)


def last_runs(script: Script) -> dict[str, int]:
    """Of each test: the place of the run that counts."""
    return {cell.name: place for place, (_, cell) in enumerate(script) if cell.role == "test"}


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
