"""A test's call, as worker/program.py reads it."""

import ast
import io
import marshal
import pickle
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from typing import Any

from ..answer import Call
from ..source.code import Code
from ..source.source import Source
from ..worker.console import MANY_BYTES

Request = tuple[Any, ...]  # as worker/program.py reads it
NOTHING = Code(ast.parse("None", mode="eval"), "<test>")


def request_for(
    call: Call, source: Source, packages: Collection[str], is_repeat: bool = False, watch: str = ""
) -> Request:
    variables = _packed(call.variables, packages)
    if is_repeat:
        return "same scope", *compiled(call.code), variables, call.seed
    options = {"watch": watch, "typed": call.typed, "room": MANY_BYTES}
    if call.test:
        # Tests that seed `random` themselves may count on its numbers from one test to the next.
        seed = None if "seed" in call.test[0].words else call.seed
        return "test", NOTHING, NOTHING, {"number": call.test[1]} | call.variables, seed, options
    if call.operands is not None:
        return "operation", *compiled(call.code), {"operands": call.operands}, None, options
    if call.is_program:
        return "program", source.program(call.without), NOTHING, {}, call.seed, options
    if call.before:
        return "same scope", *compiled(call.code), variables, call.seed, options
    return "new scope", *compiled(f"{call.setup}\n{call.code}"), variables, call.seed, options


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
def compiled(code: str) -> tuple[Code, Code]:
    """The statements, and the expression that ends them."""
    *statements, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"The last line must be an expression: {code!r}")
    return Code(ast.Module(statements, []), "<test>"), Code(ast.Expression(last.value), "<test>")
