"""The one form in which values cross between the processes. JSON and marshal can carry it.

A value is itself, or a list: the name of its kind, then its parts. Nothing but these kinds is ever
built from it. A caller may say what becomes of any `other` value.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module
from itertools import chain
from types import CodeType, NoneType
from typing import Any, NamedTuple

Sendable = CodeType | bytes  # see source/code.py

Other = Callable[[Any], Any]
_SIMPLE = {NoneType, bool, float, str}
_BIG = 2**64  # beyond it in hex, since JSON refuses very many digits
LONGEST_RANGE = 10**7
_LIST = "builtins.list"


class Thing:
    """Stands for a value that cannot cross. It is equal to nothing but itself.

    Its kind is "function", "module", "class" or "object"; or "value", if its name is all there is
    to show; or "rest", for what was left out.
    """

    def __init__(self, kind: str, name: str = "", attributes: dict[str, Any] | None = None) -> None:
        self.kind, self.name, self.attributes = kind, name, attributes or {}

    def __repr__(self) -> str:
        if self.kind in ("rest", "value"):
            return self.name or "..."
        return f"<{self.name} object>" if self.kind == "object" else f"<{self.kind} {self.name}>"

    def __hash__(self) -> int:
        return hash((self.kind, self.name))  # so that a set of them is always in the same order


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
    "builtins.range": _Kind(lambda r: [r.start, r.stop, r.step], lambda _, parts: _range(*parts)),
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


def _range(*parts: int) -> range:
    whole = range(*parts)
    return whole[:LONGEST_RANGE] if whole[LONGEST_RANGE:] else whole


def _encode_thing(thing: Thing) -> Any:
    return ["thing", thing.kind, thing.name, encode(thing.attributes)]


def _decode_thing(data: list[Any]) -> Thing:
    _, kind, name, attributes = data
    return Thing(str(kind), str(name), dict(decode(attributes)))


def encode(value: Any, other: Other = _encode_thing) -> Any:
    kind = type(value)
    if kind in _SIMPLE or (kind is int and -_BIG < value < _BIG):
        return value
    if kind is list:
        name, parts = _LIST, value
    elif (name := kind_name(kind)) in KINDS:
        parts = list(KINDS[name].apart(value))
    else:
        is_number = name.startswith("numpy.") and getattr(value, "shape", None) == ()
        return encode(value.item(), other) if is_number else other(value)
    for part in parts:  # most are rows of small numbers
        if type(part) is not int or not -_BIG < part < _BIG:
            return [name, *[encode(part, other) for part in parts]]
    return [name, *parts]


def decode(data: Any, other: Other = _decode_thing) -> Any:
    """The data may come from the student's process. Raises some Exception if it is no value."""
    if type(data) is not list:
        return data
    name, parts = data[0], data[1:]
    if name not in KINDS:
        return other(data)
    if list in map(type, parts):
        parts = [decode(part, other) for part in parts]
    if name == _LIST:
        return parts
    module, _, kind = name.partition(".")
    return KINDS[name].together(getattr(import_module(module), kind), parts)


def runnable(code: Sendable) -> CodeType:
    return _compiled(code) if isinstance(code, bytes) else code


@lru_cache(100)
def _compiled(recipe: bytes) -> CodeType:
    import pickle  # it goes only this way, from the test to the student's process
    import warnings

    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(*pickle.loads(recipe))
    return code
