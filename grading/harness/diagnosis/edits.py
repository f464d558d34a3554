"""The small edits that an experiment tries within a statement. To add a kind, add a case below."""

import ast
import builtins
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations
from typing import Any

from ..syntax import variables
from .blocks import Block
from .edit import (
    CALL,
    COMPARISON,
    CONDITION,
    EFFECT,
    NAME,
    NUMBER,
    OPERATOR,
    ORDER,
    RESULT,
    SHARING,
    START,
    VALUE,
    Edit,
    call_of,
    changed,
    expression,
    is_ours,
    located,
    places_in,
)
from .fuel import fuelled

_OPERATORS: list[list[type]] = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.Is, ast.IsNot],
    [ast.In, ast.NotIn],
    [ast.And, ast.Or],
    [ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.Div],
    [ast.BitAnd, ast.BitOr, ast.Sub],
]
_MISTAKEN = [
    *("append extend add", "add update", "remove pop discard", "min max", "any all"),
    *("randint randrange", "keys values items", "upper lower", "pop popleft", "sorted list"),
    *("startswith endswith", "sum len", "int float", "index count", "choices sample"),
]
_JUMPS = (ast.Break, ast.Continue, ast.Pass)
Proposals = Iterator[tuple[str, ast.AST]]


def edits_of(scope: ast.FunctionDef | ast.Module, unit: ast.AST) -> Iterator[Edit]:
    places = list(places_in(scope))
    names = {n.id for *_, n in places if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)} - {"self"}
    given = [
        each.arg for each in ast.walk(scope) if isinstance(each, ast.arg) and each.arg in names
    ]
    own = {n.attr for n in ast.walk(unit) if isinstance(n, ast.Attribute) and _is_self(n.value)}
    start = 0
    read = [n.id for *_, n in places if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    for parent, owner, key, node in places:
        start = node.lineno if isinstance(node, ast.stmt) else start
        if not is_ours(node) and isinstance(node, ast.expr | ast.stmt):
            proposals = [*_in_place(node, sorted(names), sorted(own)), *_off_by_one(node, parent)]
            proposals += [
                *_other_values(node, parent, sorted(names)),
                *_starts(node, parent, given),
            ]
            for kind, new in proposals:
                adds = kind == NUMBER and getattr(new, "left", None) is node
                yield Edit(
                    node.lineno,
                    kind,
                    unit,
                    [(owner, key, located(new, node))],
                    adds,
                    start,
                    kind == NAME and _is_a_likely_name(node, new, read),
                )
    for parent in (scope, *(node for *_, node in places if isinstance(node, ast.stmt))):
        for field in (each for each in ("body", "orelse") if getattr(parent, each, None)):
            moves = Block(parent, field, scope, sorted(names)).moves()
            for node, kind, changes in () if is_ours(parent) else moves:
                yield Edit(getattr(node, "lineno", 0), kind, unit, changes)


def _is_a_likely_name(old: ast.AST, new: ast.AST, read: list[str]) -> bool:
    """An attribute, a function that is often mistaken, or a name that is hardly ever read."""
    if not isinstance(new, ast.Name):
        return True
    is_read = isinstance(new.ctx, ast.Load)
    return hasattr(builtins, new.id) or (
        is_read and read.count(new.id) < 2 <= read.count(getattr(old, "id", ""))
    )


def _in_place(node: ast.AST, names: list[str], attributes: list[str]) -> Proposals:
    """What could stand where the node does."""
    match node:
        case ast.Compare(ops=ops):
            for index, old in enumerate(ops):
                for new in _other_operators(old):
                    yield COMPARISON, changed(node, ops=[*ops[:index], new, *ops[index + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield CONDITION, changed(node, op=_other_operators(op)[0])
            yield from ((CONDITION, value) for value in values)
        case ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=n) if not isinstance(
            row, ast.Constant
        ):
            rows = ast.comprehension(ast.Name("_", ast.Store()), call_of("range", n), [], 0)
            yield SHARING, ast.ListComp(row, [rows])
        case ast.BinOp(left=left, op=op, right=right):
            yield from ((OPERATOR, changed(node, op=new)) for new in _other_operators(op))
            yield ORDER, changed(node, left=right, right=left)
            yield from ((NUMBER, each) for each in (left, right))
        case ast.UnaryOp(op=op, operand=operand):
            yield CONDITION if isinstance(op, ast.Not) else OPERATOR, operand
        case ast.Constant(value=bool(value)):
            yield CONDITION, ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from ((NUMBER, ast.Constant(value + step)) for step in (1, -1))
        case ast.Constant(value=str(text)) if "{" in text and "}" in text:
            with suppress(SyntaxError):
                yield VALUE, expression(f"f{text!r}")
        case ast.Constant(value=" " | "\n" | ","):
            yield VALUE, ast.Constant("")
        case (
            ast.ListComp(generators=[first, second]) | ast.GeneratorExp(generators=[first, second])
        ):
            outer = changed(first, target=second.target, iter=second.iter)
            inner = changed(second, target=first.target, iter=first.iter)
            yield ORDER, changed(node, generators=[outer, inner])
        case ast.Name(id=name, ctx=context):
            others = _mistaken_for(name) or (
                names if name in names or not hasattr(builtins, name) else []
            )
            yield from ((NAME, ast.Name(other, context)) for other in others if other != name)
            if name in attributes:
                yield NAME, ast.Attribute(ast.Name("self", ast.Load()), name, context)
        case ast.Attribute(value=owner, attr=name):
            kind, others = (NAME, attributes) if _is_self(owner) else (CALL, _mistaken_for(name))
            yield from ((kind, changed(node, attr=other)) for other in others if other != name)
        case ast.Subscript(value=ast.Subscript(slice=first) as inner, slice=second):
            yield ORDER, changed(node, value=changed(inner, slice=second), slice=first)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from ((ORDER, changed(node, elts=swapped)) for swapped in _swaps(items))
        case ast.Call():
            yield from _other_calls(node, names)
        case ast.stmt():
            yield from _other_statements(node, names)


def _other_calls(node: ast.Call, names: list[str]) -> Proposals:
    for swapped in _swaps([*node.args, *(each.value for each in node.keywords)]):
        plain, named = swapped[: len(node.args)], swapped[len(node.args) :]
        keywords = [changed(k, value=v) for k, v in zip(node.keywords, named, strict=True)]
        yield ORDER, changed(node, args=plain, keywords=keywords)
    match node:
        case ast.Call(func=ast.Attribute(value=items, attr="append"), args=[item]):
            yield RESULT, ast.BinOp(items, ast.Add(), ast.List([item], ast.Load()))
        case ast.Call(
            func=ast.Name(id="range"), args=[ast.Call(func=ast.Name(id="len"), args=[inner])]
        ):
            yield CALL, inner
    if len(node.args) > 1:
        yield from ((CALL, changed(node, args=rest)) for rest in (node.args[1:], node.args[:-1]))
    if isinstance(node.func, ast.Name) and not hasattr(builtins, node.func.id):
        for name in names:
            yield CALL, changed(node, args=[*node.args, ast.Name(name, ast.Load())])
        for pair in permutations(names, 2) if len(names) < 7 else ():
            yield VALUE, changed(node, args=[*node.args, *map(expression, pair)])
    for index, argument in enumerate(node.args):
        if isinstance(argument, ast.Name):
            copied = [*node.args[:index], _copy(argument), *node.args[index + 1 :]]
            yield SHARING, changed(node, args=copied)


def _other_statements(node: ast.stmt, names: list[str]) -> Proposals:
    match node:
        case ast.Expr(value=ast.Compare(left=target, ops=[ast.Eq()], comparators=[value])):
            yield OPERATOR, ast.Assign([_in(target, ast.Store())], value)
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
            yield RESULT, ast.Return(value)
        case ast.Expr(value=ast.Attribute() as method):
            yield CALL, ast.Expr(ast.Call(method, [], []))
        case ast.Expr(value=value) if not isinstance(value, ast.Constant):
            yield RESULT, ast.Return(value)
            for name in names:
                yield RESULT, ast.Assign([ast.Name(name, ast.Store())], value)
                yield RESULT, ast.AugAssign(ast.Name(name, ast.Store()), ast.Add(), value)
        case ast.Return(value=ast.Call() as value):
            yield EFFECT, ast.Expr(value)
            yield EFFECT, ast.Raise(value, None)
        case ast.Assign(targets=[target], value=value):
            for op in () if isinstance(target, ast.Tuple | ast.List) else (ast.Add(), ast.BitOr()):
                yield OPERATOR, ast.AugAssign(_in(target, ast.Store()), op, value)
            yield ORDER, ast.Assign([_in(value, ast.Store())], _in(target, ast.Load()))
            yield RESULT, ast.Expr(value)
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield SHARING, changed(node, value=_copy(value))
        case ast.AugAssign(target=target, op=op, value=value):
            yield from ((OPERATOR, changed(node, op=new)) for new in _other_operators(op))
            yield OPERATOR, ast.Assign([target], value)
        case ast.If(test=test, body=body, orelse=otherwise):
            yield CONDITION, changed(node, test=ast.UnaryOp(ast.Not(), test))
            yield CONDITION, changed(node, test=ast.Constant(True))
            if not otherwise:
                yield CONDITION, ast.While(fuelled(test), body, [])
        case ast.For(iter=ast.Call(args=[items]) as fuel) if isinstance(
            items, ast.Name | ast.Subscript
        ):
            yield SHARING, changed(node, iter=changed(fuel, args=[_copy(items)]))
    if isinstance(node, (*_JUMPS, ast.Return)):
        yield from (
            (EFFECT, jump()) for jump in (*_JUMPS, ast.Return) if not isinstance(node, jump)
        )


def _off_by_one(node: ast.AST, parent: ast.AST) -> Proposals:
    counts = isinstance(
        parent, ast.Compare | ast.Slice | ast.Return | ast.Assign
    ) or node is getattr(parent, "slice", None)
    if isinstance(parent, ast.Call) and node in parent.args:
        counts = ast.unparse(parent.func).endswith(("range", "randint", "enumerate", "min", "max"))
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    counts = counts and "input" not in variables(node)  # what is typed is never one off
    if counts and is_read and isinstance(node, ast.Name | ast.Attribute | ast.BinOp | ast.Call):
        yield from ((NUMBER, ast.BinOp(node, op, ast.Constant(1))) for op in (ast.Add(), ast.Sub()))


def _starts(node: ast.AST, parent: ast.AST, given: list[str]) -> Proposals:
    """A collection or a counter that begins in another shape."""
    is_value = isinstance(parent, ast.Assign | ast.Return) and node is parent.value
    if is_value and re.fullmatch(
        r"\[.*\]( \* .*)?|\{.*\}|\(\)|(set|list|dict)\(\)|0|''|None", ast.unparse(node)
    ):
        shapes = ["[]", "{}", "set()", "0", "''", "[[]]"]
        for name in given[:3]:
            shapes += [f"[{name}]", f"{{{name}}}", f"[0] * {name}", f"[[] for _ in range({name})]"]
            shapes += [f"list(range({name}))"]
        for code in (each for each in shapes if each != ast.unparse(node)):
            yield VALUE if isinstance(parent, ast.Return) else START, expression(code)


def _other_values(node: ast.AST, parent: ast.AST, names: list[str]) -> Proposals:
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if isinstance(parent, ast.Expr) or node is getattr(parent, "func", None):
        return
    if isinstance(node, ast.Subscript | ast.Call | ast.Constant | ast.BinOp):
        yield from ((VALUE, ast.Name(name, ast.Load())) for name in names)
    if isinstance(node, ast.Name | ast.Subscript) and not isinstance(parent, ast.Attribute):
        yield VALUE, ast.List([node], ast.Load())
        yield VALUE, ast.Subscript(node, ast.Constant(0), ast.Load())
        yield from ((VALUE, call_of(each, node)) for each in ("sorted", "len", "set", "int", "str"))
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant | ast.UnaryOp):
        yield CALL, ast.Call(expression("__import__('random').choice"), [node.value], [])
    if (
        isinstance(node, ast.List | ast.Call)
        and len(inner := getattr(node, "elts", None) or getattr(node, "args", [])) == 1
    ):
        yield VALUE, inner[0]


def _copy(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(value, "copy", ast.Load()), [], [])


def _in(node: ast.expr, context: ast.expr_context) -> Any:
    return changed(node, ctx=context) if hasattr(node, "ctx") else node


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for i, j in combinations(range(len(items)), 2) if len(items) < 6 else ():
        yield [items[j] if n == i else items[i] if n == j else item for n, item in enumerate(items)]


def _other_operators(old: ast.AST) -> list[Any]:
    family = next((each for each in _OPERATORS if type(old) in each), [])
    return [kind() for kind in family if kind not in (type(old), ast.Div)]


def _mistaken_for(name: str) -> list[str]:
    return [other for names in map(str.split, _MISTAKEN) if name in names for other in names]


def _is_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"
