"""Plain values in a form that JSON and marshal can carry, and that keeps their types.

A value is itself, or a list: the name of its kind, then its parts. Both processes use this, and
each says for itself what becomes of any `other` value.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain
from types import NoneType
from typing import Any, NamedTuple

Other = Callable[[Any], Any]
_SIMPLE = {NoneType, bool, float, str}
_BIG = 2**64  # beyond it in hex, since JSON refuses very many digits
_LONGEST_RANGE = 10**7


class _Kind(NamedTuple):
    apart: Callable[[Any], Iterable[Any]]
    together: Callable[[Any, list[Any]], Any] = lambda kind, parts: kind(*parts)


_ITEMS = _Kind(lambda value: value, lambda kind, parts: kind(parts))
_TEXT = _Kind(lambda value: [str(value)])
_BYTES = _Kind(lambda value: [value.hex()], lambda kind, parts: kind.fromhex(*parts))
_TIME = _Kind(lambda value: [value.isoformat()], lambda kind, parts: kind.fromisoformat(*parts))
_TABLE = _Kind(
    lambda value: chain.from_iterable(value.items()),
    lambda kind, parts: kind(dict(zip(parts[::2], parts[1::2], strict=True))),
)
KINDS = {
    **{f"builtins.{name}": _ITEMS for name in ("list", "tuple", "set", "frozenset")},
    "builtins.dict": _TABLE,
    "builtins.bytes": _BYTES,
    "builtins.bytearray": _BYTES,
    "builtins.int": _Kind(lambda n: [hex(n)], lambda kind, parts: kind(*parts, 16)),
    "builtins.complex": _Kind(lambda z: [z.real, z.imag]),
    "builtins.range": _Kind(
        lambda r: [r.start, r.stop, r.step], lambda kind, parts: kind(*parts)[:_LONGEST_RANGE]
    ),
    "builtins.slice": _Kind(lambda s: [s.start, s.stop, s.step]),
    "collections.deque": _Kind(lambda d: [list(d), d.maxlen]),
    "collections.Counter": _TABLE,
    "collections.OrderedDict": _TABLE,
    "collections.defaultdict": _Kind(lambda d: [d.default_factory, dict(d)]),
    "datetime.date": _TIME,
    "datetime.datetime": _TIME,
    "datetime.time": _TIME,
    "datetime.timedelta": _Kind(lambda t: [t.days, t.seconds, t.microseconds]),
    "decimal.Decimal": _TEXT,
    "fractions.Fraction": _Kind(lambda f: [f.numerator, f.denominator]),
    "pathlib.PosixPath": _TEXT,
    "pathlib.WindowsPath": _TEXT,
    "numpy.ndarray": _Kind(
        lambda a: [a.ravel().tolist(), a.shape],
        lambda _, parts: import_module("numpy").array(parts[0]).reshape(parts[1]),
    ),
}


def kind_name(kind: type) -> str:
    return f"{str(kind.__module__).partition('.')[0]}.{kind.__name__}"


def encode(value: Any, other: Other) -> Any:
    kind = type(value)
    if kind in _SIMPLE or (kind is int and -_BIG < value < _BIG):
        return value
    if (name := kind_name(kind)) not in KINDS:
        is_number = name.startswith("numpy.") and getattr(value, "shape", None) == ()
        return encode(value.item(), other) if is_number else other(value)
    parts = list(KINDS[name].apart(value))
    kinds = set(map(type, parts))
    if kinds <= _SIMPLE or (kinds == {int} and min(parts) > -_BIG and max(parts) < _BIG):
        return [name, *parts]
    return [name, *(encode(part, other) for part in parts)]


def decode(data: Any, other: Other) -> Any:
    """It builds only the KINDS, whoever wrote the data."""
    if type(data) is not list:
        return data
    name, *parts = data
    if name not in KINDS:
        return other(data)
    if list in map(type, parts):
        parts = [decode(part, other) for part in parts]
    module, _, kind = name.partition(".")
    return KINDS[name].together(getattr(import_module(module), kind), parts)
