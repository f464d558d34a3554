"""Findings about loops: what stands inside them, and what stands outside."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from ..code.source import Source
from ..language import tr
from .finding import Finding
from .kinds import called_name
from .scene import bound_in, read_in, text


def _inside(loop: ast.For | ast.While) -> list[ast.AST]:
    return [part for statement in loop.body for part in ast.walk(statement)]


def _runs_to_its_end(loop: ast.For) -> bool:
    return not any(isinstance(part, ast.Break) for part in _inside(loop))


def _bound_outside(loop: ast.For | ast.While, source: Source) -> set[str]:
    """Parameters and assigned variables, but not those that other loops count with."""
    function, inside = source.definition_at(loop.lineno) or loop, set(ast.walk(loop))
    binders = (n for n in ast.walk(function) if isinstance(n, ast.arg | ast.Assign | ast.AnnAssign))
    return {name for node in binders if node not in inside for name in bound_in(node)}


def _loop_slips(node: ast.AST, source: Source) -> Iterator[Finding]:
    if not isinstance(node, ast.For | ast.While):
        return
    last, inside = node.body[-1], _inside(node)
    goes_on = any(isinstance(part, ast.Continue) for part in inside)
    match last:
        case ast.If(body=[*_, ast.Return() | ast.Break()], orelse=[ast.Return() as early]):
            if not goes_on:
                yield Finding(
                    early.lineno,
                    tr(
                        "Both the `if` and its `else` leave the loop, "
                        "so it ends in its first round. Should this line come after the loop, "
                        "without the `else`?"
                    ),
                )
    if isinstance(last, ast.Return | ast.Break) and not goes_on:
        yield Finding(
            last.lineno,
            tr(
                "This line is inside the loop, so the loop ends in its first round. "
                "Should it be indented less?"
            ),
        )
    for statement in node.body:
        if _starts_afresh(statement, node, source):
            yield Finding(
                statement.lineno,
                tr(
                    "This line is inside the loop, so each round forgets what the rounds before "
                    "have collected. Should it stand before the loop?"
                ),
            )
    if isinstance(node, ast.For):
        yield from _for_slips(node, inside)


def _for_slips(loop: ast.For, inside: list[ast.AST]) -> Iterator[Finding]:
    items, item = text(loop.iter), text(loop.target)
    ends = any(isinstance(part, ast.Break | ast.Return) for part in inside)
    for part in inside:
        if (
            isinstance(part, ast.Call)
            and text(part.func) in (f"{items}.remove", f"{items}.pop")
            and not ends
        ):
            yield Finding(
                part.lineno,
                tr(
                    "The loop takes items out of `{items}` while it goes through it, "
                    "so it skips some. Go through a copy: `list({items})`.",
                    items=items,
                ),
            )
        if isinstance(part, ast.Assign) and text(part.targets[0]) == item:
            uses = (
                n
                for n in inside
                if isinstance(n, ast.Name) and n.id == item and n.lineno > part.lineno
            )
            if not any(uses) and not any(isinstance(other, ast.While) for other in inside):
                yield Finding(
                    part.lineno,
                    tr(
                        "This changes only the variable `{item}`, not the list. "
                        "To change the list, assign to a position: `items[i] = ...`.",
                        item=item,
                    ),
                )
        if isinstance(part, ast.For) and text(part.target) == item != "_":
            yield Finding(
                part.lineno,
                tr(
                    "This loop overwrites `{item}`, which the loop around it uses too. "
                    "Give it another name.",
                    item=item,
                ),
            )


def _starts_afresh(statement: ast.stmt, loop: ast.For | ast.While, source: Source) -> bool:
    """Such as `total = 0` in a loop that adds to it, when only the code after the loop uses it."""
    if not isinstance(statement, ast.Assign) or text(statement.value) not in (
        "[]",
        "0",
        "1",
        "set()",
    ):
        return False
    name, function = text(statement.targets[0]), source.definition_at(statement.lineno)
    returned = (n for n in ast.walk(function or loop) if isinstance(n, ast.Return) and n.value)
    return any(
        n.lineno > (loop.end_lineno or 0) and n.value and text(n.value) == name for n in returned
    )


def _moving_target(node: ast.AST, source: Source) -> Iterator[Finding]:
    """Such as `if items[i] == items[k]: items[i] = new`, which changes `items[k]` on the way."""
    match node:
        case ast.For(
            body=[
                ast.If(
                    test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]) as test,
                    body=[ast.Assign(targets=[ast.Subscript(value=items)], value=new)],
                )
            ]
        ):
            for side in (side for side in (left, right) if isinstance(side, ast.Subscript)):
                is_fixed = read_in(side).isdisjoint(bound_in(node))
                if is_fixed and text(side.value) == text(items) and text(side) != text(new):
                    yield Finding(
                        test.lineno,
                        tr(
                            "The loop overwrites `{item}` on its way, "
                            "and from then on compares with the new value. "
                            "Store `{item}` in a variable before the loop, and compare with that.",
                            item=text(side),
                        ),
                    )


def _fallen_out(node: ast.AST, source: Source) -> Iterator[Finding]:
    """The line after a loop works with what only that loop sets."""
    for block in (getattr(node, name, None) for name in ("body", "orelse")):
        for loop, after in pairwise(block) if isinstance(block, list) else ():
            if not (isinstance(loop, ast.For) and _runs_to_its_end(loop) and _collects(after)):
                continue
            each_round = [loop.target, *(s for s in loop.body if isinstance(s, ast.Assign))]
            names = set().union(*map(bound_in, each_round)) & read_in(after)
            for name in sorted(names - bound_in(after) - _bound_outside(loop, source))[:1]:
                yield Finding(
                    after.lineno,
                    tr(
                        "This line comes after the loop, so it sees only the last `{name}`. "
                        "Should it be indented into the loop?",
                        name=name,
                    ),
                )


def _collects(statement: ast.stmt) -> bool:
    return any(
        called_name(part) in ("append", "add", "extend")
        or (isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Store))
        or isinstance(part, ast.AugAssign)
        for part in ast.walk(statement)
    )


def _search_goes_on(node: ast.AST, source: Source) -> Iterator[Finding]:
    """A loop notes that it has found something, and the code after it uses the loop's variable."""
    match node:
        case ast.For(body=[*_, ast.If(body=[ast.Assign(value=ast.Constant(True)) as found])]) if (
            _runs_to_its_end(node)
        ):
            function, end = source.definition_at(node.lineno) or node, node.end_lineno or 0
            later = [n for n in ast.walk(function) if isinstance(n, ast.stmt) and n.lineno > end]
            names = bound_in(node.target).difference(*map(bound_in, later))
            for name in sorted(names & set().union(*map(read_in, later)))[:1]:
                yield Finding(
                    found.lineno,
                    tr(
                        "The loop goes on after this line, so afterwards `{name}` is the last "
                        "one, and not the one that was found. Is a `break` missing?",
                        name=name,
                    ),
                )


