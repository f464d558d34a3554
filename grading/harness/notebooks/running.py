"""Runs a student's notebooks from top to bottom, and judges their test cells."""

import ast
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..code.source import is_stub
from ..course import AFTER_A_HANG, Assignment
from ..limits.watched import Surroundings
from ..report.results import Check, WrittenAnswer
from ..text import printable, shorten
from .cells import Cell
from .kernel import CellRun, Kernel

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
_EXPLANATIONS = {
    "timeout": "did not finish in time, and was stopped. Is there an endless loop?",
    "died": "made the kernel die. Look for a call that ends the program.",
    "SystemExit": "tried to exit the program. Use `return` to leave a function.",
    "MemoryError": "used too much memory, and was stopped. Does a list keep growing?",
    "disk": "wrote too much to the disk, and was stopped.",
    "StdinNotImplementedError": "waited for input(), but nobody types while it is graded.",
    "not run": "did not run, since too many cells before it had to be stopped.",
    "hidden": "passed, but a further test of your teacher's did not. Try more unusual cases.",
}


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

    def run(self, cells: Sequence[Cell]) -> list[CellRun]:
        """A cell that hangs or kills the kernel is left out, and the rest goes on without it."""
        runs: list[CellRun] = []
        seconds = self._assignment.limits.seconds_per_cell
        self._prepare(replay=[])
        for cell in cells:
            if cell.kind != "code":
                runs.append(CellRun())
            elif sum(run.ended for run in runs) > _MAX_RESTARTS:
                runs.append(CellRun("not run"))
            else:
                if self._kernel is None:
                    earlier = zip(cells, runs, strict=False)
                    self._prepare([c for c, run in earlier if c.kind == "code" and not run.ended])
                hung = any(run.error == "timeout" for run in runs)
                runs.append(self._run_cell(cell, seconds * AFTER_A_HANG if hung else seconds))
        return runs

    def close(self) -> None:
        if self._kernel is not None:
            self._kernel.close()
            self._kernel = None

    def _run_cell(self, cell: Cell, seconds: float) -> CellRun:
        run = self._execute(cell.source, seconds)
        if cell.hidden and not run.error and (whole := self._execute(cell.hidden, seconds)).error:
            return CellRun("hidden", ended=whole.ended)  # its message could give it away
        return run

    def _execute(self, source: str, seconds: float) -> CellRun:
        run = self._kernel.run(source, seconds) if self._kernel else CellRun("died", ended=True)
        if run.ended:
            self.close()
        return run

    def _prepare(self, replay: list[Cell]) -> None:
        if self._kernel is None or self._clear().error:
            self.close()
            self._kernel = Kernel(self._surroundings, self._assignment.limits.megabytes)
            self._lay_out(self._kernel.scratch)
            if (run := self._clear()).error:
                raise RuntimeError(f"The kernel could not be set up: {run.error} {run.message}")
        for cell in replay:
            self._execute(cell.source, self._assignment.limits.seconds_per_cell)

    def _lay_out(self, scratch: Path) -> None:
        """As in a checkout: the notebooks' folder with its data files, and the student's file."""
        notebooks = shutil.ignore_patterns("*.ipynb", ".*")
        shutil.copytree(self._assignment.notebook_folder, self._folder(scratch), ignore=notebooks)
        self._folder(scratch).chmod(0o700)  # an installed course may be read-only
        if self._code is not None and self._code.is_file():
            shutil.copyfile(self._code, scratch / self._assignment.file)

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


def judge(cells: Sequence[Cell], runs: Sequence[CellRun]) -> list[Check]:
    """One check for each test cell. A failure is traced to the answer cell above it."""
    checks = []
    answer, answer_run = Cell("code", ""), CellRun()
    for cell, run in zip(cells, runs, strict=True):
        if cell.role == "answer" and cell.kind == "code":
            answer, answer_run = cell, run
        if cell.role != "test":
            continue
        check = unjudged(cell)
        checks.append(check)
        if not run.error:
            check.status = "passed"
        elif not answer_run.error and _is_stub(answer):
            check.status, check.message = "not started", "Not started."
        elif answer_run.error:
            check.status, check.message = "failed", explain(answer_run, "Your answer cell")
        else:
            check.status, check.message = "failed", explain(run, "The check")
            if "NameError" in f"{run.error} {run.message}":
                check.message += "\nCells are graded from top to bottom, so define things above it."
    return checks


def written_answers(cells: Sequence[Cell], released: Sequence[Cell] = ()) -> list[WrittenAnswer]:
    """One that still reads as it was released is no answer."""
    return [
        WrittenAnswer(cell.name, cell.points or 0, "" if cell in released else cell.written_text)
        for cell in cells
        if cell.is_written_answer
    ]


def notes(cells: Sequence[Cell], runs: Sequence[CellRun]) -> list[str]:
    """About ungraded cells that had to be stopped. They cost nothing."""
    return [
        explain(run, f"The cell that begins {shorten(cell.source.strip(), 40)!r}")
        for cell, run in zip(cells, runs, strict=True)
        if run.ended and not cell.role
    ]


def _is_stub(answer: Cell) -> bool:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        cell = ast.parse(answer.source)
        return any(map(is_stub, [cell, *cell.body]))
    return False


def unjudged(test: Cell) -> Check:
    return Check(test.name, test.name.removesuffix("_check"), test.points or 0)


def explain(run: CellRun, subject: str) -> str:
    if run.error in _EXPLANATIONS:
        return f"{subject} {_EXPLANATIONS[run.error]}"
    is_a_verdict = run.error == "AssertionError" or not run.error.endswith("Error")
    if is_a_verdict and run.message:
        return printable(run.message)
    return printable(f"{subject} stopped with {run.error}: {run.message}".rstrip(": "))
