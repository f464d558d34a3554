"""A test's call, as worker/program.py reads it."""

import ast
import io
import marshal
import pickle
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from types import CodeType
from typing import Any

from ..answer import Call
from ..operation import Operation
from ..source.source import Source
from ..worker.console import MANY_BYTES
from ..worker.objects import Step

Request = tuple[Any, ...]  # as worker/program.py reads it
NOTHING = compile("None", "<test>", "eval")


def request_for(
    call: Call, source: Source, packages: Collection[str], is_repeat: bool = False, watch: str = ""
) -> Request:
    if call.operation:
        return _operation(call, call.operation, source, watch)
    variables = _packed(call.variables, packages)
    if is_repeat:
        return "same scope", *_compiled(call.code), variables, call.seed
    options = {"watch": watch, "typed": call.typed, "room": MANY_BYTES}
    if call.is_program:
        return "program", source.main.whole, NOTHING, {}, call.seed, options
    if call.before:
        return "same scope", *_compiled(call.code), variables, call.seed, options
    return "new scope", *_compiled(f"{call.setup}\n{call.code}"), variables, call.seed, options


def steps_of(story: list[Operation]) -> list[Step]:
    return [(each.number, *_compiled(each.code), each.operands, each.chance) for each in story]


def _operation(call: Call, operation: Operation, source: Source, watch: str) -> Request:
    """The first time, the test is at the keyboard. Later, what it typed then is typed again."""
    story = operation.whole_story if call.done is None else operation.story(call.done)
    is_typed = any("input" in each.patched for each in story)
    typed = [line for each in story for line in each.typed] if is_typed else None
    patched = () if call.done is None else operation.patched
    options = {"watch": watch, "typed": typed, "room": MANY_BYTES, "patched": patched}
    if call.is_program:
        options["typed"] = operation.typed[:] if operation.patched else None
        return "program", source.main.whole, NOTHING, {}, call.seed, options
    if isinstance(operation.chance, int):
        story = [*story[:-1], replace(operation, chance=call.seed)]
    return "operation", NOTHING, NOTHING, {"story": steps_of(story)}, call.seed, options


def _packed(variables: dict[str, object], packages: Collection[str]) -> object:
    """marshal is quick, but it knows only Python's basic types, and takes an array for bytes."""
    if not packages:
        with suppress(ValueError):
            marshal.dumps(variables)
            return variables

    class Packer(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            module = getattr(value, "__module__", "builtins") if callable(value) else "builtins"
            if (module or "builtins").partition(".")[0] not in {
                *sys.stdlib_module_names,
                *packages,
            }:
                raise TypeError(f"The student's process cannot import {value!r}. Pass plain data.")
            return NotImplemented

    Packer(packed := io.BytesIO()).dump(variables)
    return packed.getvalue()


@cache
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    """The statements, and the expression that ends them."""
    *statements, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"The last line must be an expression: {code!r}")
    return (
        compile(ast.Module(statements, []), "<test>", "exec"),
        compile(ast.Expression(last.value), "<test>", "eval"),
    )
