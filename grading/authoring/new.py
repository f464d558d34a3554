"""Writes a small assignment that works, to start from."""

import keyword
import math
import re
import sys
from pathlib import Path
from string import Template

from grading.harness.course import Course
from grading.harness.errors import UserError

_FILES = {
    "solutions/$name.py": "reference.txt",
    "assignments/$name/assignment.toml": "manifest.txt",
    "assignments/$name/README.md": "sheet.txt",
    "assignments/$name/hints.md": "hints.txt",
    "tests/$name/test_$name.py": "tests.txt",
}
_TAKEN = {
    "assignments",
    "solutions",
    "tests",
    "grading",
    "toolkit",
    "project",
    "conftest",
    "pytest",
}


def write_assignment(root: Path, name: str) -> list[Path]:
    """A folder that holds no course becomes one."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UserError(f"{name!r} cannot name a Python file. Use small letters, digits and _.")
    if name in sys.stdlib_module_names | _TAKEN:
        raise UserError(f"{name} is the name of a module or a folder already. Choose another.")
    places = [
        f"assignments/{name}",
        f"tests/{name}",
        f"solutions/{name}.py",
        f"solutions/{name}",
        f"{name}.py",
    ]
    if taken := [place for place in places if (root / place).exists()]:
        raise UserError(f"{taken[0]} exists already. Choose another name.")
    orders = [assignment.order for assignment in Course(root).assignments()]
    blanks = {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        # An assignment without an order comes last, and one that is out must keep its place.
        "order": "" if math.inf in orders else f"order = {int(max(orders, default=0)) + 1}\n",
    }
    written = []
    for place, template in _FILES.items():
        text = (Path(__file__).with_name("template") / template).read_text(encoding="utf-8")
        written.append(path := root / Template(place).substitute(blanks))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(blanks), encoding="utf-8", newline="\n")
    for package in ("assignments", "solutions", "tests", f"tests/{name}"):
        (root / package / "__init__.py").touch()
    return written
