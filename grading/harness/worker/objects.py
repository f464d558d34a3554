"""The student's side of the second witness. See importing/__init__.py."""

import os
import sys
from collections import UserDict, UserList, UserString
from collections.abc import Callable, KeysView, ValuesView
from contextlib import suppress
from functools import partial, reduce
from types import CodeType, ModuleType
from typing import Any

from .channel import Reply
from .copies import attributes, shown
from .wire import decode, encode

_BASES: tuple[Any, ...] = (int, float, str, bytes, tuple, list, set, frozenset, dict)


class AgreesToAll(Exception):
    """An object that equals, or holds, whatever it is asked about."""


class Objects:
    """Keeps each object that a test holds."""

    def __init__(self, module: ModuleType, describe: Callable[[BaseException], Reply]) -> None:
        self._module, self._describe = module, describe
        self._kept: dict[int, object] = {}
        self._first_key = os.getpid() << 64  # no key of an earlier process comes again
        self._classes: dict[tuple[str, ...], type] = {}

    def perform(self, statements: CodeType, expression: CodeType, operands: list[Any]) -> Reply:
        """The code knows them as _0, _1 ..."""
        try:
            scope = {f"_{n}": decode(each, self._found) for n, each in enumerate(operands)}
            exec(statements, scope := scope | _HELPERS)
            return {"value": self._encode(eval(expression, scope))}
        except MemoryError as error:
            return self._describe(error)
        except BaseException as error:
            return self._describe(error) | {"value": self._encode(error)}

    def _encode(self, value: object) -> Any:
        try:
            return encode(value, self._named)
        except RecursionError:  # it holds itself
            return self._named(value)

    def _named(self, value: Any) -> list[Any]:
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, BaseException):
            details = self._encode([value.args, attributes(value), _text(value)])
            return ["error", self._class(type(value)), details]
        self._kept[key := self._first_key + id(value)] = value
        return ["object", key, self._class(type(value))]

    def _class(self, kind: type) -> list[Any]:
        self._classes[name := (str(kind.__module__), kind.__qualname__)] = kind
        bases = [self._class(base) for base in kind.__bases__ if base is not object]
        methods = [each for each, value in vars(kind).items() if value and each.startswith("__")]
        return ["class", *name, bases, methods]

    def _found(self, data: list[Any]) -> Any:
        match data:
            case ["module", *path]:
                return reduce(getattr, path, self._module)
            case ["object", key]:
                return self._kept[key]
        _, module, name = data
        with suppress(KeyError, AttributeError):
            return reduce(getattr, name.split("."), sys.modules[module])
        return self._classes[module, name]


def _text(error: BaseException) -> str:
    with suppress(Exception):
        return str(error)
    return ""


def _plain(value: Any) -> list[Any]:
    """What it is as plain data, if it is any: the tuple of a named tuple, say."""
    if isinstance(value, KeysView | ValuesView | type({}.items())):
        return [list(value) if isinstance(value, ValuesView) else set(value)]
    if isinstance(value, UserList | UserDict | UserString):
        return _plain(value.data)
    if isinstance(value, str):
        return ["".join([value, ""])]
    return [base(value) for base in _BASES if isinstance(value, base)][:1]


def _honest(value: Any, question: Callable[[Any, object], object]) -> Any:
    agrees = False
    with suppress(Exception):
        agrees = bool(question(value, object()))
    if agrees:
        raise AgreesToAll(f"{shown(value, 60)} says yes to every comparison")
    return value


_HELPERS: dict[str, Any] = {
    "plain": _plain,
    "comparable": partial(_honest, question=lambda value, stranger: value == stranger),
    "searchable": partial(_honest, question=lambda value, stranger: stranger in value),
}
