"""What reading the code finds: lines that cannot do what they were meant to.

A finding is shown if no edit mends a step that uses its function. Only one that `surprises`
is shown for code that passes.
"""

import ast
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeGuard

from ..answer import Mistake
from ..crashes.explaining import wrapped
from ..crashes.scene import text
from ..crashes.wrong_types import IN_PLACE, called_name
from ..execution.student import Student
from ..language import tr
from ..source.source import Source

_MAX_NOTES = 2


@dataclass(frozen=True)
class Finding:
    line: int
    advice: str
    surprises: bool = False


Look = Callable[[ast.AST, Source], Iterator[Finding]]

_NEW_VALUE = {"sorted", "reversed", "sample", "choice", "copy", "upper", "lower", "strip", "union"}


def findings(source: Source, within: Container[str] | None = None) -> list[Finding]:
    """Reading takes time, so `within` can name the only functions that matter."""
    functions = [node for node in source.definitions if isinstance(node, ast.FunctionDef)]
    found = []
    for function in (each for each in functions if within is None or each.name in within):
        for node in ast.walk(function):
            found += [each for look in _LOOKS for each in look(node, source)]
    return list(dict.fromkeys([*found, *_seeds_left_in(source)]))


def surprising_findings(source: Source) -> list[Finding]:
    return [finding for finding in findings(source) if finding.surprises]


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


def _own_seed(node: ast.AST, source: Source) -> Iterator[Finding]:
    if _is_seeding(node) and isinstance(node.args[0], ast.Constant):
        yield Finding(
            node.lineno, tr("Do not call random.seed yourself: it makes the choices repeat.")
        )


def _is_seeding(node: ast.AST) -> TypeGuard[ast.Call]:
    is_call = isinstance(node, ast.Call) and node.args and text(node.func)
    return is_call in ("random.seed", "seed")


def _seeds_left_in(source: Source) -> Iterator[Finding]:
    for statement in source.top_level:
        for node in () if statement in source.definitions else ast.walk(statement):
            if _is_seeding(node):
                yield Finding(
                    node.lineno,
                    tr(
                        "With this line, your program makes the same choices each time that you "
                        "run it. That is good for finding a fault. Delete it afterwards."
                    ),
                    True,
                )


_LOOKS: list[Look] = [_no_effect, _bad_assignment, _own_seed]


def surprises(student: Student, mistakes: Iterable[Mistake]) -> list[str]:
    """Those that no failure has shown."""
    source, shown = student.source, "".join(map(str, mistakes))
    if source is None or student.unusable:
        return []
    quoted = ((source.quote(each.line), each.advice) for each in surprising_findings(source))
    new = [pair for pair in quoted if pair[0].partition("\n")[2].strip() not in shown]
    return [f"{quote}\n{wrapped(advice)}" for quote, advice in new[:_MAX_NOTES]]
