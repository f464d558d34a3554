"""What a test holds in the place of a student's object or class.

Each class is mirrored by one with the same name, bases and special methods, so that `isinstance`
and `except` work. A template is both the code of an operation and what people read of it.
"""

import builtins
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"}
_SIGNS |= {"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^"}
_SIGNS |= {"lshift": "<<", "rshift": ">>"}
_ORDER = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_JUDGING = {"sub", *_ORDER}  # how tests ask whether a number is near enough
_SHOWN = {
    **{name: name + "({0})" for name in ("len", "str", "int", "float", "complex", "abs")},
    **{"neg": "-{0}", "pos": "+{0}", "invert": "~{0}", "getitem": "{0}[{1}]"},
    **{"setitem": "{0}[{1}] = {2}\nNone", "delitem": "del {0}[{1}]\nNone"},
    **{f"i{name}": f"{{0}} {sign}= {{1}}\n{{0}}" for name, sign in _SIGNS.items()},
    **{"copy": "{0}.__copy__()", "format": "format({0}, {1})", "round": "round({0}, {1})"},
}
_UNSHOWN = {
    **{name: name + "({0})" for name in ("iter", "next", "bool", "reversed")},
    **{"index": "{0}.__index__()", "enter": "{0}.__enter__()"},
    "exit": "{0}.__exit__({1}, {2}, None)",
}
_TOOLS = ("_pytest", "pluggy", "unittest", "inspect", "pprint", "reprlib", "difflib")
_BASES = ("int", "float", "str", "bytes", "tuple", "list", "set", "frozenset", "dict")


class CannotCross(TypeError):
    """The test wants more of the boundary than it can do."""


class Doer(Protocol):
    words: set[str]  # all that occur in the tests

    def do(self, template: str, *operands: object, code: str = "") -> Any: ...


@dataclass
class Remote:
    link: Doer
    wire: list[Any]
    name: str  # by which people read of it
    is_constructed: bool = False  # the test called its class


def remote(value: object) -> Remote | None:
    if isinstance(value, type):
        return vars(value).get("_remote")
    return vars(value).get("_remote") if issubclass(type(value), Handle) else None


def _own(handle: object) -> Remote:
    if not (found := remote(handle)):
        raise CannotCross("it has a subclass of the student's class")
    return found


def is_a_tool_asking() -> bool:
    """pytest and unittest look into every value. That must not run the student's code."""
    module = sys._getframe(2).f_globals.get("__name__", "")
    return module.partition(".")[0] in _TOOLS or module.startswith("grading.harness")


class _Attributes:
    """For handles and for their classes alike."""

    def __getattr__(self, name: str) -> Any:
        if is_a_tool_asking() or not name.isidentifier() or not remote(self):
            raise AttributeError(name)
        return _own(self).link.do("{0}." + name, self)

    def __setattr__(self, name: str, value: object) -> None:
        _own(self).link.do("{0}." + name + " = {1}\nNone", self, value)

    def __delattr__(self, name: str) -> None:
        _own(self).link.do("del {0}." + name + "\nNone", self)


def _call(self: object, /, *arguments: object, **named: object) -> Any:
    labels = [""] * len(arguments) + [f"{name}=" for name in named]
    places = ", ".join(f"{label}{{{n}}}" for n, label in enumerate(labels, 1))
    return _own(self).link.do(f"{{0}}({places})", self, *arguments, *named.values())


def _plain(handle: object) -> list[Any]:
    found = _own(handle).link.do("{0}", handle, code="plain({0})")
    return found if type(found) is list and not any(map(remote, found)) else []


def _equals(self: object, other: object) -> Any:
    """Only two of the student's objects are compared over there."""
    if not remote(other):
        return any(each == other for each in _plain(self))
    code = "bool(comparable({0}) == comparable({1}))"
    return _own(self).link.do("{0} == {1}", self, other, code=code) is True


