"""Tells whether a stored result still holds."""

import hashlib
import re
import sys
from collections.abc import Mapping
from pathlib import Path

import grading
from grading.harness.course import MANIFEST, Assignment
from grading.harness.language import COURSE_LOCALE, current
from grading.harness.text import decode

_GRADER = Path(grading.__file__).parent
_CACHES = {"__pycache__", ".ipynb_checkpoints"}


def of_tests(assignment: Assignment, seed: int) -> str:
    """Everything but the submission that can change a mark or a message."""
    root = assignment.root
    folders = [assignment.folder, root / "assignments" / "toolkit", root / COURSE_LOCALE]
    folders += [_GRADER / "harness", _GRADER / "run", _GRADER / "sandbox"]
    files = [path for folder in folders for path in _files_in(folder) if path.suffix != ".md"]
    files += [*assignment.notebook_sources, *_test_files(assignment)]
    files += [root / name for name in assignment.given if (root / name).is_file()]
    files = [path for path in files if path != assignment.folder / MANIFEST]
    digests = [(path.name, of_file(path)) for path in files]
    manifest = assignment.file, assignment.steps, assignment.limits, assignment.packages
    if assignment.follow_through:
        digests.append(
            ("reference", of_file(assignment.reference) if assignment.reference.is_file() else "")
        )
    return _digest((sys.version, seed, current(), manifest, digests))


def _test_files(assignment: Assignment) -> list[Path]:
    """Its tests, and each other folder of tests or module of solutions that those mention."""
    root = assignment.root
    files = [*_files_in(assignment.tests), *sorted((root / "tests").glob("*.*"))]
    others = {path.name: path for path in (root / "tests").glob("*") if path.is_dir()}
    others |= {f"solutions.{path.stem}": path for path in (root / "solutions").glob("*")}
    for name in (assignment.name, "project", "__pycache__"):
        others.pop(name, None)
    for path in files:  # grows as we go
        text = decode(path.read_bytes()) if path.suffix == ".py" else ""
        for name in sorted(others):
            if all(re.search(rf"\b{re.escape(word)}\b", text) for word in name.split(".")):
                files += _files_in(others.pop(name))
    return [path for path in files if path.is_file()]


def _files_in(place: Path) -> list[Path]:
    paths = sorted(place.rglob("*")) if place.is_dir() else [place]
    return [path for path in paths if path.is_file() and _CACHES.isdisjoint(path.parts)]


def of_submission(tests: str, files: Mapping[str, Path]) -> str:
    return _digest((tests[:16], sorted((name, of_file(path)) for name, path in files.items())))


def of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
