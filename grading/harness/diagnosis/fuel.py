"""Counts the rounds of loops and the calls, so that an edit is stopped by a count and not a clock.

worker/program.py supplies `__more__` and `__some__`. The code ends, whatever it catches.
"""

import ast
from copy import deepcopy
from typing import Any

from .edit import call_of, is_ours, located, ours


def with_fuel(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While):
            node.test = located(fuelled(node.test), node.test)
        elif isinstance(node, ast.For | ast.comprehension) and not getattr(node, "is_async", 0):
            node.iter = located(ours(call_of("__some__", node.iter)), node.iter)
        elif isinstance(node, ast.FunctionDef):
            is_empty = ours(ast.UnaryOp(ast.Not(), ours(call_of("__more__"))))
            stop = ours(ast.If(is_empty, [ours(ast.Return())], []))
            node.body.insert(ast.get_docstring(node) is not None, located(stop, node))


def fuelled(test: ast.expr) -> Any:
    return ours(ast.BoolOp(ast.And(), [ours(call_of("__more__")), test]))


def text_of(tree: ast.AST) -> str:
    """Without the fuel."""
    return ast.unparse(ast.fix_missing_locations(_Draining().visit(deepcopy(tree))))


class _Draining(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        if is_ours(node) and not isinstance(node, ast.Name):
            inner = getattr(node, "values", None) or getattr(node, "args", None)
            return self.visit(inner[-1]) if inner else None
        return self.generic_visit(node)
