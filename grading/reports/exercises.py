"""A notebook's exercises as students know them, from the copy that the output folder holds."""

import re
from pathlib import Path

from grading.harness.notebooks.cells import read_cells
from grading.harness.notebooks.exercises import Exercise, find_exercises
from grading.run.store import Store

__all__ = ["Exercise", "read_exercises"]


def read_exercises(out: Path, assignment: str, as_spoken: bool = False) -> dict[str, Exercise]:
    """By `notebook/cell`. Under `notebook` stands the notebook's own title.

    They are in English, with the model answers; or `as_spoken`, as the students got them.
    """
    spoken = Store(out, assignment).spoken_notebooks
    folder = spoken if as_spoken and spoken.is_dir() else out / "source" / assignment
    exercises = {}
    for path in sorted(folder.glob("*.ipynb")):
        cells = read_cells(path)
        heading = re.match(r"# +(.+)", cells[0].source) if cells else None
        exercises[path.stem] = Exercise(heading[1] if heading else path.stem)
        exercises |= {f"{path.stem}/{name}": each for name, each in find_exercises(cells).items()}
    return exercises
