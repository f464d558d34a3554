"""What reading the code finds: lines that cannot do what they were meant to.

A finding is shown beside the failure of a step that uses its function. Only one that `surprises`
is shown for code that passes.
"""

import ast
import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ..code.source import Source
from ..language import tr
from .finding import Finding
from .kinds import IN_PLACE, called_name
from .loop_findings import LOOP_LOOKS
from .mix_ups import MIX_UP_LOOKS
from .scene import bound_in, text

Look = Callable[[ast.AST, Source], Iterator[Finding]]

_NEW_VALUE = {
    "sorted",
    "reversed",
    "sample",
    "choice",
    "copy",
    "upper",
    "lower",
    "strip",
    "replace",
    "union",
}


def findings(source: Source, within: Container[str] | None = None) -> list[Finding]:
    """Reading takes time, so `within` can name the only functions that matter."""
    return list(dict.fromkeys([*_by_our_looks(source, _LOOKS, within), *_from_pyflakes(source)]))


def surprising_findings(source: Source) -> list[Finding]:
    found = _by_our_looks(source, _SURPRISING_LOOKS, None)
    return [finding for finding in dict.fromkeys(found) if finding.surprises]


def _by_our_looks(
    source: Source, looks: list[Look], within: Container[str] | None
) -> list[Finding]:
    functions = [node for node in source.definitions if isinstance(node, ast.FunctionDef)]
    found = []
    with suppress(RecursionError):
        for function in (each for each in functions if within is None or each.name in within):
            found += [
                each for node in ast.walk(function) for look in looks for each in look(node, source)
            ]
        found += _seeds_left_in(source)
    return found


def _no_effect(node: ast.AST, source: Source) -> Iterator[Finding]:
    if not isinstance(node, ast.Expr):
        return
    value, line = node.value, node.lineno
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield Finding(
            line,
            tr("This line only compares, and changes nothing. To store a value, use a single `=`."),
            True,
        )
    elif isinstance(value, ast.Attribute) or (
        isinstance(value, ast.Name) and source.function(value.id)
    ):
        yield Finding(
            line,
            tr("This line calls nothing. The brackets are missing: `{name}()`.", name=text(value)),
            True,
        )
    elif (
        isinstance(value, ast.BinOp | ast.Compare | ast.Name | ast.Subscript)
        or called_name(value) in _NEW_VALUE
    ):
        yield Finding(
            line,
            tr(
                "This line works out a value and throws it away. Store it with `=` or `+=`, "
                "or return it."
            ),
            True,
        )
    elif re.match(r"(random\.)?shuffle\((list\(|sorted\(|\w+\.copy\(|\w+\[:\])", text(value)):
        yield Finding(
            line,
            tr(
                "This shuffles a copy and throws it away. Store the copy in a variable, "
                "and shuffle that."
            ),
        )
    elif (function := source.function(called_name(value))) and _returns_a_value(function):
        is_recursion = source.definition_at(line) is function
        if is_recursion or not any(called_name(part) in IN_PLACE for part in ast.walk(function)):
            yield Finding(
                line,
                tr(
                    "The result of `{function}` is thrown away here. Store it, add it up, "
                    "or return it.",
                    function=function.name,
                ),
            )


def _returns_a_value(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))


def _bad_assignment(node: ast.AST, source: Source) -> Iterator[Finding]:
    if not isinstance(node, ast.Assign | ast.Return) or node.value is None:
        return
    name = called_name(node.value)
    if name in IN_PLACE and isinstance(getattr(node.value, "func", None), ast.Attribute):
        yield Finding(
            node.lineno,
            tr(
                "`{name}` changes the list itself, and returns None. "
                "Write `{code}` on a line of its own.",
                name=name,
                code=text(node.value),
            ),
        )
    elif isinstance(node.value, ast.UnaryOp) and isinstance(node.value.op, ast.UAdd):
        yield Finding(node.lineno, tr("`=+` only stores the value. To add it, write `+=`."), True)


def _shared_list(node: ast.AST, source: Source) -> Iterator[Finding]:
    match node:
        case ast.Assign(targets=[ast.Name(id=first), ast.Name(id=second)], value=ast.List()):
            yield Finding(
                node.lineno,
                tr(
                    "`{first}` and `{second}` are two names for one list, "
                    "so a change to one shows in both. Give each a line and a list of its own.",
                    first=first,
                    second=second,
                ),
            )
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        for side in (side for side in (node.left, node.right) if isinstance(side, ast.List)):
            parts = (part for item in side.elts for part in ast.walk(item))
            if any(
                isinstance(part, ast.List | ast.Dict) or called_name(part) in ("set", "list")
                for part in parts
            ):
                yield Finding(
                    node.lineno,
                    tr(
                        "`*` repeats the very same inner list, so a change to one shows in all. "
                        "Make a new one each time: `[[] for _ in range(n)]`."
                    ),
                )


