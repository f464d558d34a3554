"""Tells a student's own files from those that any hand-in or checkout has."""

import re
from collections.abc import Sequence

from .entries import Entry
from .starter import Starter

_NOT_OWN_WORK = {"solutions", "tests"}  # the course's folders, in a whole checkout
_COURSE_FOLDERS = ("assignments/toolkit/", "grading/", "docs/", "benchmarks/")
_TOOLING = re.compile(r"^tests?(_|$)|_tests?$|^(conftest|setup|__\w+__)$", re.I)
_USUAL = re.compile(
    r"(readme|license|requirements)\b.*|start\.py|.*\.(ini|toml|cfg|lock|pyc|iml)", re.I
)


def is_own(file: Entry) -> bool:
    return _NOT_OWN_WORK.isdisjoint(file.parts[:-1])


def is_usual(file: Entry) -> bool:
    return bool(_USUAL.fullmatch(file.name))


def is_tooling(stem: str) -> bool:
    return bool(_TOOLING.search(stem))


def students_files(files: Sequence[Entry], starter: Starter) -> list[Entry]:
    """Those that could hold work."""
    checkouts = {
        file.parts[: file.parts.index("assignments")]
        for file in files
        if "assignments" in file.parts[:-1]
    }
    courses = tuple("/".join([*root, folder]) for root in checkouts for folder in _COURSE_FOLDERS)
    return [
        file
        for file in files
        if file.size and is_own(file) and not file.path.startswith(courses)
        if file.name not in starter.other_names and not is_usual(file)
        if not (file.name.endswith(".py") and is_tooling(file.name.removesuffix(".py")))
    ]
