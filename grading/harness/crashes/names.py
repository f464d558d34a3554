"""Slips with names: unknown, hidden, misspelt, or defined in the wrong place."""

import ast
import builtins
import collections
import math
import random
import sys
from collections.abc import Iterable
from difflib import get_close_matches

from ..language import tr
from ..source.source import Source
from ..worker.wire import Thing
from .scene import Scene, bound_in, is_function, slip, text

_CONSTANTS = {"true": "True", "false": "False", "none": "None", "null": "None", "nil": "None"}
_MODULES = {"random": random, "math": math, "collections": collections}
_METHODS = {  # that beginners expect, by the type that lacks them
    "list": {"add": "append", "push": "append", "delete": "remove", "find": "index"},
    "set": {"append": "add", "push": "add", "extend": "update", "delete": "remove"},
}


def misplaced(name: str, source: Source, wanted_in_class: bool) -> str:
    """Why a test cannot find a function that the file seems to have."""
    for node in source.definitions:
        if node.name != name:
            continue
        place, parent = source.where(node.lineno), source.parent_of(node)
        if isinstance(parent, ast.FunctionDef):
            return tr(
                "`{name}` is defined inside the function `{owner}` ({place}), "
                "so nothing else can see it. Indent its `def` and its body less.",
                name=name,
                owner=parent.name,
                place=place,
            )
        if parent is None and wanted_in_class:
            return tr(
                "`{name}` stands outside the class ({place}), so it is no method. "
                "Indent its `def` and its body by four spaces, inside the class.",
                name=name,
                place=place,
            )
        if parent is not None and not wanted_in_class:
            return tr(
                "`{name}` is defined inside the class `{owner}` ({place}). Move it out, "
                "so that its `def` begins at the start of the line.",
                name=name,
                owner=parent.name,
                place=place,
            )
    return _misspelt(name, (node.name for node in source.definitions))


@slip("AttributeError|NameError")
def imported_from(scene: Scene) -> str | None:
    owners = {text(node.value) for node in scene.nodes(ast.Attribute)}
    for statement in scene.source.top_level:
        if isinstance(statement, ast.ImportFrom) and statement.module in owners:
            name = statement.module
            if getattr(scene.variables.get(name), "kind", "") != "module":
                return tr(
                    "After `{code}`, the name `{name}` is not the module. "
                    "Replace that line by `import {name}`.",
                    code=text(statement),
                    name=name,
                )
    return None


@slip("UnboundLocalError|TypeError|AttributeError")
def hidden_name(scene: Scene) -> str | None:
    called = [node.func for node in scene.nodes(ast.Call)]
    used = [node.value if isinstance(node, ast.Attribute) else node for node in called]
    for node in (node for node in used if isinstance(node, ast.Name)):
        name, value = node.id, scene.value(node)
        is_module = name in scene.source.imports
        is_taken = hasattr(builtins, name) or any(d.name == name for d in scene.source.definitions)
        if scene.error == "UnboundLocalError":
            is_hidden = name == scene.name and (is_module or (is_taken and node in called))
        else:
            is_hidden = not isinstance(value, Thing) and (
                is_module or (is_taken and node in called)
            )
        if is_hidden:
            return tr(
                "Your variable `{name}` ({place}) hides the module or function of the same name. "
                "Give the variable another name.",
                name=name,
                place=_since(scene, name),
            )
    return None


def _since(scene: Scene, name: str) -> str:
    lines = [node.lineno for node in scene.assignments(name)]
    return scene.source.where(min(lines, default=getattr(scene.function, "lineno", scene.line)))


@slip("NameError")
def missing_self(scene: Scene) -> str | None:
    own = getattr(scene.variables.get("self"), "attributes", {})
    owner = scene.source.parent_of(scene.function) if scene.function else None
    methods = [getattr(node, "name", "") for node in getattr(owner, "body", [])]
    if scene.name in own or (isinstance(owner, ast.ClassDef) and scene.name in methods):
        return tr("`{name}` belongs to the object, so write `self.{name}`.", name=scene.name)
    if scene.name == "self":
        return tr(
            "`self` exists only in a method that has it as its first parameter. "
            "Use this function's own parameters."
        )
    return None


@slip("NameError")
def missing_import(scene: Scene) -> str | None:
    name = scene.name
    if any(text(node.value) == name for node in scene.nodes(ast.Attribute)):
        is_module = name in sys.stdlib_module_names and not _misspelt(name, scene.variables)
        return tr("Write `import {name}` at the top of the file.", name=name) if is_module else None
    is_called = _is_called(name, scene)
    for module in (module for module, names in _MODULES.items() if hasattr(names, name)):
        if is_called and not any(node.name == name for node in scene.source.definitions):
            return tr(
                "`{name}` is in the module `{module}`. Write `{module}.{name}`, "
                "after `import {module}`.",
                name=name,
                module=module,
            )
    return None


