"""Writes a small assignment that works, to start from."""

import keyword
import math
import re
import sys
from pathlib import Path
from string import Template

from grading.harness.course import MANIFEST, Course
from grading.harness.errors import UserError
from grading.harness.language import COURSE_LOCALE, ENGLISH, PUBLISHED_LANGUAGE, current

from .build import empty_table

_FILES = {
    "solutions/$name.py": "reference.txt",
    "assignments/$name/assignment.toml": "manifest.txt",
    "assignments/$name/README.md": "sheet.txt",
    "assignments/$name/hints.md": "hints.txt",
    "tests/$name/test_$name.py": "tests.txt",
}
_PACKAGES = ("assignments", "solutions", "tests")
TAKEN = {*_PACKAGES, "grading", "toolkit", "project", "conftest", "pytest"}


def write_assignment(root: Path, name: str) -> list[Path]:
    """A folder that holds no course becomes one."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UserError(f"{name!r} cannot name a Python file. Use small letters, digits and _.")
    if name in sys.stdlib_module_names | TAKEN:
        raise UserError(f"{name} is the name of a module or a folder already. Choose another.")
    folders = [f"{package}/{name}" for package in _PACKAGES]
    refuse_taken(root, [*folders, f"solutions/{name}.py", f"{name}.py"])
    order, is_new = next_order(root), not Course(root).assignments()
    blanks = {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "order": f"order = {order}\n" if order < math.inf else "",
        "table": empty_table(current()),
    }
    written = []
    for place, template in _FILES.items():
        source = Path(__file__).with_name("template") / template
        translated = source.with_suffix(f".{current()}.txt")
        text = (translated if translated.is_file() else source).read_text(encoding="utf-8")
        written.append(path := root / Template(place).substitute(blanks))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(blanks), encoding="utf-8", newline="\n")
    (root / "tests" / name / "__init__.py").touch()
    begin_course(root, current() if is_new else ENGLISH)
    return written


def begin_course(root: Path, language: str) -> None:
    for package in _PACKAGES:
        (root / package).mkdir(exist_ok=True)
        (root / package / "__init__.py").touch()
    if language != ENGLISH:
        (root / COURSE_LOCALE).mkdir(exist_ok=True)
        (root / PUBLISHED_LANGUAGE).write_text(f"{language}\n", encoding="utf-8")


def refuse_taken(root: Path, places: list[str]) -> None:
    if not any(root.glob(f"assignments/*/{MANIFEST}")):
        for folder in root.parents:
            if any(folder.glob(f"assignments/*/{MANIFEST}")):
                raise UserError(f"This folder is inside a course. Run the command in {folder}.")
    if taken := [place for place in places if (root / place).exists()]:
        raise UserError(f"{taken[0]} exists already. Choose another name.")


def next_order(root: Path) -> float:
    """An assignment without an order comes last, and one that is out must keep its place."""
    last = max((assignment.order for assignment in Course(root).assignments()), default=0)
    return int(last) + 1 if last < math.inf else last
