"""Whether plain data fits a type, such as list[tuple[int, int]]."""

from collections import abc
from collections.abc import Callable
from functools import cache
from operator import call
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from .worker.copies import EXACT
from .worker.wire import kind_name

_LISTS = (
    list,
    set,
    frozenset,
    tuple,
    abc.Sequence,
    abc.Iterable,
    abc.Iterator,
    abc.Collection,
    abc.Set,
)
_TABLES = (dict, abc.Mapping)


_ITEMS = (list, tuple)  # a tuple only as the key of a dictionary


def fits(value: Any, shape: Any) -> bool:
    """Raises TypeError for a shape that plain data cannot have."""
    return _test_for(shape)(value)


def converted(value: Any, shape: Any) -> Any:
    """With real sets and tuples where the shape has set[...] or tuple[...]."""
    return _converter(shape)(value) if _needs_converting(shape) else value


@cache
def _converter(shape: Any) -> Callable[[Any], Any]:
    kind, parts = get_origin(shape) or shape, [each for each in get_args(shape) if each is not ...]
    inner = list(map(_converter, parts))
    if not _needs_converting(shape):
        return lambda value: value
    if kind in (UnionType, Union):
        return lambda value: converted(value, next(part for part in parts if fits(value, part)))
    if kind in _TABLES:
        return lambda value: {key: inner[1](item) for key, item in value.items()}
    whole = (lambda items: kind(map(_hashable, items))) if kind in (set, frozenset) else list
    whole = tuple if kind is tuple else whole
    if not any(map(_needs_converting, parts)):
        return whole
    if kind is tuple and get_args(shape)[-1] is not ...:
        return lambda value: tuple(map(call, inner, value))
    return lambda value: whole(map(inner[0], value))


@cache
def _needs_converting(shape: Any) -> bool:
    is_special = (get_origin(shape) or shape) in (set, frozenset, tuple)
    return is_special or any(map(_needs_converting, get_args(shape)))


def _hashable(item: Any) -> Any:
    return tuple(map(_hashable, item)) if isinstance(item, list | set) else item


@cache
def _test_for(shape: Any) -> Callable[[Any], bool]:
    kind, arguments = get_origin(shape) or shape, get_args(shape)
    if kind is Literal:
        return lambda value: any(value == each and type(value) is type(each) for each in arguments)
    parts = [_test_for(part) for part in arguments if part is not ...]
    if types := _simple_types(shape):
        return lambda value: type(value) in types
    if kind in (UnionType, Union):
        return lambda value: any(part(value) for part in parts)
    if kind is tuple and arguments and arguments[-1] is not ...:
        return lambda value: (
            type(value) in _ITEMS and len(value) == len(parts) and all(map(call, parts, value))
        )
    if kind in _LISTS and arguments and (items := _simple_types(arguments[0])):
        return lambda value: type(value) in _ITEMS and items.issuperset(map(type, value))
    if kind in _LISTS:
        [item] = parts or [_test_for(Any)]
        return lambda value: type(value) in _ITEMS and all(map(item, value))
    if kind in _TABLES:
        key, item = parts or [_test_for(Any)] * 2
        return lambda value: (
            type(value) is dict and all(key(k) and item(v) for k, v in value.items())
        )
    if shape in (Any, object):
        return lambda value: True
    raise TypeError(f"Only plain data comes back, so `expect` cannot check for {shape!r}.")


def _simple_types(shape: Any) -> set[type]:
    """The types that fit a shape such as `int | None`. Empty if the type alone does not tell."""
    if get_origin(shape) in (UnionType, Union):
        options = list(map(_simple_types, get_args(shape)))
        return set().union(*options) if all(options) else set()
    if shape is float:
        return {int, float}
    is_exact = isinstance(shape, type) and kind_name(shape) in EXACT
    return {shape or NoneType} if is_exact or shape in (int, str, bool, None, NoneType) else set()
