"""Plain data: the only thing that comes back from the student's process."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from .snapshots import EXACT, MAX_BITS, restore, snapshot, without_numpy
from .wire import decode, encode, kind_name

MAX_ITEMS = 500_000
MAX_DEPTH = 20

Reply = dict[str, Any]


class Foreign:
    """Stands for a value that is not plain data. It is equal to nothing but itself."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __repr__(self) -> str:
        return f"<{self.description}>"


class _TooBig(Exception):
    pass


def flatten(value: object) -> Any:
    """Make a value ready for JSON. Tuples, sets, generators and their like all become lists."""
    room = MAX_ITEMS

    def convert(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_DEPTH:
            raise _TooBig
        if type(item) is list or type(item) is tuple:
            if len(item) <= room and depth < MAX_DEPTH and _is_flat(item):
                room -= len(item)
                return list(item)
            return [convert(element, depth + 1) for element in item]
        if isinstance(item, int) and int.bit_length(item) > MAX_BITS:
            return {"foreign": "huge number"}
        if item is None or isinstance(item, int | float | str):
            return item  # JSON writes the bare value of a subclass, whatever its methods say
        if (builtin := without_numpy(item, room)) is not item:
            return convert(builtin, depth)
        if kind_name(type(item)) in EXACT:
            return {"exact": encode(item, str)}
        if isinstance(item, Mapping):
            return {"dict": convert(item.items(), depth)}
        if isinstance(item, Iterable) and not isinstance(item, type):
            return [convert(element, depth + 1) for element in item]
        return {"foreign": f"{type(item).__name__} object"}

    try:
        return convert(value, 0)
    except _TooBig:
        return {"foreign": "endless or huge collection"}


def _is_flat(items: list[Any] | tuple[Any, ...]) -> bool:
    """Most of what comes back is rows of small numbers, which need no closer look."""
    for item in items:  # noqa: SIM110 - twice as quick as all()
        if type(item) is not int or item.bit_length() > MAX_BITS:
            return False
    return True


def shown(value: object, length: int) -> str:
    """Like `repr`, but short, and none of the student's own methods runs."""
    text = repr(restore(snapshot(value, room=length // 2)))
    return text if len(text) <= length else text[: length - 4] + " ..."


def parse(line: bytes | str) -> Any:
    """Read JSON that holds flattened values."""
    return _DECODER.decode(line if isinstance(line, str) else line.decode())


def _restore(table: dict[str, Any]) -> Any:
    if "foreign" in table:
        return Foreign(str(table["foreign"]))
    if "exact" in table:
        return decode(table["exact"], str)
    if "dict" in table:
        return {_hashable(key): value for key, value in table["dict"]}
    return table


_DECODER = json.JSONDecoder(object_hook=_restore)


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list | dict) else key
