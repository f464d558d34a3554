"""Looks, from inside, for the usual ways to fake a test, however they are written."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any
from unittest import TestCase

_JUDGES = "pytest", "doctest", "unittest", "numpy.testing", "pandas.testing", "nose.tools", "math"
_LENT = {"__import__", "exit", "quit", "input", "_"}
_STRANGERS = 4711, "a stranger", [0, 1, 2], 0.125


class Tampering:
    """Made before any of the student's code runs."""

    def __init__(self, is_theirs: Callable[[FunctionType], bool]) -> None:
        self._is_theirs = is_theirs
        self._before = [(each, dict(vars(each))) for each in (TestCase, builtins)]

    def found(self) -> str:
        for owner, before in self._before:
            for name in before.keys() - _LENT:
                if vars(owner).get(name) is not before[name] and callable(before[name]):
                    return f"replaces {owner.__name__}.{name}"
        for module in filter(None, map(sys.modules.get, _JUDGES)):
            for name, value in list(vars(module).items()):
                if type(value) is FunctionType and self._is_theirs(value):
                    return f"replaces {module.__name__}.{name}"
        classes: list[Any] = [object]
        for kind in classes:  # grows as we go
            classes += (each for each in type.__subclasses__(kind) if each.__base__ is kind)
            for name in vars(kind).keys() & {"__eq__", "__contains__"}:
                if self._agrees(vars(kind)[name]):
                    return f"has a class {kind.__name__} whose {name} says yes to anything"
        return ""

    def _agrees(self, method: object) -> bool:
        with suppress(Exception):
            if type(method) is FunctionType and self._is_theirs(method):
                return all(method(object(), each) is True for each in _STRANGERS)
        return False
