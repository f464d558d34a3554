"""A notebook as the teacher set it: the cells that students got, and the tests that count."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grading.handins.starter import Starter
from grading.harness.course import Assignment, Course
from grading.harness.language import available, current, speaking, tr
from grading.harness.notebooks.cells import Cell, as_cell, parse_cells

from .markers import HIDDEN_TESTS, blocks
from .notebooks import read_source, released_notebooks
from .prose import translated_notebook
from .stubs import given_code


@dataclass(frozen=True)
class Lesson:
    name: str
    cells: list[Cell]
    solved: dict[str, str] = field(default_factory=dict)  # the teacher's whole cells, by name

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
    return Lesson(path.stem, cells, whole)


def starter_of(assignment: Assignment, known: Sequence[Lesson]) -> Starter:
    def outline(each: Assignment) -> Starter:
        functions = frozenset(step.function for step in each.steps if step.function)
        notebooks = {name: () for name in each.files if name != each.file}
        return Starter(each.file, functions=functions, notebooks=notebooks, assignment=each.name)

    course = Course(assignment.root).assignments()
    names = {path.name for each in course for path in each.folder.rglob("*")}
    names |= {Path(name).name for name in assignment.given if not assignment.rubric}
    notebooks = {lesson.file: lesson.cells for lesson in known}
    return replace(
        outline(assignment),
        code=given_code(assignment),
        is_a_project=bool(assignment.rubric),
        notebooks=notebooks,
        other_names=frozenset(
            (names | {each.file for each in course}) - {assignment.file, *notebooks}
        ),
        others=[outline(each) for each in course if each.name != assignment.name],
    )
