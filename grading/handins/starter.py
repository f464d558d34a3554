"""What the course gave out. A student's work is recognised by it, and told apart from it."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from grading.authoring.stubs import given_code
from grading.harness.answer import Mistake
from grading.harness.course import Assignment, Course
from grading.harness.notebooks.cells import Cell, in_language_of, parse_cells
from grading.harness.notebooks.statements import defined_names, holds_a_stub, syntax_tree
from grading.harness.stubs import is_stub
from grading.harness.text import decode


@dataclass(frozen=True)
class Starter:
    file: str = ""
    code: str = ""
    functions: frozenset[str] = frozenset()  # those of the steps
    notebooks: Mapping[str, Sequence[Cell]] = field(default_factory=dict)  # by file name
    other_names: frozenset[str] = frozenset()  # of sheets, data and other assignments' files
    assignment: str = ""

    @classmethod
    def of(cls, assignment: Assignment, notebooks: Mapping[str, Sequence[Cell]]) -> "Starter":
        course = Course(assignment.root).assignments()
        names = {path.name for each in course for path in each.folder.rglob("*")}
        names |= {each.file for each in course}
        return cls(
            assignment.file,
            given_code(assignment),
            frozenset(step.function for step in assignment.steps if step.function),
            notebooks,
            frozenset(names - {assignment.file, *notebooks}),
            assignment.name,
        )

    @property
    def wanted(self) -> list[str]:
        return list(filter(None, [self.file, *self.notebooks]))

    def share_of_steps(self, code: bytes) -> float:
        """How many of the steps it defines, from 0 to 1. A syntax error does not hide them."""
        defined = re.findall(r"^[ \t]*(?:def|class) +(\w+)", decode(code), re.MULTILINE)
        return len(self.functions.intersection(defined)) / max(len(self.functions), 1)

    def is_untouched(self, name: str, content: bytes) -> bool:
        """Whether no answer is begun. Running it, or saving it elsewhere, is no beginning."""
        if name in self.notebooks:
            return _is_unanswered(content, self.notebooks[name])
        return name == self.file and _has_only_stubs(decode(content), self.code, self.functions)


NO_STARTER = Starter()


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
