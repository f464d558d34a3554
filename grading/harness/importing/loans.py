"""What a test passes in that is no plain value. It stays here, and answers only for its use."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any

from .handles import SPECIAL, CannotCross


class Loans:
    def __init__(self, tests: Path) -> None:
        self._course = tests.parents[1]
        self._lent: dict[int, tuple[object, set[str]]] = {}  # by id, with what may be asked

    def lend(self, value: Any) -> list[Any]:
        """Return its wire."""
        if name := _standard_name(value):  # the student's process has its own
            return ["class", *name]
        allowed = self._allowed(value)
        self._lent[id(value)] = value, allowed
        if isinstance(value, BaseException):
            kind = next(each for each in type(value).__mro__ if each.__module__ == "builtins")
            return ["error", id(value), kind.__name__, ["builtins.tuple", str(value)]]
        return ["loan", id(value), type(value).__name__, sorted(allowed & SPECIAL)]

    def lent(self, key: int) -> object:
        return self._lent[key][0]

    def answer(self, key: int, method: str, arguments: Any, named: Any) -> object:
        value, allowed = self._lent[key]
        if method == "__bool__":
            return bool(value)
        is_attribute = method in ("__getattr__", "__setattr__")
        name = arguments[0] if is_attribute else method
        if method not in allowed or (is_attribute and (type(name) is not str or name[:1] == "_")):
            raise AttributeError(f"{type(value).__name__!r} object has no attribute {name!r}")
        if method == "__getattr__":
            return getattr(value, name)
        return getattr(value, method)(*arguments, **named)

    def _allowed(self, value: object) -> set[str]:
        kind = type(value)
        homes = {each.__module__.partition(".")[0] for each in kind.__mro__}
        if "unittest" in homes:
            raise CannotCross("a mock" if "Mock" in kind.__name__ else "the test itself")
        special = {name for name in SPECIAL if getattr(kind, name, None)}
        if (
            isinstance(value, io.IOBase)
            or kind.__name__ == "SimpleNamespace"
            or self._is_ours(kind)
        ):
            return special | {"__getattr__", "__setattr__"}
        if callable(value):
            return {"__call__"}
        if isinstance(value, Iterator):
            return {"__iter__", "__next__"}
        if kind is object or kind.__name__.startswith("dict_"):
            return special
        if isinstance(value, BaseException | TracebackType):
            return set()
        raise CannotCross(f"an object of the class {kind.__name__}")

    def _is_ours(self, kind: type) -> bool:
        """The tests or the given code define it."""
        file = Path(getattr(sys.modules.get(kind.__module__), "__file__", None) or "/")
        return file.is_relative_to(self._course) and "site-packages" not in file.parts


def _standard_name(value: Any) -> tuple[str, str] | None:
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "")
    if module is None and hasattr(value, "__objclass__"):  # such as str.upper
        module = value.__objclass__.__module__
    if module not in sys.stdlib_module_names or module not in sys.modules:
        return None
    found: Any = sys.modules[module]
    for part in name.split("."):
        found = getattr(found, part, None)
    return (module, name) if found is value else None
