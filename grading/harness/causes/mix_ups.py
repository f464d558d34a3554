"""Findings where one name, method or argument stands in the place of another."""

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise

from ..code.source import Source
from ..language import tr
from .finding import Finding
from .kinds import arguments_of, called_name
from .scene import text


def _swapped_arguments(node: ast.AST, source: Source) -> Iterator[Finding]:
    if not isinstance(node, ast.Call) or not (called := source.function(called_name(node))):
        return
    caller = source.definition_at(node.lineno) or node
    calls = [part for part in ast.walk(caller) if called_name(part) == called.name]
    if caller is called or len(calls) > 1:  # these often swap on purpose
        return
    given = {name: text(a).removeprefix("self.") for name, a in arguments_of(node, called).items()}
    for first, second in combinations(given, 2):
        if (given[first], given[second]) == (second, first):
            yield Finding(
                node.lineno,
                tr(
                    "`{function}` takes `{first}` before `{second}`, "
                    "but this call gives them the other way round.",
                    function=called.name,
                    first=first,
                    second=second,
                ),
            )


def _same_on_both_sides(node: ast.AST, source: Source) -> Iterator[Finding]:
    match node:
        case (
            ast.Compare(left=left, comparators=[right])
            | ast.BoolOp(values=[left, right])
            | ast.Assign(targets=[ast.Subscript() as left], value=right)
        ) if _are_alike(left, right):
            yield Finding(
                node.lineno,
                tr(
                    "`{code}` stands on both sides here. Should one of them use another name?",
                    code=text(left),
                ),
            )


def _compared_with_its_twin(node: ast.AST, source: Source) -> Iterator[Finding]:
    """Two variables get the same item, and the next line compares them."""
    body = getattr(node, "body", None)
    for start in range(len(body)) if isinstance(body, list) else ():
        match body and body[start : start + 3]:
            case [
                ast.Assign([first], ast.Subscript() as item),
                ast.Assign([second], other),
                ast.If(ast.Compare(left, _, [right])),
            ] if _are_alike(item, other) and {text(left), text(right)} == {
                text(first),
                text(second),
            }:
                yield Finding(
                    other.lineno,
                    tr(
                        "`{first}` and `{second}` both get `{item}`, so they are always equal. "
                        "Should one of them get another item?",
                        first=text(first),
                        second=text(second),
                        item=text(item),
                    ),
                )


def _same_line_twice(node: ast.AST, source: Source) -> Iterator[Finding]:
    for block in (getattr(node, name, None) for name in ("body", "orelse")):
        for pair in pairwise(block) if isinstance(block, list) else ():
            match pair:
                case ast.Expr(ast.Call(args=[item]) as first), ast.Expr(second) if (
                    called_name(first) in ("append", "add", "remove")
                    and not isinstance(item, ast.Constant)
                    and _are_alike(first, second)
                ):
                    yield Finding(
                        second.lineno,
                        tr(
                            "This line does just the same as the one before it. "
                            "Should it use another name?"
                        ),
                    )


def _are_alike(first: ast.AST, second: ast.AST) -> bool:
    """Two calls that pick or take an item may be written alike, and still differ."""
    varying = {"pop", "popleft", "next", "input", "choice", "randint", "randrange", "random"}
    may_differ = not varying.isdisjoint(map(called_name, ast.walk(first)))
    return ast.unparse(first) == ast.unparse(second) and not may_differ


def _method_not_called(node: ast.AST, source: Source) -> Iterator[Finding]:
    match node:
        case ast.Assign([target], ast.Attribute(attr="pop" | "popleft" | "copy") as method):
            parts = ast.walk(source.definition_at(node.lineno) or node)
            if text(target) not in map(called_name, parts):
                yield Finding(
                    node.lineno,
                    tr(
                        "This line calls nothing. The brackets are missing: `{name}()`.",
                        name=text(method),
                    ),
                )


def _pop_for_remove(node: ast.AST, source: Source) -> Iterator[Finding]:
    match node:
        case ast.Call(ast.Attribute(items, "pop"), [ast.Name(id=item)]) if (
            function := source.definition_at(node.lineno)
        ):
            loops = (n for n in ast.walk(function) if isinstance(n, ast.For | ast.comprehension))
            root = text(items).partition("[")[0]
            is_list = any(
                each.arg == root and each.annotation and text(each.annotation).startswith("list")
                for each in function.args.args
            )  # a dictionary does pop by its key
            if is_list and any(
                (text(n.target), text(n.iter)) == (item, text(items)) for n in loops
            ):
                yield Finding(
                    node.lineno,
                    tr(
                        "`pop` takes a position, but `{item}` is an item of the list. "
                        "To take out an item, write `{items}.remove({item})`.",
                        item=item,
                        items=text(items),
                    ),
                )


MIX_UP_LOOKS = [
    _swapped_arguments,
    _same_on_both_sides,
    _compared_with_its_twin,
    _same_line_twice,
    _method_not_called,
    _pop_for_remove,
]
