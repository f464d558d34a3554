"""Puts a test's failed `assert`, or its own exception, into words about the student's call."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..answer import Call, Mistake
from ..execution.session import footnote
from ..execution.student import Student
from ..language import tr
from ..text import shorten
from ..worker.failures import Failure, failure_of

_FAMILIES = {kind: kind for kind in ("str", "list", "tuple", "set", "dict", "bytes")}
_FAMILIES |= {"int": "number", "float": "number"}
_LONG = 60  # from here on, a difference is hard to see


def from_assert(error: BaseException, student: Student, compared: tuple[object, ...]) -> Mistake:
    """For a test with the `student` fixture."""
    try:
        failure = failure_of(error, compared)
        if not student.outcomes:
            return Mistake(_rule(failure, None), advice=failure.advice)
        call, which = _subject(student, failure.sides)
        outcome = student.outcomes[call]
        value = outcome.shown or described(outcome.value, 300)
        happened = tr("{call} returned {value}", call=call.shown, value=value)
        if outcome.error:
            told = shorten(f"{outcome.error}: {outcome.crash.message}".rstrip(": "), 300)
            happened = tr("{call} raised {error}", call=call.shown, error=told)
        elif call.is_program or (outcome.value is None and outcome.screen.printed):
            happened = tr("{call} did not do what the test expects.", call=call.shown)
        return mistake_for(failure, happened, call, which).but(footnote=footnote(outcome, call))
    except Exception:  # the values are the student's, and mere words must not cost the mark
        return Mistake(tr("The test's condition is not met."))


def mistake_for(
    failure: Failure, happened: str, call: Call, which: int | None = None, is_call: bool = True
) -> Mistake:
    """`which` of the sides is the student's, if that is known."""
    rule, guess = _rule(failure, which), ""
    if failure.kind == "not raised":
        guess = tr("Use `raise`. To return or to print an error is not to raise it.")
    elif which is not None and is_call and failure.sides[which] is None:
        guess = tr("Did you forget `return`? Without it a function gives None; print is no help.")
    cause = f"{happened} {rule}"
    return Mistake(happened, rule=rule, advice=failure.advice, guess=guess, cause=cause, call=call)


def described(value: object, length: int) -> str:
    try:
        return shorten(repr(value), length)
    except (ValueError, RecursionError):  # too many digits, or too deep
        return f"{type(value).__name__}(...)"


def _rule(failure: Failure, which: int | None) -> str:
    sides, text = failure.sides, shorten(failure.text, 2000 if failure.kind == "words" else 300)
    if sides and which is not None:
        rule = tr("The test expects {value}", value=described(sides[1 - which], 300))
        return "\n".join([rule, *_difference(sides[which], sides[1 - which])])
    if sides:
        shown = (f"    {described(side, 300)}" for side in sides)
        rule = tr("The test needs these two to be equal:")
        return "\n".join([rule, *shown, *_difference(*sides)])
    match failure.kind:
        case "not raised":
            return tr("It must raise {error}.", error=text)
        case "condition":
            return tr("This must hold, but does not: {condition}", condition=text)
        case "error":
            return tr("The test could not go on with that: {error}", error=text)
        case "left out":
            return tr("The test was skipped, so it earns nothing: {reason}", reason=text)
    return text or tr("The test's condition is not met.")


def _subject(student: Student, sides: tuple[object, ...]) -> tuple[Call, int | None]:
    """The call whose result is one of the sides, and which. Else the last call."""
    calls = [pair for pair in reversed(student.outcomes.items())][:20]  # noqa: C416
    for n, side in enumerate(sides):
        is_common = side is None or (type(side) in (bool, int) and n)
        for call, outcome in calls[:1] if is_common else calls:
            if outcome.value is side and not (outcome.error or call.is_program):
                return call, n
    return calls[0][0], None


def _difference(one: Any, other: Any) -> Iterator[str]:
    """Where two long values first differ, or that only their types do."""
    kinds = type(one).__name__, type(other).__name__
    families = {_FAMILIES.get(kind) for kind in kinds}
    if len(families) == 2 and None not in families:
        yield tr("The types differ: {one} is not {other}.", one=kinds[0], other=kinds[1])
    elif len(described(one, 999) + described(other, 999)) > 2 * _LONG:
        with suppress(Exception):
            place, one, other = _first_difference(one, other)
            if place:
                yield tr("They first differ at {place}:", place=place)
                yield from (f"    {described(side, 100)}" for side in (one, other))


def _first_difference(one: Any, other: Any) -> tuple[str, object, object]:
    if type(one) is type(other) is dict:
        key = next(key for key in (*one, *other) if one.get(key, ...) != other.get(key, ...))
        place, *rest = _first_difference(one.get(key, ...), other.get(key, ...))
        return f"[{key!r}]{place}", rest[0], rest[1]
    if type(one) is not type(other) or type(one) not in (str, list, tuple):
        return "", one, other
    n = next(n for n in range(len(one) + 1) if one[n : n + 1] != other[n : n + 1])
    if type(one) is str and len(one + other) <= 2 * _LONG:
        return "", one, other
    if type(one) is str or n in (len(one), len(other)):
        start = max(n - 10, 0) if type(one) is str else n
        return f"[{start}:]", one[start:], other[start:]
    place, *rest = _first_difference(one[n], other[n])
    return f"[{n}]{place}", rest[0], rest[1]
