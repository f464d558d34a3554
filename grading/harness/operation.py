"""One thing that a test does with the student's module, or with an object from it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_MOST_LINES = 8


@dataclass(eq=False, repr=False)
class Operation:
    number: int
    code: str  # with _0, _1 ... for the operands
    operands: list[Any]  # as in worker/wire.py
    line: str  # as the student reads it; empty if that would tell them nothing
    needs: list["Operation"]  # those that made or changed what it works on
    chance: object  # a seed for `random`, or its whole state
    patched: tuple[str, ...] = ()  # "input" and "print", if the test has replaced them
    typed: list[str] = field(default_factory=list)
    given: tuple[object, ...] = ()  # the operands, as the test has them
    result: object = None
    is_plain: bool = True  # it gave plain data, and called nothing back

    @property
    def attribute(self) -> str:
        """Its name, if the operation only reads one."""
        name = self.code.removeprefix("_0.")
        return name if name.isidentifier() and name != self.code else ""

    def story(self, done: Collection[int] = ()) -> list["Operation"]:
        """All that a process must carry out, in order, if it has `done` some already."""
        found, waiting = {}, [self]
        while waiting:
            if (each := waiting.pop()).number not in found and each.number not in done:
                found[each.number] = each
                waiting += each.needs
        return [found[number] for number in sorted(found)]

    @cached_property
    def whole_story(self) -> list["Operation"]:
        return self.story()

    def lines_before(self) -> list[str]:
        lines = [each.line for each in self.whole_story[:-1] if each.line]
        return [lines[0], "...", *lines[2 - _MOST_LINES :]] if lines[_MOST_LINES:] else lines
