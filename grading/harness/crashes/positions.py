"""Slips with positions and items that are not there."""

import ast

from ..language import tr
from .scene import UNKNOWN, Scene, is_whole, slip, text


@slip("IndexError", "index out of range")
def beyond_the_end(scene: Scene) -> str | None:
    for node in scene.nodes(ast.Subscript):
        items, index, name = scene.value(node.value), scene.value(node.slice), text(node.value)
        if not (is_whole(items) and isinstance(items, list | tuple)):
            continue
        if not items and scene.function and name in (a.arg for a in scene.function.args.args):
            return tr("`{name}` is empty in this call, so it has no positions at all.", name=name)
        if not items:
            return tr(
                "`{name}` is still empty, so it has no positions at all. "
                "A list grows only with `append`, so fill it first.",
                name=name,
            )
        if type(index) is int and not -len(items) <= index < len(items):
            return tr(
                "`{name}` has the positions 0 to {last}, but `{position}` is {value}.",
                name=name,
                last=len(items) - 1,
                position=text(node.slice),
                value=index,
            )
    return None


@slip("IndexError", "empty")
@slip("KeyError", "empty")
@slip("ValueError", "empty")
def nothing_to_take(scene: Scene) -> str | None:
    return tr(
        "There is nothing left to pick from here. Check first whether the list is empty, "
        "and decide what happens then."
    )


@slip("KeyError")
def missing_key(scene: Scene) -> str | None:
    for node in scene.nodes(ast.Subscript):
        table, key = scene.value(node.value), scene.value(node.slice)
        if isinstance(table, dict) and key is not UNKNOWN:
            return tr(
                "The dictionary `{code}` has no key {key} yet. "
                "Give that key a first value before you use it.",
                code=text(node.value),
                key=scene.message[:40],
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
                return tr(
                    "The list has {swapped}, but not {item}. To Python, "
                    "the order in a pair matters.",
                    swapped=item[::-1],
                    item=item,
                )
            return tr(
                "`{items}` does not hold `{item}`. `{method}` looks for a value, "
                "not for a position. Was it removed before, or is it in another list?",
                items=text(call.func.value),
                item=text(call.args[0]),
                method=call.func.attr,
            )
    return None


@slip("ValueError", "Sample larger")
def sample_too_large(scene: Scene) -> str | None:
    return tr(
        "`random.sample(items, k)` cannot pick more items than there are. "
        "Compare k with the length."
    )


@slip("RuntimeError", "changed size|mutated during")
def changed_while_looping(scene: Scene) -> str | None:
    return tr(
        "The loop changes what it is going through. Go through a copy: `for item in list(items)`."
    )
