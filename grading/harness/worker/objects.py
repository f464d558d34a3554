"""The student's side of a test that imports their file. See importing/__init__.py."""

import builtins
import random
import sys
import threading
from collections.abc import Callable, KeysView, ValuesView
from contextlib import suppress
from functools import partial, reduce
from types import CodeType, ModuleType
from typing import Any

from .channel import Reply
from .copies import attributes, shown
from .wire import decode, encode

# A number, statements, an expression, the operands _0, _1 ..., and the state of `random`.
Step = tuple[int, CodeType, CodeType, list[Any], Any]
_BASES: tuple[Any, ...] = (int, float, str, bytes, tuple, list, set, frozenset, dict)
_CHANGEABLE = (list, dict, set, bytearray)


class AgreesToAll(Exception):
    """An object that equals, or holds, whatever it is asked about."""


class Objects:
    """Each object that a test holds has a key: the number of an operation, and a count."""

    def __init__(self, module: ModuleType, describe: Callable[[BaseException], Reply]) -> None:
        self.send_and_wait: Callable[[Reply], Any]
        self._module, self._describe = module, describe
        self._kept: dict[tuple[int, ...], object] = {}
        self._classes: dict[tuple[str, ...], type] = {}
        self._names: dict[int, tuple[object, list[Any]]] = {}  # by id: what the test calls it
        self._loans: dict[int, object] = {}
        self._key = (0, 0)
        self._asking = threading.RLock()

    def perform(self, story: list[Step]) -> Reply:
        """Only the last one is reported. The others make the objects that it needs."""
        for step in story:
            outer, self._key = self._key, (step[0], 0)
            try:
                reply = self._perform(*step[1:])
            finally:
                self._key = outer
        return reply

    def ask(self, *question: object) -> Any:
        """While the test answers, it may use the student's objects."""
        with self._asking:
            kind, answer = self.send_and_wait({"asks": self._encode(question)})
            while kind == "perform":
                kind, answer = self.send_and_wait(self.perform(answer))
        if kind == "raise":
            raise self._decode(answer)
        return self._decode(answer)

    def _perform(
        self, statements: CodeType, expression: CodeType, wired: list[Any], chance: Any
    ) -> Reply:
        operands, before = list[Any](), dict[int, Any]()
        if chance:
            (random.seed if isinstance(chance, int) else random.setstate)(chance)
        try:
            operands = list(map(self._decode, wired))
            before = {n: self._encode(o) for n, o in enumerate(operands) if _can_change(o)}
            scope = {f"_{n}": each for n, each in enumerate(operands)} | _HELPERS
            exec(statements, scope)
            reply: Reply = {"value": self._result(eval(expression, scope), operands)}
        except BaseException as error:
            reply = self._describe(error)
            if not isinstance(error, MemoryError):
                reply["value"] = self._encode(error)
        after = ((n, self._encode(operands[n])) for n in before)
        reply["changed"] = [[n, now] for n, now in after if now != before[n]]
        return reply | ({"chance": random.getstate()} if isinstance(chance, tuple) else {})

    def _result(self, value: object, operands: list[Any]) -> Any:
        same = (n for n, each in enumerate(operands) if each is value and _can_change(each))
        return next((["operand", n, self._encode(value)] for n in same), 0) or self._encode(value)

    def _encode(self, value: object) -> Any:
        try:
            return encode(value, self._named)
        except RecursionError:  # it holds itself
            return self._named(value)

    def _named(self, value: Any) -> list[Any]:
        self._key = key = (self._key[0], self._key[1] + 1)
        self._kept[key] = value
        known = self._names.get(id(value), (None, []))[1]
        if known[:1] == ["loan"]:
            return known
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, BaseException):
            details = self._encode([value.args, attributes(value), _text(value)])
            return ["error", self._class(type(value)), details]
        name = self._names.setdefault(id(value), (value, ["object", *key]))[1]
        return [*name, self._class(type(value)), _description(value)]

    def _class(self, kind: type) -> list[Any]:
        self._classes[name := (str(kind.__module__), kind.__qualname__)] = kind
        bases = [self._class(base) for base in kind.__bases__ if base is not object]
        methods = [each for each, value in vars(kind).items() if value and each.startswith("__")]
        return ["class", *name, bases, methods]

    def _decode(self, data: Any) -> Any:
        return decode(data, self._found)

    def _found(self, data: list[Any]) -> Any:
        match data:
            case ["module", *path]:
                return reduce(getattr, path, self._module)
            case ["object", *key]:
                return self._kept[tuple(key)]
            case ["class", module, name]:
                with suppress(KeyError, AttributeError):  # an experiment may have made it anew
                    return reduce(getattr, name.split("."), sys.modules[module])
                return self._classes[module, name]
            case ["error", key, kind, arguments]:
                loan = getattr(builtins, kind).__new__(getattr(builtins, kind))
                loan.args = self._decode(arguments)
            case [_, key, name, methods]:
                loan = self._loans.get(key) or self._borrowed(key, name, methods)
        self._names[id(loan)] = loan, ["loan", key]
        return loan

    def _borrowed(self, key: int, name: str, methods: list[str]) -> object:
        def forward(method: str) -> Callable[..., Any]:
            return lambda _, *arguments, **named: self.ask(key, method, arguments, named)

        members = {method: forward(method) for method in (*methods, "__getattr__", "__setattr__")}
        self._loans[key] = type(name, (), members | {"__bool__": forward("__bool__")})()
        return self._loans[key]


def _can_change(value: object) -> bool:
    return type(value) in _CHANGEABLE or type(value).__name__ in ("ndarray", "deque", "Counter")


def _text(error: BaseException) -> str:
    with suppress(Exception):
        return str(error)
    return ""


def _description(value: Any) -> str:
    name, own = type(value).__name__, attributes(value)
    if "_name_" in own:
        return f"{name}.{own['_name_']}"
    if isinstance(value, _BASES):
        return f"{name}({shown(_plain(value)[0], 150)})"
    if own and not callable(value):
        return f"{name}({', '.join(f'{key}={shown(own[key], 60)}' for key in list(own)[:6])})"
    return shown(value, 100)


def _plain(value: Any) -> list[Any]:
    """What it is as plain data, if it is any: the tuple of a named tuple, say."""
    if isinstance(value, KeysView | ValuesView | type({}.items())):
        return [list(value) if isinstance(value, ValuesView) else set(value)]
    if isinstance(value, str):
        return ["".join([value, ""])]
    return [base(value) for base in _BASES if isinstance(value, base)][:1]


def _honest(value: Any, question: Callable[[Any, object], object]) -> Any:
    agrees = False
    with suppress(Exception):
        agrees = bool(question(value, object()))
    if agrees:
        raise AgreesToAll(type(value).__name__)
    return value


_HELPERS: dict[str, Any] = {
    "plain": _plain,
    "comparable": partial(_honest, question=lambda value, stranger: value == stranger),
    "searchable": partial(_honest, question=lambda value, stranger: stranger in value),
}
