"""`pytest --notebooks`: how the notebooks in a checkout stand, by the test cells that they hold."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ..answer import Mistake
from ..course import Assignment
from ..language import tr
from ..limits.watched import Surroundings
from ..report.scores import Check, NotebookResult, Status, WrittenAnswer
from ..text import printable
from .cells import Cell, read_cells
from .copies import Notebook, versions
from .exercises import find_exercises
from .running import NotebookRunner, judge, notes, written_answers


def check_own_notebooks(assignment: Assignment, seed: int) -> list[NotebookResult]:
    code = assignment.root / assignment.file
    results = []
    with closing(NotebookRunner(assignment, code, seed, Surroundings())) as runner:
        for name, (counted, *others) in versions(assignment).items():
            result = _check(name, counted.path, runner)
            result.notes += [_not_counted(other, counted) for other in others]
            results.append(result)
    return results


def _not_counted(other: Notebook, counted: Notebook) -> str:
    return tr(
        "{file} does not count, since {counted} does.",
        file=other.path.name,
        counted=counted.path.name,
    )


def _check(name: str, path: Path, runner: NotebookRunner) -> NotebookResult:
    try:
        cells = read_cells(path)
        runs = runner.run(cells)
    except (Mistake, RuntimeError) as error:
        status: Status = "failed" if isinstance(error, Mistake) else "grader fault"
        return NotebookResult(name, [Check("", "", 0, status)], [], problem=str(error))
    titles = {cell: printable(each.title) for cell, each in find_exercises(cells).items()}
    checks: dict[str, Check] = {}
    for check in judge(cells, runs):
        if check.name not in checks or check.status == "passed":  # a copied test counts once
            checks[check.name] = replace(check, title=titles[check.name])
    result = NotebookResult(name, list(checks.values()), _written(cells), notes=notes(cells, runs))
    if result.status == "passed":
        empty = (answer for answer in result.written if not answer.text)
        result.notes += [
            tr("{exercise} is not answered yet.", exercise=titles[answer.name]) for answer in empty
        ]
    return result


def _written(cells: Sequence[Cell]) -> list[WrittenAnswer]:
    """As in class, an answer may stand in a copy of its cell, or in a new cell below it."""
    answers = {answer.name: answer for answer in written_answers(cells)}
    can_tell_new_cells = any(cell.is_as_released for cell in cells)
    for place, cell in enumerate(cells):
        if cell.is_written_answer and not answers[cell.name].text:
            below = takewhile(lambda other: not other.role, cells[place + 1 :])
            new = [c for c in below if can_tell_new_cells and not c.is_as_released]
            texts = [each.written_text for each in [cell, *new] if each.kind == cell.kind]
            answers[cell.name].text = "\n\n".join(texts).strip()
    return list(answers.values())
