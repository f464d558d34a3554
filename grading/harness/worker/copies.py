"""Copies of the student's values that wire.py can carry: for a test, or to explain a failure."""

import sys
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import islice
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from .wire import LONGEST_RANGE, Thing, kind_name

EXACT = {"decimal.Decimal", "fractions.Fraction", "builtins.complex"}
EXACT |= {f"datetime.{name}" for name in ("date", "time", "datetime", "timedelta")}
_MAX_VARIABLES = 60
_MAX_BITS = 1000  # of a whole number
_MAX_PLAIN_ITEMS, _MAX_PLAIN_DEPTH = 500_000, 20
_MAX_SNAPSHOT_DEPTH, _MAX_SNAPSHOT_TEXT = 6, 200
# The value of a subclass, whatever its methods say.
_BARE: dict[type, Any] = {int: int.__int__, float: float.__float__, str: str.__str__}
_COLLECTIONS: tuple[Any, ...] = (list, tuple, set, frozenset, deque)


class _TooBig(Exception):
    pass


def plain(value: object) -> Any:
    """For a test to judge: whole, with tuples, sets, generators and their like as lists."""
    room = _MAX_PLAIN_ITEMS

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > _MAX_PLAIN_DEPTH:
            raise _TooBig
        if type(item) is list or type(item) is tuple:
            if len(item) <= room and depth < _MAX_PLAIN_DEPTH and _is_flat(item):
                room -= len(item)
                return list(item)
            return [copy(element, depth + 1) for element in item]
        if item is None or type(item) is bool:
            return item
        if isinstance(item, int) and int.bit_length(item) > _MAX_BITS:
            return Thing("value", "<huge number>")
        for base, bare in _BARE.items():
            if isinstance(item, base):
                return bare(item)
        if (builtin := _without_numpy(item, room)) is not item:
            return copy(builtin, depth)
        if kind_name(type(item)) in EXACT:
            return item
        if isinstance(item, Mapping):
            return {_hashable(key): each for key, each in copy(item.items(), depth)}
        if isinstance(item, Iterable) and not isinstance(item, type):
            return [copy(element, depth + 1) for element in item]
        return Thing("object", type(item).__name__)

    try:
        return copy(value, 0)
    except _TooBig:
        return Thing("value", "<endless or huge collection>")


def snapshot(value: object, room: int = 2000) -> Any:
    """To show: with its types, up to `room` items. Taking it runs none of the student's code."""

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        item = _without_numpy(item, room)
        kind = type(item)
        if room < 0 or depth > _MAX_SNAPSHOT_DEPTH:
            return Thing("rest")
        if kind is int and item.bit_length() > _MAX_BITS:
            return Thing("rest", "<huge number>")
        if item is None or kind in (bool, int, float) or (kind is range and _is_small(item)):
            return item
        if kind is str:
            return item if len(item) <= _MAX_SNAPSHOT_TEXT else f"{item[:_MAX_SNAPSHOT_TEXT]}..."
        if kind is range or kind_name(kind) in EXACT:
            return Thing("value", repr(item)[:_MAX_SNAPSHOT_TEXT])
        if issubclass(kind, dict):
            return table(dict.items(item), depth - 1)
        for base in _COLLECTIONS:
            if issubclass(kind, base):
                taken = copies(base.__iter__(item), depth)
                return base(map(_hashable, taken) if base in (set, frozenset) else taken)
        if kind in (FunctionType, BuiltinFunctionType, MethodType):
            return Thing("function", getattr(item, "__name__", ""))
        if issubclass(kind, type | ModuleType):
            return Thing("module" if kind is ModuleType else "class", item.__name__)
        return Thing("object", kind.__name__, table(attributes(item).items(), depth))

    def table(pairs: Any, depth: int) -> dict[Any, Any]:
        taken = copies(pairs, depth)
        return dict(p if type(p) is tuple and p[1:] else (Thing("rest"),) * 2 for p in taken)

    def copies(items: Any, depth: int) -> list[Any]:
        taken = []
        for item in islice(items, max(room, 0) + 1):
            taken.append(copy(item, depth + 1))
            if room < 0:
                break
        return taken

    try:
        return copy(value, 0)
    except (RuntimeError, TypeError, ValueError):  # it changed while we looked, or has odd keys
        return Thing("rest")


def variables_in(frame: FrameType) -> dict[str, Any]:
    """A snapshot of each one that the frame's code can see."""
    names = (name for name in frame.f_code.co_names if name in frame.f_globals)
    seen = {name: frame.f_globals[name] for name in names}
    seen |= {} if frame.f_locals is frame.f_globals else dict(frame.f_locals)
    return {str(name): snapshot(value) for name, value in islice(seen.items(), _MAX_VARIABLES)}


def shown(value: object, length: int) -> str:
    """Like `repr`, but short, and none of the student's own methods runs."""
    text = repr(snapshot(value, room=length // 2))
    return text if len(text) <= length else text[: length - 4] + " ..."


def attributes(item: object) -> dict[str, Any]:
    try:
        own = object.__getattribute__(item, "__dict__")
    except AttributeError:
        return {}
    return dict(own) if type(own) is dict else {}


def _is_flat(items: list[Any] | tuple[Any, ...]) -> bool:
    """Most of what comes back is rows of small numbers, which need no closer look."""
    for item in items:  # noqa: SIM110 - twice as quick as all()
        if type(item) is not int or item.bit_length() > _MAX_BITS:
            return False
    return True


def _is_small(numbers: range) -> bool:
    ends = numbers.start, numbers.stop, numbers.step
    return not numbers[LONGEST_RANGE:] and _is_flat(ends)


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list | dict) else key


def _without_numpy(item: Any, room: int) -> Any:
    """NumPy's arrays and numbers as Python's own, unless there are too many."""
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(type(item), numpy.ndarray | numpy.generic) and item.size <= room:
        return item.tolist()
    return item
