"""The small edits that an experiment tries, one at a time. To add a kind, add a case below."""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations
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
LIKELY, NUMEROUS, RARE = range(3)  # the order of trying, since time may run out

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
_LOOPS = (ast.For, ast.While)
Change = tuple[Any, Any, Any]  # a node and a field, or a list and a position; and the new value
Proposals = Iterator[tuple[str, ast.AST]]


@dataclass(eq=False)
class Edit:
    line: int
    kind: str  # the sentence for the student
    unit: ast.AST  # what has to be compiled anew
    changes: list[Change]
    adds_one: bool = False  # or takes one away, which can make up for a slip in another line

    @property
    def rank(self) -> int:
        if self.kind in (VALUE, BESIDES):
            return RARE
        return NUMEROUS if self.kind in (NAME, RESULT) else LIKELY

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


def edits_of(scope: ast.FunctionDef | ast.Module, unit: ast.AST) -> Iterator[Edit]:
    places = list(_places(scope))
    names = {n.id for *_, n in places if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)} - {"self"}
    own = {n.attr for n in ast.walk(unit) if isinstance(n, ast.Attribute) and _is_self(n.value)}
    for parent, owner, key, node in places:
        if not getattr(node, "is_ours", False) and isinstance(node, ast.expr | ast.stmt):
            proposals = [*_in_place(node, sorted(names), sorted(own)), *_off_by_one(node, parent)]
            proposals += _other_values(node, parent, sorted(names))
            for kind, new in proposals:
                adds = kind == NUMBER and getattr(new, "left", None) is node
                yield Edit(node.lineno, kind, unit, [(owner, key, _located(new, node))], adds)
    for parent in (scope, *(node for *_, node in places if isinstance(node, ast.stmt))):
        for field in (each for each in ("body", "orelse") if getattr(parent, each, None)):
            for node, kind, changes in _in_block(parent, field, sorted(names)):
                yield Edit(node.lineno, kind, unit, changes)


def _places(parent: ast.AST) -> Iterator[tuple[ast.AST, Any, Any, ast.AST]]:
    """Each node with what holds it. Annotations and messages change nothing."""
    for field, value in ast.iter_fields(parent):
        held: list[Change] = (
            [(value, *e) for e in enumerate(value)] if isinstance(value, list) else []
        )
        for owner, key, node in held or [(parent, field, value)]:
            is_inert = field in ("annotation", "returns", "exc", "decorator_list")
            is_apart = isinstance(parent, ast.Module) and isinstance(
                node, ast.FunctionDef | ast.ClassDef
            )
            if isinstance(node, ast.AST) and not (is_inert or is_apart):
                yield parent, owner, key, node
                yield from _places(node)


def _in_place(node: ast.AST, names: list[str], attributes: list[str]) -> Proposals:
    """What could stand where the node does."""
    match node:
        case ast.Compare(ops=ops):
            for index, old in enumerate(ops):
                for new in _other_operators(old):
                    yield COMPARISON, _with(node, ops=[*ops[:index], new, *ops[index + 1 :]])
        case ast.BoolOp(op=op, values=values):
            yield CONDITION, _with(node, op=_other_operators(op)[0])
            yield from ((CONDITION, value) for value in values)
        case ast.BinOp(left=ast.List(elts=[row]), op=ast.Mult(), right=n) if not isinstance(
            row, ast.Constant
        ):
            rows = ast.comprehension(ast.Name("_", ast.Store()), _call("range", n), [], 0)
            yield SHARING, ast.ListComp(row, [rows])
        case ast.BinOp(left=left, op=op, right=right):
            yield from ((OPERATOR, _with(node, op=new)) for new in _other_operators(op))
            yield ORDER, _with(node, left=right, right=left)
            yield from ((NUMBER, each) for each in (left, right))
        case ast.UnaryOp(op=op, operand=operand):
            yield CONDITION if isinstance(op, ast.Not) else OPERATOR, operand
        case ast.Constant(value=bool(value)):
            yield CONDITION, ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from ((NUMBER, ast.Constant(value + step)) for step in (1, -1))
        case ast.Name(id=name, ctx=context):
            others = _mistaken_for(name) or (
                names if name in names or not hasattr(builtins, name) else []
            )
            yield from ((NAME, ast.Name(other, context)) for other in others if other != name)
            if name in attributes:
                yield NAME, ast.Attribute(ast.Name("self", ast.Load()), name, context)
        case ast.Attribute(value=owner, attr=name):
            kind, others = (NAME, attributes) if _is_self(owner) else (CALL, _mistaken_for(name))
            yield from ((kind, _with(node, attr=other)) for other in others if other != name)
        case ast.Subscript(value=ast.Subscript(slice=first) as inner, slice=second):
            yield ORDER, _with(node, value=_with(inner, slice=second), slice=first)
        case ast.Tuple(elts=items) | ast.List(elts=items):
            yield from ((ORDER, _with(node, elts=swapped)) for swapped in _swaps(items))
        case ast.Call():
            yield from _other_calls(node, names)
        case ast.stmt():
            yield from _other_statements(node, names)


