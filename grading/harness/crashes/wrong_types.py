"""Slips that give a value of the wrong kind: None, a float, a function, the wrong bracket."""

import ast
import re
from collections.abc import Iterator

from ..language import tr
from .scene import UNKNOWN, Scene, is_function, slip, text

IN_PLACE = {"append", "extend", "insert", "remove", "sort", "reverse", "shuffle", "add", "update"}
_COLLECTIONS = (list, tuple, set, dict)


def called_name(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _used(scene: Scene) -> Iterator[ast.expr]:
    """The line's expressions, but for what it assigns to and the functions that it calls."""
    called = [node.func for node in scene.nodes(ast.Call)]
    for node in scene.nodes(ast.expr):
        if node not in called and not isinstance(getattr(node, "ctx", None), ast.Store):
            yield node


@slip("TypeError|AttributeError", "NoneType")
def none_from_somewhere(scene: Scene) -> str | None:
    statement = scene.source.statement_at(scene.line)
    for node in _used(scene):
        is_only_stored = node is getattr(statement, "value", None)
        is_only_stored &= not isinstance(statement, ast.AugAssign)
        is_result = isinstance(node, ast.Call) and not is_only_stored
        if not is_result and (scene.value(node) is not None or isinstance(node, ast.Constant)):
            continue
        origin = scene.origin(node)
        name = called_name(origin)
        if name in IN_PLACE:
            return tr(
                "`{name}` changes the list itself, and returns None ({place}). "
                "Write `{code}` on a line of its own, and then use the list.",
                name=name,
                place=scene.source.where(origin.lineno),
                code=text(origin),
            )
        for function in (d for d in scene.source.definitions if d.name == name):
            returns = [n for n in ast.walk(function) if isinstance(n, ast.Return)]
            if any(n.value is None or text(n.value) == "None" for n in returns):
                return tr(
                    "`{name}` can return None, and did here. Check for None before you use its "
                    "result.",
                    name=name,
                )
            if not isinstance(function.body[-1], ast.Return):
                return tr(
                    "`{name}` came to its end without a `return`, so its result is None.", name=name
                )
        if isinstance(node, ast.Name) and node.id in _parameters(scene):
            return tr(
                "The argument `{name}` is None in this call. Check for that before you use it.",
                name=node.id,
            )
    return None


def _parameters(scene: Scene) -> list[str]:
    return [parameter.arg for parameter in scene.function.args.args] if scene.function else []


@slip("TypeError", "float")
def single_slash(scene: Scene) -> str | None:
    for node in _used(scene):
        origin = scene.origin(node)
        divides = any(isinstance(part, ast.Div) for part in ast.walk(origin))
        if divides and (isinstance(scene.value(node), float) or scene.value(node) is UNKNOWN):
            return tr(
                "`/` always gives a float, such as 2.0 ({place}), "
                "and a whole number is needed here. Divide with `//`.",
                place=scene.source.where(origin.lineno),
            )
    return None


@slip("TypeError", "(function|method|type)'.* not subscriptable|type '.*' is not subscriptable")
def square_brackets_for_a_call(scene: Scene) -> str | None:
    owners = (node.value for node in scene.nodes(ast.Subscript))
    name = next((text(o) for o in owners if not isinstance(scene.value(o), _COLLECTIONS)), "")
    if not name:
        return None
    return tr("`{name}` is a function. Call it with round brackets: `{name}(...)`.", name=name)


@slip("TypeError", "not callable")
def round_brackets_for_a_position(scene: Scene) -> str | None:
    for call in scene.nodes(ast.Call):
        name, value = text(call.func), scene.value(call.func)
        if isinstance(value, _COLLECTIONS):
            return tr(
                "`{name}` is no function. To pick an item, use square brackets: `{name}[...]`.",
                name=name,
            )
        if isinstance(value, int | float):
            return tr(
                "`{name}` is a number, and cannot be called. Is a `*` missing before the bracket?",
                name=name,
            )
        if getattr(value, "kind", "") == "module":
            return tr(
                "`{name}` is a module. Call one of its functions, as in `{name}.something(...)`.",
                name=name,
            )
    return None


@slip("TypeError", "function|method")
def function_not_called(scene: Scene) -> str | None:
    if not re.search("('|not )(builtin_function_or_method|function|method)('|$)", scene.message):
        return None
    for node in _used(scene):
        if is_function(scene.value(node)):
            origin = scene.origin(node)
            name = text(origin)
            if origin is not node:
                return tr(
                    "`{name}` is not called in {place}, so `{variable}` is the function itself. "
                    "Add the brackets: `{name}()`.",
                    name=name,
                    place=scene.source.where(origin.lineno),
                    variable=text(node),
                )
            return tr(
                "`{name}` is the function itself. To get its result, call it: `{name}(...)`.",
                name=name,
            )
    return tr(
        "A function is used here without being called. Are the brackets `(...)` missing after it?"
    )


@slip("TypeError", "takes exactly one argument")
def two_values_for_one(scene: Scene) -> str | None:
    for call in scene.nodes(ast.Call):
        if called_name(call) in ("append", "add", "remove") and len(call.args) > 1:
            pair = ", ".join(map(text, call.args))
            return tr(
                "`{method}` takes one value. For a pair, you need a second pair of brackets: "
                "`{function}(({pair}))`.",
                method=called_name(call),
                function=text(call.func),
                pair=pair,
            )
    return None


@slip(
    "TypeError",
    r"missing \d+ required|positional arguments? but|unexpected keyword|multiple values",
)
def wrong_arguments(scene: Scene) -> str | None:
    name = re.split(r"\(", scene.message)[0].rpartition(".")[2]
    for function in scene.source.definitions:
        if function.name == name and isinstance(function, ast.FunctionDef):
            parameters = [parameter.arg for parameter in function.args.args]
            if (
                isinstance(scene.source.parent_of(function), ast.ClassDef)
                and "self" not in parameters
            ):
                return tr(
                    "A method needs `self` as its first parameter: `def {name}(self, ...)`.",
                    name=name,
                )
            wanted = ", ".join(parameter for parameter in parameters if parameter != "self")
            return tr(
                "The call must fit the `def` line, which asks for `{name}({wanted})`.",
                name=name,
                wanted=wanted,
            )
    return None


@slip("TypeError", "indices must be integers")
def not_a_position(scene: Scene) -> str | None:
    for node in scene.nodes(ast.Subscript):
        owner, index = text(node.value), scene.value(node.slice)
        if isinstance(node.slice, ast.Tuple):
            positions = "".join(f"[{text(part)}]" for part in node.slice.elts)
            return tr(
                "Each position needs square brackets of its own: `{owner}{positions}`.",
                owner=owner,
                positions=positions,
            )
        if index is not UNKNOWN and not isinstance(index, int):
            return tr(
                "A position must be one whole number, but `{position}` is {value}. "
                "Remember that `for item in items` gives the items themselves, "
                "not their positions.",
                position=text(node.slice),
                value=repr(index)[:40],
            )
    return None


@slip("TypeError", "cannot be interpreted as an integer")
def range_of_a_list(scene: Scene) -> str | None:
    for call in (call for call in scene.nodes(ast.Call) if called_name(call) == "range"):
        for name in (text(a) for a in call.args if isinstance(scene.value(a), _COLLECTIONS)):
            return tr(
                "`range` needs a number. Write `range(len({name}))`, "
                "or go through `{name}` itself.",
                name=name,
            )
    return None


@slip("TypeError", "cannot unpack non-iterable int")
@slip("ValueError", "values to unpack")
def wrong_number_of_names(scene: Scene) -> str | None:
    return tr(
        "The names on the left must be as many as the values that they get. "
        "Compare them with the value shown above: is it really made of that many parts?"
    )


@slip(
    "TypeError",
    "'int' (object )?is not (iterable|subscriptable|a container)|type 'int' has no len|'int' "
    "object does not support item",
)
def number_for_a_list(scene: Scene) -> str | None:
    loops: list[ast.For | ast.comprehension] = [
        *scene.nodes(ast.For),
        *scene.nodes(ast.comprehension),
    ]
    for loop in loops:
        if isinstance(scene.value(loop.iter), int) or called_name(loop.iter) == "len":
            return tr(
                "A loop cannot go through a number. Write `range({items})`.", items=text(loop.iter)
            )
    owners = [node.value for node in scene.nodes(ast.Subscript)]
    owners += [
        a
        for call in scene.nodes(ast.Call)
        if called_name(call) in ("len", "list", "set", "sum")
        for a in call.args
    ]
    owners += [part for node in scene.nodes(ast.Compare) for part in node.comparators]
    for name in (text(node) for node in owners if isinstance(scene.value(node), int)):
        return tr(
            "`{name}` is a single number, but it is used like a list. "
            "Look at where it gets its value.",
            name=name,
        )
    return None


@slip("TypeError", r"concatenate list|for \+=?: 'int' and 'list'")
def list_plus_number(scene: Scene) -> str | None:
    return tr(
        "A list and a number cannot be added. Put the number in brackets, as in `items + [1]`, "
        "or use `len(items)`."
    )


@slip("TypeError", "not supported between instances of|unsupported operand|can only concatenate")
def two_kinds(scene: Scene) -> str | None:
    if "NoneType" in scene.message:
        return None
    if re.search("'(list|set|tuple)'", scene.message) and "'int'" in scene.message:
        return tr(
            "One side is a whole collection, and the other a number. "
            "Did you mean its `len(...)`, or one of its items?"
        )
    if "str" in scene.message:
        return tr(
            "One side is text, and the other is not. `int(text)` and `str(number)` convert "
            "between them."
        )
    return None


@slip("TypeError", "'(tuple|range|str)' object does not support item")
def unchangeable(scene: Scene) -> str | None:
    return tr(
        "A tuple, a range and a text cannot be changed. Make a list of it first, with `list(...)`."
    )


@slip("TypeError", "'(set|dict_keys|dict_values)' object is not subscriptable|must be a sequence")
def no_positions(scene: Scene) -> str | None:
    return tr(
        "A set has no order, so it has no positions. Make a list of it first, with `list(...)`."
    )


@slip("TypeError", "unhashable")
def list_in_a_set(scene: Scene) -> str | None:
    return tr(
        "A list cannot be in a set, or be the key of a dictionary. Use a tuple, such as `(a, b)`."
    )
