"""The line that stands for the student's work until it is written, and how it is recognised."""

import ast

from .language import translatable

STUB = "raise NotImplementedError  # " + translatable("Replace this line with your code.")


def stub_line(node: ast.AST) -> int | None:
    """Where a function or a cell still has that line, unless a `return` comes first."""
    body = getattr(node, "body", [])
    end = next((each for each in body if isinstance(each, ast.Raise | ast.Return)), None)
    return end.lineno if end and ast.unparse(end).startswith("raise NotImplementedError") else None


def is_stub(node: ast.AST) -> bool:
    """Whether it holds nothing but that line and its docstring."""
    lines = map(ast.unparse, getattr(node, "body", []))
    return bool(stub_line(node)) and sum(not line.startswith(("'", '"')) for line in lines) == 1


def is_empty(node: ast.AST) -> bool:
    """Whether a function has only `pass` or `...`, or a class only such methods."""
    body = getattr(node, "body", [])
    if isinstance(node, ast.ClassDef):
        methods = [each for each in body if isinstance(each, ast.FunctionDef)]
        return bool(methods) and all(map(is_empty, methods))
    return all(
        ast.unparse(each).startswith(("'", '"')) or ast.unparse(each) in ("pass", "...")
        for each in body
    )
