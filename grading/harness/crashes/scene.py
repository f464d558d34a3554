"""What was there when the code failed, and the table of the slips that this can show.

To add a slip, write a function in names.py, wrong_types.py or the like. It gets the scene,
and returns advice if it recognises its slip there. The first that does is used.
"""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from ..outcome import Outcome
from ..source.source import Source
from ..syntax import assigned, parameters
from ..text import shorten
from ..worker.wire import Thing

Node = TypeVar("Node", bound=ast.AST)
UNKNOWN = Thing("rest")
_MAX_VALUES = 6
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


class Scene:
    def __init__(self, outcome: Outcome, source: Source, line: int) -> None:
        self.error, self.message, self.name = (
            outcome.error,
            outcome.crash.message,
            outcome.crash.name,
        )
        self.source, self.line = source, line
        self.function = source.definition_at(line)
        self.variables, self._columns = outcome.crash.variables, outcome.crash.columns
        if not self.name.isidentifier() or self.name == "None":
            quoted = re.search(r"'(\w+)'", self.message)
            self.name = quoted[1] if quoted else ""

    def nodes(self, kind: type[Node]) -> list[Node]:
        """Those of the failing statement. The one that failed comes first, if it is known."""
        found = [node for node in self._nodes if isinstance(node, kind)]
        return sorted(found, key=lambda node: not self._is_culprit(node))

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        def head(node: ast.AST) -> Iterator[ast.AST]:
            yield node
            for child in ast.iter_child_nodes(node):
                if not isinstance(child, ast.stmt | ast.ExceptHandler):
                    yield from head(child)

        statement = self.source.statement_at(self.line)
        with suppress(RecursionError):
            return list(head(statement)) if statement else []
        return []

    def _is_culprit(self, node: ast.AST) -> bool:
        columns = [getattr(node, name, None) for name in ("col_offset", "end_col_offset")]
        return bool(columns == self._columns)

    def value(self, node: ast.AST) -> Any:
        """UNKNOWN if it would take a call to find out."""
        with suppress(LookupError, TypeError, ArithmeticError, RecursionError):
            match node:
                case ast.Constant(value=value):
                    return value
                case ast.Name(id=name):
                    return self.variables[name]
                case ast.Attribute(value=owner, attr=name):
                    return getattr(self.value(owner), "attributes", {})[name]
                case ast.Subscript(value=owner, slice=index):
                    return self.value(owner)[self.value(index)]
                case ast.Tuple(elts=items):
                    return tuple(map(self.value, items))
                case ast.List(elts=items):
                    return list(map(self.value, items))
                case ast.UnaryOp(op=ast.USub(), operand=number):
                    return -self.value(number)
                case ast.BinOp(left=left, op=kind, right=right):
                    numbers = self.value(left), self.value(right)
                    if all(type(number) in (int, float) for number in numbers):
                        return _OPERATORS[type(kind)](*numbers)
                case ast.Call(func=ast.Name(id="len"), args=[items]):
                    if is_whole(value := self.value(items)):
                        return len(value)
        return UNKNOWN

    def assignments(self, name: str) -> list[ast.Assign]:
        """That can have given the variable its value: the nearest above the line first."""
        scope = ast.walk(self.function) if self.function else []
        found = [node for node in scope if _assigns(node, name) and isinstance(node, ast.Assign)]
        found = found or [
            n for n in self.source.top_level if isinstance(n, ast.Assign) and _assigns(n, name)
        ]
        return sorted(found, key=lambda node: (node.lineno > self.line, -node.lineno))

    def origin(self, node: ast.expr) -> ast.expr:
        """What a variable was assigned; for anything else, the expression itself."""
        assignments = self.assignments(text(node))
        assignments.sort(key=lambda each: node in ast.walk(each))  # `a = a.f()` reads an older `a`
        return assignments[0].value if assignments else node

    def values(self) -> list[str]:
        """Lines such as `node = 4`, for the variables and the positions that the line uses."""
        wanted: list[ast.AST] = [*self.nodes(ast.Name), *self.nodes(ast.Attribute)]
        wanted = sorted(wanted, key=lambda node: getattr(node, "col_offset", 0))
        wanted += [
            node.slice for node in self.nodes(ast.Subscript) if isinstance(node.slice, ast.BinOp)
        ]
        stored = {text(node) for node in wanted if isinstance(getattr(node, "ctx", 0), ast.Store)}
        stored -= {text(node.target) for node in self.nodes(ast.AugAssign)}
        known = {text(node): self.value(node) for node in wanted if text(node) not in stored}
        lines = [
            f"{name} = {shorten(repr(v), 70)}"
            for name, v in known.items()
            if not isinstance(v, Thing)
        ]
        return lines[:_MAX_VALUES]


def text(node: ast.AST) -> str:
    with suppress(RecursionError, ValueError):
        return shorten(ast.unparse(node), 60)
    return "..."


def bound_in(node: ast.AST) -> set[str]:
    return assigned(node) | parameters(node)


def is_whole(value: Any) -> bool:
    """Whether this is a collection of which the snapshot left nothing out."""
    is_collection = isinstance(value, list | tuple | dict | set | range)
    return is_collection and (isinstance(value, range) or not any(map(_is_rest, value)))


def is_function(value: object) -> bool:
    return isinstance(value, Thing) and value.kind == "function"


def _is_rest(value: object) -> bool:
    return isinstance(value, Thing) and value.kind == "rest"


def _assigns(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Assign) and any(text(target) == name for target in node.targets)


Recogniser = Callable[[Scene], str | None]
_TABLE: list[tuple[str, str, Recogniser]] = []


def slip(errors: str, message: str = "") -> Callable[[Recogniser], Recogniser]:
    """Both are patterns: for the whole name of the error, and for a part of its message."""

    def enter(recognise: Recogniser) -> Recogniser:
        _TABLE.append((errors, message, recognise))
        return recognise

    return enter


def name_the_slip(scene: Scene, among: Collection[Recogniser] = ()) -> str:
    for errors, message, recognise in (row for row in _TABLE if not among or row[2] in among):
        is_candidate = re.fullmatch(errors, scene.error) and re.search(message, scene.message)
        if is_candidate and (advice := recognise(scene)):
            return advice
    return ""
