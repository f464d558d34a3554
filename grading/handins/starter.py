"""What the course gave out. A student's work is recognised by it, and told apart from it."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from grading.harness.answer import Mistake
from grading.harness.notebooks.cells import (
    SAME_NOTEBOOK,
    Cell,
    in_language_of,
    parse_cells,
    shared_part,
)
from grading.harness.notebooks.statements import defined_names, holds_a_stub
from grading.harness.stubs import is_stub
from grading.harness.syntax import syntax_tree
from grading.harness.text import decode

from .files import File

_NOT_OWN_WORK = {"solutions", "tests"}  # the course's folders, in a whole checkout
_COURSE_FOLDERS = ("assignments/toolkit/", "grading/", "docs/", "benchmarks/")
_TOOLING = re.compile(r"^tests?(_|$)|_tests?$|^(conftest|setup|__\w+__)$", re.I)
SIGNATURE = "handed-in-by.txt"  # as site/page/handing.js writes it
_USUAL = re.compile(
    rf"(readme|license|requirements)\b.*|start\.py|{SIGNATURE}|.*\.(ini|toml|cfg|lock|pyc|iml)",
    re.I,
)


@dataclass(frozen=True)
class Starter:
    file: str = ""
    code: str = ""
    functions: frozenset[str] = frozenset()  # those of the steps
    notebooks: Mapping[str, Sequence[Cell]] = field(default_factory=dict)  # by file name
    other_names: frozenset[str] = frozenset()  # of sheets, data and other assignments' files
    assignment: str = ""
    is_a_project: bool = False  # all of a student's modules count, and their data files
    others: Sequence["Starter"] = ()  # of the course's other assignments, without their contents

    @property
    def wanted(self) -> list[str]:
        return list(filter(None, [self.file, *self.notebooks]))

    def identify(self, content: bytes) -> str | None:
        """The notebook that a renamed one shares at least half its cells with."""
        try:
            cells = parse_cells(content)
        except Mistake:
            return None
        shares = {
            file: shared_part(in_language_of(released, cells), released)
            for file, released in self.notebooks.items()
        }
        alike = [file for file, share in shares.items() if share >= SAME_NOTEBOOK]
        return max(alike, key=shares.__getitem__, default=None)

    def share_of_steps(self, code: bytes) -> float:
        """How many of the steps it defines, from 0 to 1. A syntax error does not hide them."""
        return len(self.functions & defined_in(decode(code))) / max(len(self.functions), 1)

    def is_untouched(self, name: str, content: bytes) -> bool:
        """Whether no answer is begun. Running it, or saving it elsewhere, is no beginning."""
        if name in self.notebooks:
            return _is_unanswered(content, self.notebooks[name])
        return name == self.file and _has_only_stubs(decode(content), self.code, self.functions)


def defined_in(code: str) -> set[str]:
    return set(re.findall(r"^[ \t]*(?:def|class) +(\w+)", code, re.MULTILINE))


@lru_cache(maxsize=16)  # choosing among a student's files asks several times
def _has_only_stubs(code: str, given: str, functions: frozenset[str]) -> bool:
    if code.split() in ([], given.split()):
        return True
    nodes = list(ast.walk(tree)) if (tree := syntax_tree(code)) else []
    steps = [n for n in nodes if isinstance(n, ast.FunctionDef) and n.name in functions]
    imports = (node.module or "" for node in nodes if isinstance(node, ast.ImportFrom))
    may_import_steps = any(f"from {module} " not in given for module in imports)
    return bool(steps) and all(map(is_stub, steps)) and not may_import_steps


def _is_unanswered(content: bytes, released: Sequence[Cell]) -> bool:
    try:
        cells = in_language_of(released, parse_cells(content))
    except Mistake:
        return False
    known = [[], *(cell.source.split() for cell in released)]
    asked = {n for cell in released if cell.is_code_answer for n in defined_names(cell.source)}

    def is_answer(cell: Cell) -> bool:
        """An earlier release has other prose and other stubs."""
        if cell.role == "answer":
            return not holds_a_stub(cell.source) if cell.kind == "code" else bool(cell.written_text)
        if cell.role or cell.is_as_released:
            return False
        return cell.kind != "code" or bool(asked & defined_names(cell.source))

    return not any(is_answer(cell) for cell in cells if cell.source.split() not in known)


def is_own(file: File) -> bool:
    return _NOT_OWN_WORK.isdisjoint(file.parts[:-1])


def is_usual(file: File) -> bool:
    return bool(_USUAL.fullmatch(file.name))


def is_tooling(stem: str) -> bool:
    return bool(_TOOLING.search(stem))


def students_files(files: Sequence[File], starter: Starter) -> list[File]:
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
