"""Reads a notebook as a list of cells, however it was saved, and finds its exercises."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from ..answer import Mistake
from ..language import in_every_language, tr, translatable
from ..text import decode

Role = Literal["", "given", "answer", "test", "task"]
UNANSWERED = translatable("YOUR ANSWER HERE")  # what nbgrader leaves of a written answer
FROM_NBGRADER = "nbgrader-"  # begins the id of a cell from an .ipynb source
FROM_TASK = f"{FROM_NBGRADER}task-"
MAX_CELLS = 1000
MAX_CHARACTERS = 100_000  # of one cell
SAME_NOTEBOOK = 0.5  # the part of its cells by which a notebook is recognised
_LEAD_IN = re.compile(r"^\*\*([^*\n]{1,40}\d[a-z]?)\.?\*\*", re.MULTILINE)  # **Exercise 5**
_SCHEME = re.compile(r"^Marking:", re.MULTILINE)


class TooManyCells(Mistake):
    """A class run refuses such a hand-in, where a damaged notebook earns nothing."""


@dataclass(frozen=True)
class Cell:
    kind: str  # "code", "markdown" or "raw"
    source: str
    id: str = ""
    name: str = ""  # nbgrader's grade_id
    role: Role = ""
    points: float | None = None
    hidden: str = ""  # of a test with hidden parts: the whole of it, which no student may see
    # Its id and its text in each other language.
    translations: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def is_written_answer(self) -> bool:
        """One that the teacher marks."""
        return self.role == "answer" and self.points is not None

    @property
    def is_code_answer(self) -> bool:
        return self.role == "answer" and self.kind == "code"

    @property
    def is_from_nbgrader(self) -> bool:
        return self.id.startswith(FROM_NBGRADER)

    @property
    def is_as_released(self) -> bool:
        """For a cell without a role, whose id `celltower build` makes from its text."""
        return self.id.startswith(hashlib.sha256(self.source.encode()).hexdigest()[:12])

    @property
    def is_students_code(self) -> bool:
        is_added = self.kind == "code" and not self.role and not self.is_as_released
        return self.is_code_answer or is_added

    @property
    def written_text(self) -> str:
        placeholders = "|".join(map(re.escape, in_every_language(UNANSWERED)))
        return re.sub(placeholders, "", self.source).strip()


def shared_part(cells: Sequence[Cell], original: Sequence[Cell]) -> float:
    """How many of the original's cells are among these, from 0 to 1."""
    sources = {cell.source for cell in cells}
    return sum(cell.source in sources for cell in original) / max(len(original), 1)


def in_language_of(released: Sequence[Cell], cells: Sequence[Cell]) -> list[Cell]:
    """The student's cells, as if they had been given `released`, whichever language they got."""
    ids = {id: cell.id for cell in released for id, _ in cell.translations}
    texts = {tuple(text.split()): cell.source for cell in released for _, text in cell.translations}

    def ours(cell: Cell) -> Cell:
        source = texts.get(tuple(cell.source.split()), cell.source)
        return replace(cell, id=ids.get(cell.id, cell.id), source=source)

    return list(map(ours, cells))


def read_cells(path: Path) -> list[Cell]:
    """Raises Mistake if the file is not a notebook."""
    return parse_cells(path.read_bytes())


def parse_cells(content: bytes) -> list[Cell]:
    text = decode(content)
    advice = tr("Open the notebook in Jupyter, save it there, and hand in the .ipynb file.")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if "\n<<<<<<< " in text:
            advice = tr("Git left both sides of a merge in it. Restore one version of the file.")
        damage = tr("The file is damaged: its JSON breaks off.")
        if isinstance(error, json.JSONDecodeError):
            damage = tr(
                "The file is damaged: its JSON breaks off at line {line}.", line=error.lineno
            )
        raise Mistake(damage, advice=advice) from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Mistake(tr("The file is not a notebook: it has no cells."), advice=advice)
    if len(notebook["cells"]) > MAX_CELLS:
        raise TooManyCells(
            tr("It has more than {limit} cells.", limit=MAX_CELLS),
            advice=tr("Delete those you do not need."),
        )
    return [as_cell(cell) for cell in notebook["cells"] if isinstance(cell, dict)]


def as_cell(cell: dict[str, Any]) -> Cell:
    source = cell.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    marks = _table(_table(cell, "metadata"), "nbgrader")
    is_task = str(cell.get("id")).startswith(FROM_TASK)  # marked like a written answer
    points = marks.get("points") if marks.get("grade") or is_task else None
    points = points if isinstance(points, int | float) else None
    role: Role = "given" if points is None else "test"
    return Cell(
        kind=cell["cell_type"] if cell.get("cell_type") in ("code", "markdown") else "raw",
        source=text[:MAX_CHARACTERS].encode("utf-8", "replace").decode().replace("\r\n", "\n"),
        id=str(cell.get("id", "")),
        name=str(marks.get("grade_id", "")),
        role="answer"
        if marks.get("solution") or is_task
        else role
        if marks.get("grade_id")
        else "",
        points=points,
    )


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


@dataclass(frozen=True)
class Exercise:
    title: str
    question: str = ""  # in Markdown, like the next two
    model_answer: str = ""
    scheme: str = ""


def find_exercises(cells: Sequence[Cell]) -> dict[str, Exercise]:
    """By the name of the cell that has the points."""
    found: dict[str, Exercise] = {}
    title, question = "", ""
    for cell in cells:
        if cell.kind == "markdown" and not cell.role:
            lead_ins = list(_LEAD_IN.finditer(cell.source))
            title = lead_ins[-1][1] if lead_ins else title
            question = cell.source[lead_ins[-1].start() :] if lead_ins else cell.source
        elif cell.points is not None and cell.name not in found:
            answer, *scheme = _SCHEME.split(cell.source if cell.is_written_answer else "", 1)
            name = title or cell.name.removesuffix("_check")
            found[cell.name] = Exercise(name, question, answer.strip(), "".join(scheme).strip())
            title = ""
    return found
