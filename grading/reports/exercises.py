"""A notebook's exercises as students know them, from the copy that the output folder holds."""

import re
from dataclasses import dataclass
from pathlib import Path

from grading.harness.notebooks.cells import Cell, read_cells

_LEAD_IN = re.compile(r"^\*\*([^*\n]{1,40}\d[a-z]?)\.?\*\*", re.MULTILINE)  # **Exercise 5**
_SCHEME = re.compile(r"^Marking:", re.MULTILINE)


@dataclass(frozen=True)
class Exercise:
    title: str
    question: str = ""  # in Markdown, like the next two
    model_answer: str = ""
    scheme: str = ""


def read_exercises(out: Path, assignment: str) -> dict[str, Exercise]:
    """By `notebook/cell`. Under `notebook` stands the notebook's own title."""
    exercises = {}
    for path in sorted((out / "source" / assignment).glob("*.ipynb")):
        cells = read_cells(path)
        heading = re.match(r"# +(.+)", cells[0].source) if cells else None
        exercises[path.stem] = Exercise(heading[1] if heading else path.stem)
        exercises |= {f"{path.stem}/{name}": each for name, each in _exercises(cells).items()}
    return exercises


def _exercises(cells: list[Cell]) -> dict[str, Exercise]:
    found, title, question = {}, "", ""
    for cell in cells:
        if cell.kind == "markdown" and not cell.role:
            lead_ins = list(_LEAD_IN.finditer(cell.source))
            title = lead_ins[-1][1] if lead_ins else title
            question = cell.source[lead_ins[-1].start() :] if lead_ins else cell.source
        elif cell.points is not None:
            answer, *scheme = _SCHEME.split(cell.source if cell.is_written_answer else "", 1)
            name = title or cell.name.removesuffix("_check")
            found[cell.name] = Exercise(name, question, answer.strip(), "".join(scheme).strip())
            title = ""
    return found
