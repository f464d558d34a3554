"""The folder in which a student's code runs. It has the data files, as a checkout does."""

import os
import shutil
from itertools import islice
from pathlib import Path

from ..course import Assignment, Course


def copy_data(assignment: Assignment, scratch: Path) -> None:
    """Copies, so that code which writes to one harms nobody. Earlier assignments' are there too."""
    for name in assignment.given:
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        if not (scratch / name).exists():
            shutil.copyfile(assignment.root / name, scratch / name)
    if not any(assignment.root.glob("assignments/*/data")):
        return
    for other in Course(assignment.root).assignments():
        for path in other.data.rglob("*") if other.order <= assignment.order else ():
            if path.is_file():
                copy = scratch / path.relative_to(assignment.root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def file_stamps(scratch: Path) -> dict[Path, object]:
    """They change when a file is written."""
    files = (Path(folder, name) for folder, _, names in os.walk(scratch) for name in names)
    try:
        found = {path.relative_to(scratch): path.lstat() for path in islice(files, 2000)}
    except OSError:
        return {}
    return {name: (each.st_mtime_ns, each.st_size) for name, each in found.items()}
