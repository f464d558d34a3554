"""A notebook as the teacher set it: the cells that students got, and the tests that count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grading.authoring.markers import HIDDEN_TESTS, blocks
from grading.authoring.notebooks import read_source, released_notebooks
from grading.authoring.prose import translated_notebook
from grading.handins.starter import Starter
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.language import available, current, speaking, tr
from grading.harness.notebooks.cells import (
    SAME_NOTEBOOK,
    Cell,
    as_cell,
    in_language_of,
    parse_cells,
    shared_part,
)


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: list[Cell]

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"


def lessons(assignment: Assignment) -> list[Lesson]:
    """In the current language. From the sources, so that a changed test counts before `build`."""
    released = {path.stem: text for path, text in released_notebooks(assignment).items()}
    return [
        _lesson(path, released[path.stem], assignment.root) for path in assignment.notebook_sources
    ]


def _lesson(path: Path, released: str, root: Path) -> Lesson:
    whole = {cell.name: cell.source for cell in map(as_cell, read_source(path).cells)}
    versions = {}
    for language in {current(), *available(root)}:
        with speaking(language, root):
            versions[language] = parse_cells(translated_notebook(released, tr).encode())
    cells = []
    for cell, *others in zip(versions.pop(current()), *versions.values(), strict=True):
        is_hiding = cell.role == "test" and bool(blocks(whole[cell.name], HIDDEN_TESTS))
        hidden = whole[cell.name] if is_hiding else ""
        translations = tuple((other.id, other.source) for other in others)
        cells.append(replace(cell, hidden=hidden, translations=translations))
    return Lesson(path.stem, cells)


def identify(known: list[Lesson], content: bytes) -> str | None:
    """The file name of the lesson that a renamed notebook shares at least half its cells with."""
    try:
        cells = parse_cells(content)
    except Mistake:
        return None
    shares = {
        lesson.file: shared_part(in_language_of(lesson.cells, cells), lesson.cells)
        for lesson in known
    }
    alike = [file for file, share in shares.items() if share >= SAME_NOTEBOOK]
    return max(alike, key=shares.__getitem__, default=None)


def starter_of(assignment: Assignment, known: Sequence[Lesson]) -> Starter:
    return Starter.of(assignment, {lesson.file: lesson.cells for lesson in known})