def _other_calls(node: ast.Call, names: list[str]) -> Proposals:
    for swapped in _swaps([*node.args, *(each.value for each in node.keywords)]):
        plain, named = swapped[: len(node.args)], swapped[len(node.args) :]
        keywords = [_with(k, value=v) for k, v in zip(node.keywords, named, strict=True)]
        yield ORDER, _with(node, args=plain, keywords=keywords)
    match node:
        case ast.Call(func=ast.Attribute(value=items, attr="append"), args=[item]):
            yield RESULT, ast.BinOp(items, ast.Add(), ast.List([item], ast.Load()))
        case ast.Call(
            func=ast.Name(id="range"), args=[ast.Call(func=ast.Name(id="len"), args=[inner])]
        ):
            yield CALL, inner
    if len(node.args) > 1:
        yield from ((CALL, _with(node, args=rest)) for rest in (node.args[1:], node.args[:-1]))
    if isinstance(node.func, ast.Name) and not hasattr(builtins, node.func.id):
        for name in names:
            yield CALL, _with(node, args=[*node.args, ast.Name(name, ast.Load())])
    for index, argument in enumerate(node.args):
        if isinstance(argument, ast.Name):
            copied = [*node.args[:index], _copy(argument), *node.args[index + 1 :]]
            yield SHARING, _with(node, args=copied)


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
        case ast.Assign(targets=[target], value=value):
            for op in () if isinstance(target, ast.Tuple | ast.List) else (ast.Add(), ast.BitOr()):
                yield OPERATOR, ast.AugAssign(_in(target, ast.Store()), op, value)
            yield ORDER, ast.Assign([_in(value, ast.Store())], _in(target, ast.Load()))
            yield RESULT, ast.Expr(value)
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield SHARING, _with(node, value=_copy(value))
        case ast.AugAssign(target=target, op=op, value=value):
            yield from ((OPERATOR, _with(node, op=new)) for new in _other_operators(op))
            yield OPERATOR, ast.Assign([target], value)
        case ast.If(test=test, body=body, orelse=otherwise):
            yield CONDITION, _with(node, test=ast.UnaryOp(ast.Not(), test))
            yield CONDITION, _with(node, test=ast.Constant(True))
            if not otherwise:
                yield CONDITION, ast.While(fuelled(test), body, [])
        case ast.For(iter=ast.Call(args=[items]) as fuel) if isinstance(
            items, ast.Name | ast.Subscript
        ):
            yield SHARING, _with(node, iter=_with(fuel, args=[_copy(items)]))
    if isinstance(node, (*_JUMPS, ast.Return)):
        yield from ((EFFECT, jump()) for jump in _JUMPS if not isinstance(node, jump))


def _off_by_one(node: ast.AST, parent: ast.AST) -> Proposals:
    counts = isinstance(
        parent, ast.Compare | ast.Slice | ast.Return | ast.Assign
    ) or node is getattr(parent, "slice", None)
    if isinstance(parent, ast.Call) and node in parent.args:
        counts = ast.unparse(parent.func).endswith(("range", "randint", "enumerate"))
    is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
    if counts and is_read and isinstance(node, ast.Name | ast.Attribute | ast.BinOp | ast.Call):
        yield from ((NUMBER, ast.BinOp(node, op, ast.Constant(1))) for op in (ast.Add(), ast.Sub()))


def _other_values(node: ast.AST, parent: ast.AST, names: list[str]) -> Proposals:
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if isinstance(parent, ast.Expr) or node is getattr(parent, "func", None):
        return
    if isinstance(node, ast.Subscript | ast.Call | ast.Constant | ast.BinOp):
        yield from ((VALUE, ast.Name(name, ast.Load())) for name in names)
    if isinstance(node, ast.Name | ast.Subscript) and not isinstance(parent, ast.Attribute):
        yield VALUE, ast.List([node], ast.Load())
        yield from ((VALUE, _call(each, node)) for each in ("sorted", "len", "set", "int", "str"))
    if (
        isinstance(node, ast.List | ast.Call)
        and len(inner := getattr(node, "elts", None) or getattr(node, "args", [])) == 1
    ):
        yield VALUE, inner[0]


