"""Turns a test's values into wires, and the student's wires into values."""

import builtins
import re
import sys
from collections import Counter
from contextlib import suppress
from typing import Any

from ..worker.wire import decode, encode
from .handles import CannotCross, Doer, Remote, handle, mirror, remote

_STEERING = ("unittest", "bdb", "doctest")  # their exceptions would skip a test or end the run


class Crossing:
    def __init__(self, link: Doer) -> None:
        self._link = link
        self._mirrors: dict[tuple[str, str], type] = {}
        self._handles: dict[int, object] = {}
        self._names: Counter[str] = Counter()

    def wire(self, value: object) -> Any:
        return encode(value, self._other_wire)

    def value(self, wire: Any) -> Any:
        """Raises some Exception if it is none that our worker writes."""
        return decode(wire, self._other_value)

    def variable_for(self, value: object) -> str:
        """Such as `bank_account`, and then `bank_account_2`."""
        word = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", type(value).__name__).lower()
        self._names[word] += 1
        return f"{word}_{self._names[word]}".removesuffix("_1")

    def _other_wire(self, value: object) -> Any:
        if own := remote(value):
            return own.wire
        name = getattr(value, "__name__", "")
        if getattr(builtins, name, None) is value:  # the student's process has its own
            return ["class", "builtins", name]
        raise CannotCross(f"it passes a {type(value).__name__} to the student's code")

    def _other_value(self, wire: list[Any]) -> object:
        match wire:
            case ["class", *_]:
                return _real_class(*wire[1:3]) or self._mirror(wire)
            case ["error", kind, details]:
                return self._error(self._other_value(kind), *self.value(details))
            case ["object", int(key), kind]:
                if key not in self._handles:
                    self._handles[key] = handle(
                        self._mirror(kind), Remote(self._link, wire[:2], "")
                    )
                return self._handles[key]
        raise ValueError(wire)

    def _mirror(self, wire: list[Any]) -> type:
        _, module, name, bases, methods = wire
        if (module, name) not in self._mirrors:
            short = name.rpartition(".")[2]
            own = Remote(self._link, wire[:3], short)
            errors = (_real_class(*base[1:3]) for base in bases)
            found = [
                real if real and issubclass(real, BaseException) else self._mirror(base)
                for base, real in zip(bases, errors, strict=True)
            ]
            self._mirrors[module, name] = mirror(own, found, methods)
        return self._mirrors[module, name]

    def _error(self, kind: Any, arguments: Any, attributes: Any, text: str) -> BaseException:
        if not issubclass(kind, BaseException):
            raise TypeError(kind)
        error: BaseException = kind.__new__(kind, *arguments)
        error.args = arguments
        if kind.__module__ == "builtins":
            with suppress(TypeError):
                error.__init__(*arguments)  # type: ignore[misc]
        own = {name: value for name, value in attributes.items() if not name.startswith("__")}
        vars(error).update(own, _text=text)
        return error


def _real_class(module: str, name: str) -> type | None:
    """Python's own types and exceptions are the same on both sides."""
    top = module.partition(".")[0]
    found = vars(sys.modules[module]).get(name) if module in sys.modules else None
    if not isinstance(found, type) or top not in sys.stdlib_module_names:
        return None
    if found.__module__.partition(".")[0] in _STEERING:
        return None
    is_type = found in (bool, int, float, str, list, tuple, set, dict)
    return found if is_type or issubclass(found, BaseException) else None
