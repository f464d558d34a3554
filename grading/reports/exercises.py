"""A notebook's exercises as students know them, from the copy that the output folder holds."""

import re
from pathlib import Path

from grading.harness.notebooks.cells import read_cells
from grading.harness.notebooks.exercises import Exercise, find_exercises

__all__ = ["Exercise", "read_exercises"]


def read_exercises(out: Path, assignment: str) -> dict[str, Exercise]:
    """By `notebook/cell`. Under `notebook` stands the notebook's own title."""
    exercises = {}
    for path in sorted((out / "source" / assignment).glob("*.ipynb")):
        cells = read_cells(path)
        heading = re.match(r"# +(.+)", cells[0].source) if cells else None
        exercises[path.stem] = Exercise(heading[1] if heading else path.stem)
        exercises |= {f"{path.stem}/{name}": each for name, each in find_exercises(cells).items()}
    return exercises
