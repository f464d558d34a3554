"""Students run cells in any order, so a check may have passed with any of their tries."""

import re
from collections.abc import Sequence

from .cells import Cell
from .statements import defined_names


def tries(cells: Sequence[Cell], test_place: int) -> list[Cell]:
    """The answer above a test, and the student's other cells that define what the test uses."""
    answers = [cell for cell in cells[:test_place] if cell.is_code_answer]
    if not answers:
        return []
    used = re.findall(r"\w+", cells[test_place].source)
    names = defined_names(answers[-1].source).intersection(used)
    return [
        cell
        for cell in cells
        if cell.is_students_code and cell.name in ("", answers[-1].name)
        if names & defined_names(cell.source)
    ]
