"""`pytest --notebooks`: how the notebooks in a checkout stand, by the test cells that they hold."""

from contextlib import closing
from pathlib import Path

from ..answer import Mistake
from ..course import Assignment
from ..limits.watched import Surroundings
from ..report.results import Check, NotebookResult, Status
from .cells import read_cells
from .running import NotebookRunner, judge, notes, written_answers


def check_own_notebooks(assignment: Assignment, seed: int) -> list[NotebookResult]:
    code = assignment.root / assignment.file
    with closing(NotebookRunner(assignment, code, seed, Surroundings())) as runner:
        return [_check(path, runner) for path in sorted(assignment.notebook_folder.glob("*.ipynb"))]


def _check(path: Path, runner: NotebookRunner) -> NotebookResult:
    try:
        cells = read_cells(path)
        runs = runner.run(cells)
    except (Mistake, RuntimeError) as error:
        status: Status = "failed" if isinstance(error, Mistake) else "grader fault"
        return NotebookResult(path.stem, [Check("", "", 0, status)], [], problem=str(error))
    checks = {check.name: check for check in judge(cells, runs)}  # a copied test counts once
    written = {answer.name: answer for answer in written_answers(cells)}
    return NotebookResult(
        path.stem, list(checks.values()), list(written.values()), notes=notes(cells, runs)
    )