@slip("NameError")
def unknown_name(scene: Scene) -> str | None:
    name, source = scene.name, scene.source
    if name in _CONSTANTS:
        return tr("In Python, this is written `{constant}`.", constant=_CONSTANTS[name])
    for node in source.definitions:
        if node.name == name and source.parent_of(node) is None:
            return tr(
                "This line runs before `{name}` is defined ({place}). Move it below.",
                name=name,
                place=source.where(node.lineno),
            )
        if node.name == name:
            return misplaced(name, source, wanted_in_class=False)
    if any(
        _binds(statement, name) for statement in source.top_level if isinstance(statement, ast.If)
    ):
        return tr(
            "`{name}` gets its value only in the code at the end of the file, "
            "which the tests do not run. Pass it to the function as an argument.",
            name=name,
        )
    own = [*scene.variables, *(bound_in(scene.function) if scene.function else [])]
    known = [*own, *source.imports, *(node.name for node in source.definitions)]
    owners = [
        n.name for n in source.definitions if isinstance(n, ast.FunctionDef) and _binds(n, name)
    ]
    pythons = dir(builtins) if _is_called(name, scene) else []
    for names in (scene.variables, known, pythons):  # one with a value first
        if advice := _misspelt(name, names):
            return advice
    if owners:
        return tr(
            "`{name}` is a variable of `{function}`, and exists only there. "
            "Pass it as an argument, or work it out here.",
            name=name,
            function=owners[0],
        )
    return None


@slip("UnboundLocalError")
def no_value_yet(scene: Scene) -> str | None:
    name = scene.name
    if any(_binds(node, name) for node in scene.source.top_level if isinstance(node, ast.Assign)):
        return tr(
            "Since this function assigns to `{name}`, that is a variable of its own, "
            "and not the one at the top of the file. Give it a first value inside the function, "
            "and return the result.",
            name=name,
        )
    earlier = [node for node in scene.assignments(name) if node.lineno < scene.line]
    if earlier:
        return tr(
            "`{name}` gets its value in {place}, but this time that line did not run. "
            "Give it a value before the `if` or the loop.",
            name=name,
            place=scene.source.where(earlier[0].lineno),
        )
    return tr(
        "`{name}` is used here before it has a value. Give it a first value further up.", name=name
    )


@slip("AttributeError", "has no attribute")
def unknown_attribute(scene: Scene) -> str | None:
    name, kind = scene.name, scene.message.split("'")[1]
    node = next((node for node in scene.nodes(ast.Attribute) if node.attr == name), None)
    if node is None or kind == "NoneType":
        return None
    owner, value = text(node.value), scene.value(node.value)
    if kind in ("function", "method", "builtin_function_or_method") or is_function(value):
        return tr(
            "`{name}` is the function itself. To get its result, call it: `{name}(...)`.",
            name=owner,
        )
    if name in ("length", "len", "size") and hasattr(getattr(builtins, kind, None), "__len__"):
        return tr("The length is written `len({owner})`.", owner=owner)
    if kind == "list" and name in ("shuffle", "choice"):
        return tr("This is written `random.{name}({owner})`.", name=name, owner=owner)
    if name in _METHODS.get(kind, {}):
        return tr(
            "`{owner}` is of the type {kind}. There, the method is called `{method}`.",
            owner=owner,
            kind=kind,
            method=_METHODS[kind][name],
        )
    if kind in ("tuple", "range") and hasattr(list, name):
        return tr(
            "`{owner}` is of the type {kind}, which cannot be changed. Use a list: "
            "`[...]` or `list(...)`.",
            owner=owner,
            kind=kind,
        )
    if kind == "dict" and name in ("append", "add"):
        return tr(
            "`{owner}` is a dictionary, since `{{}}` makes one. An empty list is `[]`, "
            "and an empty set `set()`.",
            owner=owner,
        )
    if kind in ("int", "float") and hasattr(list, name):
        return tr(
            "`{owner}` is a number, and not a list. Look at where it gets its value.", owner=owner
        )
    if owner == "self" and (advice := _not_a_method(name, scene.source)):
        return advice
    known = dir(_MODULES.get(kind) or getattr(builtins, kind, None))
    known += [*getattr(value, "attributes", {}), *(node.name for node in scene.source.definitions)]
    if advice := _misspelt(name, known):
        return advice
    if owner == "self":
        return tr("`self.{name}` has not been given a value anywhere before this line.", name=name)
    return None


def _not_a_method(name: str, source: Source) -> str:
    for node in source.definitions:
        if node.name == name and isinstance(node, ast.FunctionDef):
            takes_self = [parameter.arg for parameter in node.args.args[:1]] == ["self"]
            if takes_self or source.parent_of(node):
                return misplaced(name, source, wanted_in_class=True)
            return tr(
                "`{name}` is a plain function, and no method. Call it without `self.`.", name=name
            )
    return ""


def _misspelt(name: str, known: Iterable[str]) -> str:
    others = {other.lower(): other for other in known if other != name and other[:1] != "_"}
    for close in get_close_matches(name.lower(), others, 1, 0.74):
        return tr(
            "There is no `{name}`, but there is `{close}`. The two must be spelt the same.",
            name=name,
            close=others[close],
        )
    return ""


def _binds(node: ast.AST, name: str) -> bool:
    return name in bound_in(node)


def _is_called(name: str, scene: Scene) -> bool:
    return any(text(node.func) == name for node in scene.nodes(ast.Call))
