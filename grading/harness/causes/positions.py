"""Slips with positions and items that are not there."""

import ast

from .kinds import called_name
from .scene import UNKNOWN, Scene, is_whole, text
from .slips import slip


@slip("IndexError", "pop index out of range")
def pop_for_remove(scene: Scene) -> str | None:
    for call in scene.nodes(ast.Call):
        match call:
            case ast.Call(ast.Attribute(owner, "pop"), [position]):
                items, name, item = scene.value(owner), text(owner), text(position)
                if isinstance(items, list) and scene.value(position) in items:
                    return (
                        f"`pop` takes a position, but `{item}` is an item of the list. "
                        f"To take out an item, write `{name}.remove({item})`."
                    )
                return f"`pop` takes a position, and `{name}` has no position `{item}`."
    return None


@slip("IndexError", "index out of range")
def beyond_the_end(scene: Scene) -> str | None:
    for node in scene.nodes(ast.Subscript):
        items, index, name = scene.value(node.value), scene.value(node.slice), text(node.value)
        if not (is_whole(items) and isinstance(items, list | tuple)):
            continue
        if not items:
            return (
                f"`{name}` is still empty, so it has no positions at all. "
                "A list grows only with `append`, so fill it first."
            )
        if type(index) is int and not -len(items) <= index < len(items):
            fact = (
                f"`{name}` has the positions 0 to {len(items) - 1}, "
                f"but `{text(node.slice)}` is {index}."
            )
            return f"{fact}\n{_why(scene, name, node.slice, index == len(items))}".rstrip()
        if called_name(node.slice) == "randint":
            return (
                "`random.randint(low, high)` can give `high` too. "
                "The last position is the length minus 1."
            )
    return None


def _why(scene: Scene, name: str, index: ast.expr, is_one_too_far: bool) -> str:
    if called_name(scene.origin(index)) == "randint":
        return (
            "`random.randint(low, high)` can give `high` too. "
            "The last position is the length minus 1."
        )
    for loop in scene.source.loops_at(scene.line):
        calls = (node for node in ast.walk(loop) if isinstance(node, ast.Call))
        if any(text(call.func) in (f"{name}.pop", f"{name}.remove") for call in calls):
            return (
                f"The loop takes items out of `{name}`, so the list is shorter than when the loop "
                "began."
            )
    made = scene.assignments(name)
    if made and made[0].lineno < scene.line:
        return (
            "Is the position too large, or the list too short? "
            f"It was made in {scene.source.where(made[0].lineno)}."
        )
    return "That is one too far, since counting starts at 0." if is_one_too_far else ""


@slip("IndexError", "empty")
@slip("KeyError", "empty")
@slip("ValueError", "empty")
def nothing_to_take(scene: Scene) -> str | None:
    return (
        "There is nothing left to pick from here. Check first whether the list is empty, "
        "and decide what happens then."
    )


@slip("KeyError")
def missing_key(scene: Scene) -> str | None:
    for node in scene.nodes(ast.Subscript):
        table, key = scene.value(node.value), scene.value(node.slice)
        if isinstance(table, dict) and key is not UNKNOWN:
            return (
                f"The dictionary `{text(node.value)}` has no key {scene.message:.40} yet. "
                "Give that key a first value before you use it."
            )
    return None


@slip("ValueError", "not in list")
def missing_item(scene: Scene) -> str | None:
    for call in scene.nodes(ast.Call):
        if (
            isinstance(call.func, ast.Attribute)
            and call.func.attr in ("remove", "index")
            and call.args
        ):
            items, item = scene.value(call.func.value), scene.value(call.args[0])
            if isinstance(items, list) and isinstance(item, tuple) and item[::-1] in items:
                return (
                    f"The list has {item[::-1]}, but not {item}. To Python, "
                    "the order in a pair matters."
                )
            return (
                f"`{text(call.func.value)}` does not hold `{text(call.args[0])}`. "
                f"`{call.func.attr}` looks for a value, "
                "not for a position. Was it removed before, or is it in another list?"
            )
    return None


@slip("ValueError", "Sample larger")
def sample_too_large(scene: Scene) -> str | None:
    return (
        "`random.sample(items, k)` cannot pick more items than there are. "
        "Compare k with the length."
    )


@slip("RuntimeError", "changed size|mutated during")
def changed_while_looping(scene: Scene) -> str | None:
    return (
        "The loop changes what it is going through. Go through a copy: `for item in list(items)`."
    )
