"""Lets `pytest` work from wherever, and beside whatever, a student runs it."""

import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_NEEDED = {"numpy", "psutil", "pytest"}
_NOISY = {"antigravity", "this"}  # importing these does something


def hidden_modules(root: Path) -> list[Path]:
    """The student's files that are named like a module of Python's, or like a required one."""
    lists = [*root.glob("requirements.txt"), *root.glob("assignments/requirements.txt")]
    listed = (re.findall(r"(?m)^\w+", path.read_text("utf-8", "replace")) for path in lists)
    taken = sys.stdlib_module_names.union(_NEEDED, *listed)
    return sorted(file for file in root.glob("*.py") if file.stem in taken)


def import_the_real_ones(root: Path) -> None:
    """Before anything else does, since pytest puts the checkout first on the path."""
    path = sys.path[:]
    sys.path[:] = [folder for folder in path if Path(folder).resolve() != root]
    for file in hidden_modules(root):
        with suppress(ImportError):
            if file.stem not in _NOISY:
                import_module(file.stem)
    sys.path[:] = path


def tests_for(place: Path, root: Path) -> Path | None:
    """The graded tests that a student means by an assignment's folder, or by their own file."""
    from .course import Course

    for assignment in Course(root).assignments():
        if place.is_relative_to(assignment.folder) or place == root / (assignment.file or "-"):
            return assignment.tests if assignment.steps else None
    return None
