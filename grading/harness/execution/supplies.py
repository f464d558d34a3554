"""What the course supplies to a student's process: its packages, and its data files."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from ..course import Assignment, Course
from ..errors import UserError
from ..language import tr


def modules_of(assignment: Assignment) -> list[str]:
    """The names under which they are imported. Raises UserError if one is not installed."""
    modules: list[str] = []
    for package in assignment.packages:
        if not (found := _modules(re.split(r"[ <>=!~]", package)[0])):
            raise UserError(
                tr(
                    "{assignment} needs the package {package}, which is not installed. "
                    'Run: python -m pip install "{package}"',
                    assignment=assignment.name,
                    package=package,
                )
            )
        modules += found
    return modules


def package_folders() -> list[str]:
    return [
        folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")
    ]


@cache
def _modules(package: str) -> Sequence[str]:
    if package.isidentifier() and find_spec(package):
        return [package]
    # Such as pillow, which is imported as PIL.
    providers = metadata.packages_distributions().items()
    return [
        m for m, names in providers if m.isidentifier() and _plain(package) in map(_plain, names)
    ]


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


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
