"""The edits in which statements move, go, or have been missing."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from itertools import combinations
from typing import Any

from ..syntax import assigned, is_inert, variables
from .edit import (
    BESIDES,
    EFFECT,
    ENDING,
    LOOPS,
    OVERWRITTEN,
    PLACE,
    RETURN,
    Change,
    changed,
    is_ours,
    located,
    places_in,
    statement,
)

Moves = Iterator[tuple[ast.AST, str, list[Change]]]  # each with the node whose line is named
_LOOPS = (ast.For, ast.While)
_NESTING = (*_LOOPS, ast.If)


class Block:
    def __init__(self, parent: Any, field: str, scope: ast.AST, names: list[str]) -> None:
        self._parent, self._field, self._names = parent, field, names
        self._block: list[ast.stmt] = getattr(parent, field)
        self._starts = [n for n in ast.walk(scope) if isinstance(n, ast.Assign) and _is_a_start(n)]

    def moves(self) -> Moves:
        for index, node in enumerate(self._block):
            if not is_ours(node):
                self._node, self._before, self._after = (
                    node,
                    self._block[:index],
                    self._block[index + 1 :],
                )
                yield from (*self._changed(), *self._moved(), *self._added(), *self._saved())
        yield from self._at_the_end()

    def _becomes(self, *middle: ast.stmt, skipped: int = 0) -> list[Change]:
        new = [
            *self._before,
            *(located(each, self._node) for each in middle),
            *self._after[skipped:],
        ]
        return [(self._parent, self._field, new)]

    def _changed(self) -> Moves:
        node = self._node
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and not is_inert(node):
            yield node, EFFECT, self._becomes(ast.Pass())
            yield from ((node, EFFECT, self._becomes(node, twin)) for twin in _mirrored(node))
        for inner in node.body if isinstance(node, ast.For) else ():
            if isinstance(node, ast.For) and isinstance(inner, ast.For):
                pairs = (node, inner), (inner, node)
                yield (
                    node,
                    LOOPS,
                    [(a, f, getattr(b, f)) for a, b in pairs for f in ("target", "iter")],
                )

    def _moved(self) -> Moves:
        node, after = self._node, self._after
        if after and not (
            isinstance(node, ast.FunctionDef) or is_inert(node) or is_inert(after[0])
        ):
            yield after[0], PLACE, self._becomes(after[0], node, skipped=1)
        if not isinstance(node, _NESTING):
            return
        field = "orelse" if node.orelse else "body"
        inner = getattr(node, field)
        for count in range(1, min(len(after), 3) + 1):
            moved = node, field, [*inner, *after[:count]]
            yield after[0], PLACE, [moved, *self._becomes(node, skipped=count)]
        for start in range(max(len(inner) - 3, 0), len(inner)):
            rest = node, field, inner[:start] or [located(ast.Pass(), node)]
            yield inner[start], PLACE, [rest, *self._becomes(node, *inner[start:])]
        if after and isinstance(deep := inner[-1], _NESTING):
            yield (
                after[0],
                PLACE,
                [(deep, "body", [*deep.body, after[0]]), *self._becomes(node, skipped=1)],
            )
        if isinstance(node, ast.If) and node.orelse:
            yield node.orelse[0], PLACE, [(node, "orelse", []), *self._becomes(node, *node.orelse)]
        for start_ in node.body[:3] if isinstance(node, _LOOPS) and node.body[1:] else ():
            rest = node, "body", [each for each in node.body if each is not start_]
            yield start_, PLACE, [rest, *self._becomes(start_, node)]
        for earlier in self._before[-4:] if isinstance(node, _LOOPS) else ():
            if isinstance(earlier, ast.Assign) or (
                isinstance(earlier, ast.Expr) and not is_inert(earlier)
            ):
                yield earlier, PLACE, [(node, "body", [earlier, *node.body])]

    def _added(self) -> Moves:
        node = self._node
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            for name in self._names if len(call.args) == 1 else ():
                again = ast.Expr(changed(call, args=[ast.Name(name, ast.Load())]))
                yield node, BESIDES, self._becomes(node, again)
        if isinstance(node, _LOOPS):
            used = variables(node)
            for start in (s for s in self._starts if s not in self._before and _target(s) in used):
                yield node, BESIDES, self._becomes(start, node)
            for name in sorted(used.intersection(self._names)):
                yield (
                    node,
                    BESIDES,
                    self._becomes(statement(f"__import__('random').shuffle({name})"), node),
                )

    def _saved(self) -> Moves:
        """An item is read once before the loop that overwrites it."""
        loop = self._node
        places = list(places_in(loop)) if isinstance(loop, ast.For) else []
        items = [place for place in places if isinstance(place[-1], ast.Subscript)]
        written = {ast.unparse(n.value) for *_, n in items if isinstance(n.ctx, ast.Store)}
        for _, owner, key, item in items:
            is_steady = isinstance(item.ctx, ast.Load) and not variables(item) & assigned(loop)
            if is_steady and ast.unparse(item.value) in written:
                saving = self._becomes(statement(f"saved_ = {ast.unparse(item)}"), loop)
                saved = located(ast.Name("saved_", ast.Load()), item)
                yield item, OVERWRITTEN, [*saving, (owner, key, saved)]

    def _at_the_end(self) -> Moves:
        parent, last, names = self._parent, self._block[-1], self._names

        def then(code: str) -> list[Change]:
            return [(parent, self._field, [*self._block, located(statement(code), last)])]

        if isinstance(last, ast.Return | ast.Raise | ast.Break | ast.Continue):
            return
        if isinstance(parent, ast.FunctionDef):
            yield from ((parent, RETURN, then(f"return {each}")) for each in [*names, True, False])
        if not isinstance(parent, _NESTING):
            return
        tested = ast.walk(parent.test) if isinstance(parent, ast.While) else ()
        for name in dict.fromkeys(
            n.id for n in tested if isinstance(n, ast.Name) and n.id in names
        ):
            yield from ((parent, ENDING, then(f"{name} {sign}= 1")) for sign in "+-")
        near = sorted(variables(parent).intersection(names))
        missing = ["break", "continue"] if isinstance(parent, ast.If) else []
        for start in self._starts:
            name, text = _target(start), ast.unparse(start.value)
            method = "add" if text.startswith(("set", "{")) else "append"
            if isinstance(start.value, ast.Constant):
                missing += [
                    f"{name} += 1",
                    f"{name} = not {text}",
                    *(f"{name} = {n}" for n in near),
                ]
            else:
                missing += [f"{name}.{method}({each})" for each in near]
        yield from ((last, BESIDES, then(code)) for code in dict.fromkeys(missing))


def _target(start: ast.Assign) -> str:
    return ast.unparse(start.targets[0])


def _is_a_start(node: ast.Assign) -> bool:
    """Of a counter, a flag or a collection."""
    is_empty = ast.unparse(node.value) in ("set()", "list()")
    is_plain = isinstance(node.value, ast.Constant | ast.List | ast.Set) or is_empty
    return is_plain and isinstance(node.targets[0], ast.Name)


def _mirrored(node: ast.stmt) -> Iterator[ast.stmt]:
    """The same for the other direction, as an edge needs it."""
    names = list(dict.fromkeys(n.id for n in ast.walk(node) if isinstance(n, ast.Name)))
    for one, other in (
        combinations(names, 2) if isinstance(node, ast.Expr) and len(names) < 5 else ()
    ):
        twin, swap = deepcopy(node), {one: other, other: one}
        for name in (each for each in ast.walk(twin) if isinstance(each, ast.Name)):
            name.id = swap.get(name.id, name.id)
        yield twin
