"""What a run of the failing call showed. No guess is made."""

import ast
from collections.abc import Iterator, Mapping
from itertools import groupby

from ..answer import Call
from ..execution.student import Student
from ..language import tr
from ..source.source import Source
from ..syntax import is_inert

_MOST_RANGES = 4


def facts(student: Student, call: Call, suspects: set[str]) -> list[str]:
    source, outcome = student.source, student.alone(call, watch="lines")
    assert source
    ran, function = outcome.last_steps, source.function(student.function)
    found = [] if outcome.error or not function else list(_origin(function, ran, source))
    if not outcome.error and (skipped := _never_ran(source, ran, suspects)):
        found.append(tr("In this call, these lines never ran: {lines}.", lines=skipped))
    return found


def _origin(function: ast.FunctionDef, ran: Mapping[int, int], source: Source) -> Iterator[str]:
    own = [node for node in ast.walk(function) if isinstance(node, ast.stmt) and node.lineno in ran]
    last = max(own[1:] or own, key=lambda node: ran[node.lineno], default=None)
    if not isinstance(last, ast.Return) or not last.value:
        return
    yield tr("The value came back from {place}", place=source.quote(last.lineno))
    name = last.value.id if isinstance(last.value, ast.Name) else ""
    if changes := [node for node in own if _changes(node, name)]:
        line = max(changes, key=lambda node: ran[node.lineno]).lineno
        yield tr(
            "The last line to work on `{name}` was {place}", name=name, place=source.quote(line)
        )


def _changes(node: ast.stmt, name: str) -> bool:
    match node:
        case (
            ast.Assign(targets=[target])
            | ast.AugAssign(target=target)
            | ast.AnnAssign(target=target)
        ):
            text = ast.unparse(target)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            text = ast.unparse(owner)
        case _:
            return False
    return text.partition("[")[0] == name


def _never_ran(source: Source, ran: Mapping[int, int], suspects: set[str]) -> str:
    """In the functions that did."""
    statements = {
        node.lineno: any(line in ran for line in range(node.lineno, (node.end_lineno or 0) + 1))
        for function in source.definitions
        if function.name in suspects
        and any(source.function_at(line) == function.name for line in ran)
        for node in ast.walk(function)
        if isinstance(node, ast.stmt)
        and node is not function
        and source.place(node.lineno)[0] == source.name
        if not is_inert(node)
        if not isinstance(node, ast.Global | ast.Nonlocal | ast.Raise | ast.Pass)
    }
    runs = [[*lines] for did, lines in groupby(sorted(statements), statements.get) if not did]
    return ", ".join(f"{r[0]}-{r[-1]}" if r[1:] else f"{r[0]}" for r in runs[:_MOST_RANGES])
