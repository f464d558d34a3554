"""A notebook as the teacher set it: the cells that students got, and the tests that count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grading.authoring.notebooks import read_source, released_notebooks
from grading.handins.starter import Starter
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.notebooks.cells import SAME_NOTEBOOK, Cell, as_cell, parse_cells, shared_part


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: list[Cell]

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


def lessons(assignment: Assignment) -> list[Lesson]:
    """From the sources, so that a changed test counts even before `celltower build`."""
    released = {path.stem: text for path, text in released_notebooks(assignment).items()}
    return [_lesson(path, released[path.stem]) for path in assignment.notebook_sources]


def _lesson(path: Path, released: str) -> Lesson:
    whole = {cell.name: cell.source for cell in map(as_cell, read_source(path).cells)}
    cells = [
        replace(cell, hidden=whole[cell.name])
        if cell.role == "test" and "BEGIN HIDDEN TESTS" in whole[cell.name]
        else cell
        for cell in parse_cells(released.encode())
    ]
    return Lesson(path.stem, cells)


def identify(known: list[Lesson], content: bytes) -> str | None:
    """The file name of the lesson that a renamed notebook shares at least half its cells with."""
    try:
        cells = parse_cells(content)
    except Mistake:
        return None
    shares = {lesson.file: shared_part(cells, lesson.cells) for lesson in known}
    alike = [file for file, share in shares.items() if share >= SAME_NOTEBOOK]
    return max(alike, key=shares.__getitem__, default=None)


def starter_of(assignment: Assignment, known: Sequence[Lesson]) -> Starter:
    return Starter.of(assignment, {lesson.file: lesson.cells for lesson in known})
