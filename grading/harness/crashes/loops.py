"""Slips that keep a loop from ending."""

import ast

from ..language import tr
from .scene import Scene, slip, text
from .wrong_types import IN_PLACE, called_name

_HARMLESS = {"len", "print", "range", "sorted", "set", "list", "choice", "sum", "min", "max"}


@slip("timeout|MemoryError")
def endless_while(scene: Scene) -> str | None:
    loop = scene.source.statement_at(scene.line)
    if not isinstance(loop, ast.While):
        return None
    body = [node for statement in loop.body for node in ast.walk(statement)]
    if any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in body):
        return None
    functions = {called_name(node) for node in ast.walk(loop.test)} - {""}
    names = list(dict.fromkeys(n.id for n in ast.walk(loop.test) if isinstance(n, ast.Name)))
    names = [name for name in names if name not in functions]
    if not names and functions:
        return None
    if not names:
        return tr("This loop has no `break` and no `return`, so nothing can end it.")
    if functions <= _HARMLESS and not any(_may_change(node, names) for node in body):
        return tr(
            "Nothing inside this loop changes `{condition}`, so it stays true for ever. "
            "Is the line that should change it missing, or not indented into the loop?",
            condition=text(loop.test),
        )
    return None


def _may_change(node: ast.AST, names: list[str]) -> bool:
    if isinstance(node, ast.AugAssign):
        node = node.target
    touched = [node] if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) else []
    if isinstance(node, ast.Call) and called_name(node) not in _HARMLESS:
        touched = [node.func] if called_name(node) in IN_PLACE else [node.func, *node.args]
    return any(getattr(part, "id", "") in names for each in touched for part in ast.walk(each))
