"""A copy of a variable, to explain a failure with. Taking it runs none of the student's code."""

import sys
from collections import deque
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from .wire import kind_name

_COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)
}
EXACT = {"decimal.Decimal", "fractions.Fraction", "builtins.complex"}
EXACT |= {f"datetime.{name}" for name in ("date", "time", "datetime", "timedelta")}
MAX_BITS = 1000  # of a whole number
_MAX_DEPTH = 6
_MAX_TEXT = 200


class Thing:
    """Stands for what has no plain copy: a "function", "module", "class" or "object"."""

    def __init__(self, kind: str, name: str, attributes: dict[str, Any]) -> None:
        self.kind, self.name, self.attributes = kind, name, attributes

    def __repr__(self) -> str:
        if self.kind in ("rest", "value"):
            return self.name or "..."
        return f"<{self.name} object>" if self.kind == "object" else f"<{self.kind} {self.name}>"


def snapshot(value: object, room: int = 2000) -> Any:
    """JSON without tables. Beyond `room` items, the rest of each collection is left out."""

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        item = without_numpy(item, room)
        kind = type(item)
        if room < 0 or depth > _MAX_DEPTH:
            return ["rest", "", []]
        if kind is int and item.bit_length() > MAX_BITS:
            return ["rest", "<huge number>", []]
        if item is None or kind in (bool, int, float):
            return item
        if kind is str:
            return item if len(item) <= _MAX_TEXT else f"{item[:_MAX_TEXT]}..."
        if kind_name(kind) in EXACT:
            return ["value", repr(item)[:_MAX_TEXT], []]
        if kind is range:
            return ["range", "", [copy(n, depth) for n in (item.start, item.stop, item.step)]]
        if issubclass(kind, dict):
            return ["dict", "", copies(dict.items(item), depth - 1)]
        for name, base in _COLLECTIONS.items():
            if issubclass(kind, base):
                return [name, "", copies(base.__iter__(item), depth)]
        if kind in (FunctionType, BuiltinFunctionType, MethodType):
            return ["function", getattr(item, "__name__", ""), []]
        if issubclass(kind, type | ModuleType):
            return ["module" if kind is ModuleType else "class", item.__name__, []]
        return ["object", kind.__name__, copies(attributes(item).items(), depth)]

    def copies(items: Any, depth: int) -> list[Any]:
        taken = []
        for item in islice(items, max(room, 0) + 1):
            taken.append(copy(item, depth + 1))
            if room < 0:
                break
        return taken

    try:
        return copy(value, 0)
    except RuntimeError:  # it changed while we looked
        return ["rest", "", []]


def without_numpy(item: Any, room: int) -> Any:
    """NumPy's arrays and numbers as Python's own, unless there are too many."""
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(type(item), numpy.ndarray | numpy.generic) and item.size <= room:
        return item.tolist()
    return item


def attributes(item: object) -> dict[str, Any]:
    try:
        own = object.__getattribute__(item, "__dict__")
    except AttributeError:
        return {}
    return dict(own) if type(own) is dict else {}


def restore(data: Any) -> Any:
    """The data comes from the student's process, so it may be anything."""
    if not isinstance(data, list):
        return data if data is None or type(data) in (bool, int, float, str) else _rest()
    try:
        kind, name, contents = data
        items = [restore(item) for item in contents]
        if kind == "range":
            return range(*items)
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](items)
        pairs: dict[Any, Any] = dict(
            pair if isinstance(pair, tuple) and pair[1:] else (_rest(),) * 2 for pair in items
        )
        return pairs if kind == "dict" else Thing(str(kind), str(name), pairs)
    except (ValueError, TypeError, RecursionError):
        return _rest()


def _rest() -> Thing:
    return Thing("rest", "", {})
