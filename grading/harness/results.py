"""Judges what a call returns by the value that the solution gives."""

import math
from itertools import starmap
from typing import Any

from .answer import Answer
from .language import tr

_OPENINGS: dict[type, Any] = {list: "[", tuple: "(", set: ("{", "set(", "frozenset(")}


def judge(answer: Answer, expected: object) -> None:
    """Raises Mistake."""
    is_of_kind = answer.shown.startswith(_OPENINGS.get(type(expected), "")) or not answer.shown
    is_of_kind |= not answer.shown.startswith(("[", "(", "{", "set("))  # such as an array
    if not (is_of_kind and is_same(answer.value, expected)):
        guess = tr("Did you forget `return`? Without it a function gives None; print is no help.")
        advice = ""
        if not is_of_kind:
            advice = tr(
                "Look at the brackets: [ ] is a list, ( ) a tuple, and a set has curly ones."
            )
        elif isinstance(expected, list | tuple) and _has_same_items(answer.value, expected):
            advice = tr("The items are right, but their order is not. A set would keep no order.")
        raise answer.wrong(
            tr("{call} returned {value}", call=answer.call, value=answer.shown or answer.value),
            rule=tr("It should return {value}.", value=repr(expected)),
            advice=advice,
            guess=guess if answer.value is None else "",
        )


def _has_same_items(value: Any, expected: Any) -> bool:
    return isinstance(value, list) and sorted(map(repr, value)) == sorted(map(repr, expected))


def is_same(value: Any, expected: Any) -> bool:
    """`value` is plain data."""
    if isinstance(expected, dict):
        is_alike = isinstance(value, dict) and value.keys() == expected.keys()
        return is_alike and all(is_same(value[key], expected[key]) for key in expected)
    if isinstance(expected, list | tuple | set):
        if not isinstance(value, list) or len(value) != len(expected):
            return False
        if isinstance(expected, set):
            return all(any(is_same(each, item) for each in value) for item in expected)
        return all(starmap(is_same, zip(value, expected, strict=True)))
    if isinstance(expected, float) and isinstance(value, int | float):
        return math.isclose(value, expected, rel_tol=1e-9, abs_tol=1e-12)
    return bool(value == expected)