def _hash(self: object) -> Any:
    if is_plain := _plain(self):  # texts have other hashes in the other process
        return hash(is_plain[0])
    return _own(self).link.do("{0}", self, code="hash({0})")


def _contains(self: object, item: object) -> Any:
    return _own(self).link.do("{1} in {0}", self, item, code="{1} in searchable({0})")


def _forwarded(template: str, shown: bool) -> Callable[..., Any]:
    def method(self: object, *operands: object) -> Any:
        padded = (*operands, None)[: template.count("{") - template.count("{0}")]
        return _own(self).link.do(template, self, *padded, code="" if shown else template)

    return method


def _operator(name: str, sign: str, is_reflected: bool = False) -> Callable[..., Any]:
    """With the test's own data, only for a class that the tests know."""

    def method(self: object, other: object) -> Any:
        own, operands = _own(self), (other, self) if is_reflected else (self, other)
        is_known = type(self).__name__ in own.link.words and not is_a_tool_asking()
        if remote(other) or (is_known and (own.is_constructed or name not in _JUDGING)):
            return own.link.do(f"{{0}} {sign} {{1}}", *operands)
        for value in _plain(self):
            here = getattr(operator, f"__{name}__")
            return here(other, value) if is_reflected else here(value, other)
        return NotImplemented

    return method


_METHODS: dict[str, Callable[..., Any]] = {
    **{f"__{name}__": _forwarded(template, True) for name, template in _SHOWN.items()},
    **{f"__{name}__": _forwarded(template, False) for name, template in _UNSHOWN.items()},
    **{f"__{name}__": _operator(name, sign) for name, sign in (_SIGNS | _ORDER).items()},
    **{f"__r{name}__": _operator(name, sign, True) for name, sign in _SIGNS.items()},
    **{"__call__": _call, "__eq__": _equals, "__hash__": _hash, "__contains__": _contains},
}


def _doc(self: object) -> Any:
    is_wanted = remote(self) and not is_a_tool_asking()
    return _own(self).link.do("{0}.__doc__", self) if is_wanted else None


class Mirror(_Attributes, type):
    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> "Mirror":
        if "_remote" not in members and any(map(remote, bases)):
            members = {}  # so that the other tests of its file load. Its own have no object.
        return super().__new__(cls, name, bases, members | {"__doc__": property(_doc)})

    __doc__ = property(_doc)
    __call__ = _call
    # For an Enum:
    __iter__, __getitem__ = _METHODS["__iter__"], _METHODS["__getitem__"]
    __len__, __contains__ = _METHODS["__len__"], _contains

    def __bool__(cls) -> bool:
        return True


class Handle(_Attributes, metaclass=Mirror):
    def __repr__(self) -> str:
        own = _own(self)
        return own.name if is_a_tool_asking() else own.link.do("repr({0})", self)

    def __str__(self) -> str:
        own = _own(self)
        return own.name if is_a_tool_asking() else own.link.do("str({0})", self)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that a named tuple is an instance of tuple."""
        names = (each.__name__ for each in type(self).__mro__ if each.__module__ == "builtins")
        return next((getattr(builtins, name) for name in names if name in _BASES), type(self))


def mirror(own: Remote, bases: list[type], methods: list[str]) -> type:
    """An exception's class is a real one, and only its name and bases are the student's."""
    members = {"_remote": own, "__module__": own.wire[1]}
    if errors := [base for base in bases if issubclass(base, BaseException)]:
        return type(own.name, tuple(errors), members | {"__str__": _error_text})
    members |= {name: _METHODS[name] for name in methods if name in _METHODS}
    members.pop("__str__", None)
    mirrors = tuple(base for base in bases if isinstance(base, Mirror))
    return Mirror(own.name, mirrors or (Handle,), members)


def _error_text(error: BaseException) -> str:
    return str(vars(error).get("_text", BaseException.__str__(error)))


def handle(kind: type, own: Remote) -> object:
    made: object = object.__new__(kind)
    vars(made)["_remote"] = own
    return made