def _left_over_variable(node: ast.AST, source: Source) -> Iterator[Finding]:
    """A loop uses the variable of an earlier loop, which has ended."""
    if not isinstance(node, ast.For) or not (function := source.definition_at(node.lineno)):
        return
    live = _bound_outside(node, source) | bound_in(node)
    live.update(*(bound_in(getattr(n, "target", n)) for n in source.loops_at(node.lineno)))
    loops = (n for n in ast.walk(function) if isinstance(n, ast.For))
    ended = [n for n in loops if (n.end_lineno or 0) < node.lineno]
    stale = {name for loop in ended for name in bound_in(loop.target)} - live
    stale -= {name for n in ended if not _runs_to_its_end(n) for name in bound_in(n.target)}
    for part in _inside(node):
        if isinstance(part, ast.Name) and part.id in stale:
            yield Finding(
                part.lineno,
                tr(
                    "`{name}` is left over from an earlier loop, "
                    "and does not change in this one. Did you mean `{other}`?",
                    name=part.id,
                    other=text(node.target),
                ),
            )


def _overwritten_result(node: ast.AST, source: Source) -> Iterator[Finding]:
    """Such as `total = walk(child)` in a loop, where `+=` was meant."""
    if not isinstance(node, ast.For) or not _runs_to_its_end(node):
        return
    function = source.function_at(node.lineno)
    for part in _inside(node):
        match part:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if (
                function in map(called_name, ast.walk(value))
                and name not in read_in(node)
                and name in _bound_outside(node, source)
            ):
                yield Finding(
                    part.lineno,
                    tr(
                        "Each round replaces `{name}`, so only the last result is left. "
                        "To add to it, write `+=`.",
                        name=name,
                    ),
                )


def _one_list_for_all_rounds(node: ast.AST, source: Source) -> Iterator[Finding]:
    if not isinstance(node, ast.For) or not (function := source.definition_at(node.lineno)):
        return
    made = (n for n in ast.walk(function) if isinstance(n, ast.Assign) and text(n.value) == "[]")
    loops = [*source.loops_at(node.lineno), node]
    lists = {text(n.targets[0]) for n in made}.difference(*map(bound_in, loops))
    for statement in node.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(attr="append"), [ast.Name(id=name)])) if (
                name in lists
            ):
                yield Finding(
                    statement.lineno,
                    tr(
                        "Each round appends the very same list `{name}`, "
                        "so a change to one shows in all. Make a new list inside the loop.",
                        name=name,
                    ),
                )


LOOP_LOOKS = [
    _loop_slips,
    _left_over_variable,
    _moving_target,
    _fallen_out,
    _search_goes_on,
    _overwritten_result,
    _one_list_for_all_rounds,
]
