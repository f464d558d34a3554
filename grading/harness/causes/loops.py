"""Slips that keep a loop or a recursion from ending."""

import ast
import re

from ..language import tr
from .kinds import IN_PLACE, called_name
from .scene import Scene, bound_in, text
from .slips import slip

_HARMLESS = {"len", "print", "range", "sorted", "set", "list", "choice", "sum", "min", "max"}


@slip("timeout|MemoryError")
def endless_while(scene: Scene) -> str | None:
    loop = scene.source.statement_at(scene.line)
    if not isinstance(loop, ast.While):
        return None
    body = [node for statement in loop.body for node in ast.walk(statement)]
    if any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in body):
        return None
    functions = {called_name(node) for node in ast.walk(loop.test)} - {""}
    names = list(dict.fromkeys(n.id for n in ast.walk(loop.test) if isinstance(n, ast.Name)))
    names = [name for name in names if name not in functions]
    if not names and functions:
        return None
    if not names:
        return tr("This loop has no `break` and no `return`, so nothing can end it.")
    if functions <= _HARMLESS and not any(_may_change(node, names) for node in body):
        return tr(
            "Nothing inside this loop changes `{condition}`, so it stays true for ever. "
            "Is the line that should change it missing, or not indented into the loop?",
            condition=text(loop.test),
        )
    if any(isinstance(node, ast.Continue) for node in body) and _may_change(loop.body[-1], names):
        return tr(
            "`continue` skips `{code}`, so the loop tries the same thing again and again.",
            code=text(loop.body[-1]),
        )
    return _never_closer(loop, body, scene)


def _never_closer(loop: ast.While, body: list[ast.AST], scene: Scene) -> str | None:
    """For a loop that works through a list, and may add to it on the way."""
    called = {text(node.func) for node in body if isinstance(node, ast.Call)}
    if any(isinstance(node, ast.Delete) for node in body):
        return None
    if walk := re.fullmatch(r"(\w+) (?:<|<=|!=) len\((\w+)\)", text(loop.test)):
        position, items = walk.groups()
        steps = [n for n in body if isinstance(n, ast.Assign | ast.AugAssign)]
        steps = [step for step in steps if position in bound_in(step)]
        if not _only_grows(items, called, loop) or f"{items}[{position}]" not in map(text, body):
            return None
        if not steps:
            return tr(
                "Nothing inside this loop changes `{position}`, "
                "so it looks at the same item for ever. Is `{position} += 1` missing, "
                "or not indented into the loop?",
                position=position,
            )
        if len(steps) == 1 and steps[0] not in loop.body:
            return tr(
                "`{position}` changes only in {place}, which does not run in every round. "
                "Should that line be indented less?",
                position=position,
                place=scene.source.where(steps[0].lineno),
            )
    work = re.fullmatch(r"(?:len\()?(\w+)\)?(?: > 0| != 0| != \[\])?", text(loop.test))
    if work and f"{work[1]}.append" in called and _only_grows(work[1], called, loop):
        return tr(
            "The loop runs until `{items}` is empty, but never takes anything out of it. "
            "Take each item with `{items}.pop()`.",
            items=work[1],
        )
    return None


def _only_grows(items: str, called: set[str], loop: ast.While) -> bool:
    methods = {name.partition(".")[2] for name in called if name.startswith(f"{items}.")}
    return methods <= {"append", "extend"} and items not in bound_in(loop)


def _may_change(node: ast.AST, names: list[str]) -> bool:
    if isinstance(node, ast.AugAssign):
        node = node.target
    touched = [node] if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) else []
    if isinstance(node, ast.Call) and called_name(node) not in _HARMLESS:
        touched = [node.func] if called_name(node) in IN_PLACE else [node.func, *node.args]
    return any(getattr(part, "id", "") in names for each in touched for part in ast.walk(each))


@slip("timeout|MemoryError")
def growing_under_the_loop(scene: Scene) -> str | None:
    for loop in (loop for loop in scene.source.loops_at(scene.line) if isinstance(loop, ast.For)):
        calls = (node for node in ast.walk(loop) if isinstance(node, ast.Call))
        if any(text(call.func) == f"{text(loop.iter)}.append" for call in calls):
            return tr(
                "The loop adds to `{items}` while it goes through it, "
                "so it never comes to the end.",
                items=text(loop.iter),
            )
    return None


@slip("RecursionError")
def no_progress(scene: Scene) -> str | None:
    function = scene.function
    calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)] if function else []
    for call in calls:
        if function is None or called_name(call) != function.name:
            continue
        parameters = [each.arg for each in function.args.args if each.arg != "self"]
        given = dict(zip(parameters, map(text, call.args), strict=False))
        given |= {keyword.arg or "": text(keyword.value) for keyword in call.keywords}
        stored = set().union(*map(bound_in, function.body))
        if all(given.get(name, name) == name for name in parameters) and stored.isdisjoint(
            parameters
        ):
            return tr(
                "`{call}` passes on the same values that this call got, "
                "so it comes no closer to an end.",
                call=text(call),
            )
        if left_out := [name for name in parameters if name not in given]:
            return tr(
                "`{call}` leaves out `{parameter}`, so the next call gets its default value. "
                "What should it get?",
                call=text(call),
                parameter=left_out[0],
            )
        compared = {
            text(part)
            for n in ast.walk(function)
            if isinstance(n, ast.Compare)
            for part in (n.left, *n.comparators)
        }
        for name in parameters[len(parameters) - len(function.args.defaults) :]:
            if (
                given[name] == name
                and name in compared
                and not isinstance(scene.variables.get(name), list | set)
            ):
                return tr(
                    "`{call}` passes on `{name}` unchanged. What should `{name}` be in the next "
                    "call?",
                    call=text(call),
                    name=name,
                )
        if not any(
            isinstance(node, ast.If | ast.IfExp | ast.comprehension) for node in ast.walk(function)
        ):
            return tr(
                "`{function}` has no `if` that ever keeps it from calling itself again.",
                function=function.name,
            )
    return None
