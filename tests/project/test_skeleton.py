"""A derived stub keeps the bases and decorators of its headings, and loads."""

import ast

from grading.importer.skeleton import skeleton

SOLUTION = """
import enum, math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")
RATE = 4711

def logged(function):
    return function

class Holder(ABC, Generic[T]):
    @abstractmethod
    def close(self): ...

class Account(Holder[int]):
    @property
    def balance(self):
        return 4711
    @balance.setter
    def balance(self, value): ...

@dataclass(frozen=True)
class Savings(Account):
    @logged
    def grow(self, *, rate=RATE):
        return math.floor(rate)

class Kind(enum.Enum):
    PLAIN = 4711
"""


def test_bases_and_decorators_stay_with_all_that_they_need():
    text = skeleton(ast.parse(SOLUTION), {"Savings", "Kind", "grow", "close", "balance"})
    exec(text, names := {"__name__": __name__})
    bases = [each.__name__ for each in names["Savings"].__mro__]
    assert bases == ["Savings", "Account", "Holder", "ABC", "Generic", "object"]
    for kept in ("@dataclass(frozen=True)", "@abstractmethod", "@balance.setter", "(enum.Enum)"):
        assert kept in text
    assert not any(word in text for word in ("4711", "math", "field", "logged"))