def _always_true(node: ast.AST, source: Source) -> Iterator[Finding]:
    if isinstance(node, ast.BoolOp) and isinstance(node.values[0], ast.Compare):
        if (
            isinstance(node.op, ast.Or)
            and isinstance(node.values[1], ast.Constant)
            and node.values[1].value
        ):
            yield Finding(
                node.lineno,
                tr(
                    "This is always true. Each side of `or` needs a whole comparison, "
                    "as in `x == 1 or x == 2`."
                ),
            )
    elif isinstance(node, ast.If | ast.While):
        own = bound_in(source.definition_at(node.lineno) or node)
        for part in [
            node.test,
            *getattr(node.test, "values", []),
            getattr(node.test, "operand", None),
        ]:
            if isinstance(part, ast.Name) and source.function(part.id) and part.id not in own:
                yield Finding(
                    node.lineno,
                    tr(
                        "`{name}` is the function itself. To get its result, call it: "
                        "`{name}(...)`.",
                        name=part.id,
                    ),
                )


def _never_reached(node: ast.AST, source: Source) -> Iterator[Finding]:
    for block in (getattr(node, name, None) for name in ("body", "orelse")):
        for end, after in zip(block, block[1:], strict=False) if isinstance(block, list) else ():
            if isinstance(end, ast.Return | ast.Break | ast.Continue) and not isinstance(
                after, ast.Raise
            ):
                yield Finding(
                    after.lineno,
                    tr("This line never runs, because the line before it always leaves first."),
                )


def _seeds_left_in(source: Source) -> Iterator[Finding]:
    for statement in source.top_level:
        for node in () if statement in source.definitions else ast.walk(statement):
            if (
                isinstance(node, ast.Call)
                and text(node.func) in ("random.seed", "seed")
                and node.args
            ):
                yield Finding(
                    node.lineno,
                    tr(
                        "With this line, your program makes the same choices each time that you "
                        "run it. That is good for finding a fault. Delete it afterwards."
                    ),
                    True,
                )


@lru_cache(maxsize=4)  # each cause of failure asks, and pyflakes reads the whole file
def _from_pyflakes(source: Source) -> list[Finding]:
    try:
        from pyflakes.checker import Checker
    except ImportError:  # in a checkout whose requirements were installed before it needed pyflakes
        return []
    found = []
    with suppress(RecursionError):
        for message in (each for tree in source.fresh_trees() for each in Checker(tree).messages):
            kind, line = type(message).__name__, message.lineno
            if advice := _in_our_words(kind, message.message_args, line, source):
                found.append(Finding(line, advice))
    return found


def _in_our_words(kind: str, details: Any, line: int, source: Source) -> str:
    match kind:
        case "RedefinedWhileUnused" if source.function(details[0]):
            return tr(
                "`{name}` is defined twice, and Python uses the last. "
                "Delete the one that you do not want.",
                name=details[0],
            )
        case "IsLiteral":
            return tr(
                "`is` asks whether two things are the very same object. To compare values, "
                "use `==`."
            )
        case "UnusedVariable" if function := source.definition_at(line):
            name, parts = details[0], list(ast.walk(function))
            if any(
                isinstance(n, ast.Attribute) and n.attr == name
                for d in source.definitions
                for n in ast.walk(d)
            ):
                return tr(
                    "This makes a new variable that nothing uses. To store it in the object, "
                    "write `self.{name}`.",
                    name=name,
                )
            used = {n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
            if close := get_close_matches(name, used, 1, 0.75):
                return tr(
                    "This makes a new variable `{name}` that nothing uses. Did you mean `{close}`?",
                    name=name,
                    close=close[0],
                )
    return ""


# The others find nothing that `surprises`.
_SURPRISING_LOOKS: list[Look] = [_no_effect, _bad_assignment]
_LOOKS: list[Look] = [
    *_SURPRISING_LOOKS,
    _shared_list,
    *LOOP_LOOKS,
    _always_true,
    _never_reached,
    *MIX_UP_LOOKS,
]
