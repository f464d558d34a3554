"""Plain questions about Python's syntax trees."""

import ast
import threading
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeGuard

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom
_PARSING = threading.Lock()  # repositories are read in threads, which breaks 3.11's ast.parse


def syntax_tree(source: str) -> ast.Module | None:
    """None if it is not Python."""
    not_python = SyntaxError, ValueError, RecursionError, MemoryError
    with _PARSING, suppress(*not_python), warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
    return None


def variables(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def assigned(*trees: ast.AST) -> set[str]:
    names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def parameters(*trees: ast.AST) -> set[str]:
    return {node.arg for tree in trees for node in ast.walk(tree) if isinstance(node, ast.arg)}


def bound(*trees: ast.AST) -> set[str]:
    """The names that get a value, by an assignment, a definition or an import."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {node.name for node in nodes if isinstance(node, Definition)} | assigned(*trees)
    return names | {imported_as(node) for node in nodes if isinstance(node, ast.alias)}


def imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def modules(tree: ast.AST) -> Iterator[str]:
    """Those that it imports, with their dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module or ""


def printed_by(call: ast.Call) -> list[ast.expr]:
    """Its arguments, and the blanks of its f-strings."""
    parts = (part for each in call.args for part in getattr(each, "values", [each]))
    return [part.value if isinstance(part, ast.FormattedValue) else part for part in parts]


def is_literal(node: ast.expr) -> bool:
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node) is not ...
    return False


def is_inert(node: ast.AST) -> bool:
    """A constant on a line of its own, such as a docstring."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_main_block(node: ast.AST) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and "__name__" in variables(node.test)


def is_test(node: ast.AST) -> TypeGuard[Function]:
    return isinstance(node, Function) and node.name.startswith("test")
