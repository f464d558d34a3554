"""What a student's code answered, and how a test says that it is wrong."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from operator import call
from types import UnionType
from typing import Any, Self, get_args, get_origin

from .text import printable, shorten


@dataclass(frozen=True)
class Call:
    """One request of a test, with all that it takes to make it again."""

    shown: str  # as the student reads it
    code: str
    seed: int
    variables: dict[str, object] = field(default_factory=dict, compare=False)
    setup: str = ""
    before: tuple[int, ...] = ()  # the seeds of the repeats that came between `setup` and this one


class Mistake(AssertionError):
    """A fault in the student's work: what happened, drawn, the rule, and what to try next.

    Mistakes with the same `cause` are explained once. By default the rule is the cause.
    """

    def __init__(
        self,
        happened: str,
        *,
        drawing: str = "",
        rule: str = "",
        advice: str = "",
        footnote: str = "",
        cause: str = "",
        call: Call | None = None,
        error: str = "",
    ) -> None:
        self.happened, self.drawing, self.rule = happened, drawing, rule
        self.advice, self.footnote = advice, footnote
        self.cause = cause or rule or happened
        self.call = call
        self.error = error  # the name of an exception, or "timeout"; empty for a wrong answer
        self.is_certain = False  # the advice names the very slip, and is no guess
        self.earlier: list[Call] = []  # calls without which it does not show
        super().__init__(self._text())

    def but(self, **changes: object) -> Self:
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), **changes)
        other.args = (other._text(),)
        return other

    def with_advice(self, advice: str) -> Self:
        """For a test that knows more about this failure than the harness can."""
        return self.but(advice=advice, is_certain=True)

    def _text(self) -> str:
        words = "\n".join(filter(None, [self.rule, self.advice]))
        paragraphs = [self.happened, textwrap.indent(self.drawing, "    "), words, self.footnote]
        return printable("\n\n".join(filter(None, paragraphs)))


class NotStarted(Mistake):
    """The code reached a stub."""

    def __init__(self, happened: str, function: str) -> None:
        super().__init__(happened)
        self.function = function


@dataclass(frozen=True)
class Answer:
    """The value is plain data, with every kind of sequence or set turned into a list."""

    call: str
    value: Any
    footnote: str = ""  # what the code printed, and how to replay the call
    shown: str = ""  # the value as the code returned it, with its tuples and sets
    request: Call | None = field(default=None, compare=False, repr=False)

    def wrong(
        self, happened: str, *, drawing: str = "", rule: str = "", advice: str = ""
    ) -> Mistake:
        """`happened` continues the sentence that begins with the call."""
        return Mistake(
            f"{self.call} {happened}",
            drawing=drawing,
            rule=rule,
            advice=advice,
            footnote=self.footnote,
            call=self.request,
        )

    def expect(self, shape: Any, description: str) -> Any:
        """Return the value if it fits a type such as list[tuple[int, int]]."""
        if fits(self.value, shape):
            return self.value
        advice = ""
        if self.value is None:
            advice = "Did you forget `return`? Without it a function gives None; print is no help."
        raise self.wrong(
            f"returned {shorten(self.shown or repr(self.value), 200)}",
            rule=f"The result must be {description}.",
            advice=advice,
        )


def fits(value: Any, shape: Any) -> bool:
    return _test_for(shape)(value)


@cache
def _test_for(shape: Any) -> Callable[[Any], bool]:
    kind, parts = get_origin(shape), [_test_for(part) for part in get_args(shape)]
    if kind is UnionType:
        return lambda value: parts[0](value) or any(part(value) for part in parts[1:])
    if kind is list:
        return lambda value: type(value) is list and all(map(parts[0], value))
    if kind is tuple:
        return lambda value: (
            type(value) is list and len(value) == len(parts) and all(map(call, parts, value))
        )
    return lambda value: type(value) is shape