def _in_block(
    parent: Any, field: str, names: list[str]
) -> Iterator[tuple[ast.stmt, str, list[Change]]]:
    """Statements that move, go, or are missing."""
    block: list[ast.stmt] = getattr(parent, field)
    for index, node in enumerate(block):
        before, after = block[:index], block[index + 1 :]

        def becomes(
            *middle: ast.stmt, before: Any = before, after: Any = after, node: Any = node
        ) -> list[Change]:
            return [(parent, field, [*before, *(_located(each, node) for each in middle), *after])]

        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
            yield node, EFFECT, becomes(ast.Pass())
            yield from ((node, EFFECT, becomes(node, twin)) for twin in _mirrored(node))
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            for name in names if len(call.args) == 1 else ():
                again = ast.Expr(_with(call, args=[ast.Name(name, ast.Load())]))
                yield node, BESIDES, becomes(node, again)
        if after and not isinstance(node, ast.FunctionDef):
            yield after[0], PLACE, [(parent, field, [*before, after[0], node, *after[1:]])]
        inner = "orelse" if getattr(node, "orelse", None) else "body"
        if after and isinstance(node, (*_LOOPS, ast.If)):
            moved = (node, inner, [*getattr(node, inner), after[0]])
            yield after[0], PLACE, [moved, (parent, field, [*before, node, *after[1:]])]
        if isinstance(node, (*_LOOPS, ast.If)):
            *rest, last = getattr(node, inner)
            yield (
                last,
                PLACE,
                [(node, inner, rest or [_located(ast.Pass(), last)]), *becomes(node, last)],
            )
        if isinstance(node, ast.If) and node.orelse:
            yield node.orelse[0], PLACE, [(node, "orelse", []), *becomes(node, *node.orelse)]
        if isinstance(node, _LOOPS):
            for start in (
                each for each in node.body[:3] if isinstance(each, ast.Assign) and node.body[1:]
            ):
                rest = [each for each in node.body if each is not start]
                yield start, PLACE, [(node, "body", rest), *becomes(start, node)]
            for start in (each for each in before[-4:] if isinstance(each, ast.Assign)):
                yield start, PLACE, [(node, "body", [start, *node.body])]
    last = block[-1]
    if isinstance(parent, ast.FunctionDef) and not isinstance(last, ast.Return):
        for value in [
            *(ast.Name(name, ast.Load()) for name in names),
            *map(ast.Constant, (True, False)),
        ]:
            yield parent, RETURN, [(parent, field, [*block, _located(ast.Return(value), last)])]
    if isinstance(parent, ast.While) and field == "body":
        for name in dict.fromkeys(n.id for n in ast.walk(parent.test) if isinstance(n, ast.Name)):
            for op in (ast.Add(), ast.Sub()) if name in names else ():
                step = ast.AugAssign(ast.Name(name, ast.Store()), op, ast.Constant(1))
                yield parent, ENDING, [(parent, field, [*block, _located(step, last)])]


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


def with_fuel(tree: ast.AST) -> None:
    """Every loop ends when the worker's fuel is used up, whatever it catches."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While):
            node.test = _located(fuelled(node.test), node.test)
        elif isinstance(node, ast.For):
            node.iter = _located(_ours(_call("__some__", node.iter)), node.iter)


def fuelled(test: ast.expr) -> ast.expr:
    return _ours(ast.BoolOp(ast.And(), [_ours(_call("__more__")), test]))


def _ours(node: ast.expr) -> ast.expr:
    vars(node)["is_ours"] = True
    return node


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(_ours(ast.Name(function, ast.Load())), list(arguments), [])


def _copy(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(value, "copy", ast.Load()), [], [])


def _with(node: Any, **fields: Any) -> Any:
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def _in(node: ast.expr, context: ast.expr_context) -> Any:
    return _with(node, ctx=context) if hasattr(node, "ctx") else node


def _located(new: Any, old: ast.AST) -> Any:
    if not hasattr(new, "lineno"):
        for child in ast.iter_child_nodes(ast.copy_location(new, old)):
            if isinstance(child, ast.expr | ast.stmt | ast.comprehension | ast.keyword):
                _located(child, old)
    return new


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
