"""`pytest --notebooks`: how the notebooks in a checkout stand, by the test cells that they hold."""

import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from ..answer import Mistake
from ..course import Assignment
from ..execution.watched import Surroundings
from ..language import tr
from ..scores import Check, NotebookResult, Status, WrittenAnswer
from ..text import printable, read_text
from .cells import SAME_NOTEBOOK, Cell, find_exercises, read_cells, shared_part
from .kernel import Kernel
from .running import NotebookRunner, tries
from .statements import holds_a_stub
from .verdicts import judge, notes, written_answers


@dataclass(frozen=True)
class Notebook:
    path: Path
    cells: list[Cell]  # none if it is damaged

    @property
    def graded_names(self) -> set[str]:
        return {cell.name for cell in self.cells if cell.points is not None}

    @property
    def has_work(self) -> bool:
        code = [cell for cell in self.cells if cell.is_code_answer]
        for place, cell in enumerate(self.cells):
            code += tries(self.cells, place) if cell.role == "test" else []
        is_written = any(cell.written_text for cell in self.cells if cell.is_written_answer)
        return is_written or not all(holds_a_stub(cell.source) for cell in code)

    def is_copy_of(self, other: "Notebook") -> bool:
        if not (self.cells and other.cells):
            return self.path.stem.startswith(other.path.stem)
        is_alike = shared_part(self.cells, other.cells) >= SAME_NOTEBOOK
        return is_alike and bool(self.graded_names & other.graded_names)


def check_own_notebooks(
    assignment: Assignment, seed: int, kind: type[Kernel] = Kernel
) -> list[NotebookResult]:
    code = assignment.root / assignment.file
    results = []
    with closing(NotebookRunner(assignment, code, seed, Surroundings(), kind)) as runner:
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


def versions(assignment: Assignment) -> dict[str, list[Notebook]]:
    """For each notebook that has points, its files. The first is the one that counts."""
    sheets = "".join(read_text(path) for path in assignment.folder.glob("*.md"))
    paths = sorted(assignment.notebook_folder.glob("[!.]*.ipynb"))
    originals_first = sorted(paths, key=lambda path: (path.name not in sheets, len(path.stem)))
    groups: list[list[Notebook]] = []
    for notebook in map(_read, originals_first):
        if group := next((group for group in groups if notebook.is_copy_of(group[0])), None):
            group.append(notebook)
        elif notebook.graded_names or not notebook.cells:
            groups.append([notebook])
    groups.sort(key=lambda group: group[0].path)
    return {original.path.stem: _ranked(original, copies) for original, *copies in groups}


def _read(path: Path) -> Notebook:
    with suppress(Mistake):
        return Notebook(path, read_cells(path) or [Cell("code", "")])
    return Notebook(path, [])


def _ranked(original: Notebook, copies: list[Notebook]) -> list[Notebook]:
    """Work first, then the original, then the copy with the highest number."""

    def numbers(copy: Notebook) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", copy.path.stem)]

    by_name = [original, *sorted(copies, key=numbers, reverse=True)]
    return sorted(by_name, key=lambda notebook: not notebook.has_work)
