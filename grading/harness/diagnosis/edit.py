"""One small change of the student's code, and what they are told if it makes the tests pass."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..language import translatable

COMPARISON = translatable("Look at the comparison in line {line}.")
CONDITION = translatable("Look at the condition in line {line}.")
OPERATOR = translatable("Look at the operator in line {line}.")
NUMBER = translatable("Look at the numbers in line {line}.")
ORDER = translatable("Look at the order of things in line {line}.")
NAME = translatable("Look at the names in line {line}.")
CALL = translatable("Look at the call in line {line}.")
PLACE = translatable("Look at where line {line} stands, and at how far it is indented.")
RESULT = translatable("Look at what becomes of the result of line {line}.")
SHARING = translatable("Look at which lists line {line} makes, and which it shares.")
RETURN = translatable("Look at what the function in line {line} gives back at its end.")
ENDING = translatable("Look at what should end the loop in line {line}.")
EFFECT = translatable("Look at what line {line} does, and at what it leaves undone.")
VALUE = translatable("Look at which values line {line} works with.")
BESIDES = translatable("Look at line {line}, and at what else has to happen there.")
START = translatable("Look at the starting value in line {line}.")
LOOPS = translatable("Look at the order of the loops in line {line} and inside it.")
OVERWRITTEN = translatable("Look at what line {line} reads while its loop is changing it.")
LIKELY, NUMEROUS, RARE = range(3)  # the order of trying, since the budget may run out

Change = tuple[Any, Any, Any]  # a node and a field, or a list and a position; and the new value


@dataclass(eq=False)
class Edit:
    line: int
    kind: str  # the sentence for the student
    unit: ast.AST  # what has to be compiled anew
    changes: list[Change]
    adds_one: bool = False  # or takes one away, which can make up for a slip in another line
    statement: int = 0  # its first line, if the edit does nothing unless that runs
    is_likely: bool = False  # though most of its kind are not

    @property
    def rank(self) -> int:
        if self.is_likely:
            return LIKELY
        if self.kind in (VALUE, BESIDES):
            return RARE
        return NUMEROUS if self.kind in (NAME, RESULT, START) else LIKELY

    @contextmanager
    def made(self) -> Iterator[None]:
        before = [_put(*change) for change in self.changes]
        try:
            yield
        finally:
            for change in reversed(before):
                _put(*change)


def _put(owner: Any, key: Any, value: Any) -> Change:
    holder = owner if isinstance(owner, list) else vars(owner)
    old, holder[key] = holder[key], value
    return owner, key, old


def places_in(parent: ast.AST) -> Iterator[tuple[ast.AST, Any, Any, Any]]:
    """Each node with what holds it. Annotations and messages change nothing."""
    for field, value in ast.iter_fields(parent):
        held: list[Change] = (
            [(value, *e) for e in enumerate(value)] if isinstance(value, list) else []
        )
        for owner, key, node in held or [(parent, field, value)]:
            is_inert = field in ("annotation", "returns", "decorator_list")
            is_inert |= field == "exc" and not re.search(r"\(['\"].*\{", ast.unparse(parent))
            is_apart = isinstance(parent, ast.Module) and isinstance(
                node, ast.FunctionDef | ast.ClassDef
            )
            if isinstance(node, ast.AST) and not (is_inert or is_apart):
                yield parent, owner, key, node
                yield from places_in(node)


def call_of(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ours(ast.Name(function, ast.Load())), list(arguments), [])


def changed(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def located(new: Any, old: ast.AST) -> Any:
    if not hasattr(new, "lineno"):
        for child in ast.iter_child_nodes(ast.copy_location(new, old)):
            if isinstance(child, ast.expr | ast.stmt | ast.comprehension | ast.keyword):
                located(child, old)
    return new


def statement(code: str) -> Any:
    """With no place yet."""
    [parsed] = ast.parse(code).body
    for node in ast.walk(parsed):
        vars(node).pop("lineno", None)
    return parsed


def expression(code: str) -> Any:
    return statement(code).value


def ours(node: Any) -> Any:
    """It is no part of the student's code, and so is not edited."""
    vars(node)["is_ours"] = True
    return node


def is_ours(node: ast.AST) -> bool:
    return "is_ours" in vars(node)
