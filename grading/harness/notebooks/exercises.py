"""A notebook's exercises as students know them: "Exercise 3", and not the name of a cell."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .cells import Cell

_LEAD_IN = re.compile(r"^\*\*([^*\n]{1,40}\d[a-z]?)\.?\*\*", re.MULTILINE)  # **Exercise 5**
_SCHEME = re.compile(r"^Marking:", re.MULTILINE)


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
