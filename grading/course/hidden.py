"""Tests between `### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS`: whole ones, or some lines."""

import ast
import re
from dataclasses import replace
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.notebooks.statements import syntax_tree
from grading.harness.stubs import is_empty
from grading.harness.text import read_text

from .markers import HIDDEN_TESTS, blocks

_MEANT = re.compile(r"#.*\b(BEGIN|END)[\s_-]*HIDDEN", re.IGNORECASE)


def visible_files(assignment: Assignment) -> dict[Path, str]:
    """What students get of each file that hides something."""
    texts = {path: read_text(path) for path in sorted(assignment.tests.rglob("*.py"))}
    return {path: _visible(path, text) for path, text in texts.items() if _MEANT.search(text)}


def as_students_see_it(assignment: Assignment) -> Assignment:
    """Without the tests that are hidden as a whole."""
    if not (files := visible_files(assignment)):
        return assignment
    hidden = set()
    for path, text in files.items():
        for name in tests_in(ast.parse(read_text(path))) - tests_in(ast.parse(text)):
            hidden |= {name, f"{path.name}::{name}"}
    steps = tuple(
        replace(step, tests={name: n for name, n in step.tests.items() if name not in hidden})
        for step in assignment.steps
    )
    left_out = sum(step.points for step in assignment.steps) - sum(step.points for step in steps)
    return replace(assignment, steps=steps, hidden_points=round(left_out, 6))


def tests_in(tree: ast.Module) -> set[str]:
    """A method is there twice: as `Class::test`, and as `test`."""
    found = set()
    for node in tree.body:
        owner = [f"{node.name}::"] if isinstance(node, ast.ClassDef) else []
        for each in node.body if isinstance(node, ast.ClassDef) else [node]:
            if _is_test(each):
                found |= {prefix + getattr(each, "name", "") for prefix in ["", *owner]}
    return found


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")


def _visible(path: Path, text: str) -> str:
    if len(_MEANT.findall(text)) != 2 * len(blocks(text, HIDDEN_TESTS)):
        raise UserError(
            f"The markers in {path} do not pair up. Put hidden tests between a line "
            "'### BEGIN HIDDEN TESTS' and a line '### END HIDDEN TESTS'."
        )
    for block in reversed(blocks(text, HIDDEN_TESTS)):
        first = re.search(r"(?m)^[ \t]*(?=[^\s#])", block.body)
        fillers = "", f"{first[0] if first else ''}pass\n"
        texts = [text[: block.start] + filler + text[block.end :] for filler in fillers]
        text = next(filter(syntax_tree, texts), texts[0])
    if not (tree := syntax_tree(text)):
        raise UserError(f"Without its hidden tests, {path} is not Python. Hide whole statements.")
    lines = text.splitlines(keepends=True)
    emptied = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and _is_test(node) and is_empty(node)
    ]
    for node in sorted(emptied, key=lambda node: -node.lineno):
        start = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
        indent = lines[start][: node.col_offset]
        lines[start : node.end_lineno] = [f"{indent}pass\n"] if indent else []
    return "".join(lines)
