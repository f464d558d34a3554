"""Turns a test's failed `assert`, or its own exception, into a Mistake about the student's call."""

import linecache
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from traceback import extract_tb, walk_tb
from typing import Any

from ..answer import Call, Mistake
from ..execution.session import footnote
from ..execution.student import Student
from ..importing.handles import described, remote
from ..language import tr
from ..outcome import Outcome
from ..text import shorten

_EQUALITY = re.compile(r"assert(\w*(?<!Not)(?<!NotAlmost)(?<!Count)(?<!Less)(?<!Greater)Equal|Is)")
_CONSTANT = {"assertTrue": True, "assertFalse": False, "assertIsNone": None}
_NOT_RAISED = re.compile(r"DID NOT RAISE \W*(?:class ')?(?:\w+\.)*(\w+)|^(\w+) not raised")
_FAMILIES = {kind: kind for kind in ("str", "list", "tuple", "set", "dict", "bytes")}
_FAMILIES |= {"int": "number", "float": "number"}
_LONG = 60  # from here on, a difference is hard to see


@dataclass
class _Failure:
    sides: tuple[object, ...] = ()  # that should be equal
    advice: str = ""  # the teacher's own
    text: str = ""


def from_assert(error: BaseException, student: Student, compared: tuple[object, ...]) -> Mistake:
    """`compared` is the last comparison that pytest has explained: a sign and two values."""
    try:
        return _explained(error, student, _failure(error, compared))
    except Exception:  # the values are the student's, and mere words must not cost the mark
        return Mistake(tr("The test's condition is not met."))


def _explained(error: BaseException, student: Student, failure: _Failure) -> Mistake:
    if not student.outcomes:
        return Mistake(failure.text, advice=failure.advice)
    call, outcome, expected = _subject(student, failure.sides)
    drawing, rule = "", failure.text
    if missing := _NOT_RAISED.search(str(error)):
        rule = tr("It must raise {error}.", error=missing[1] or missing[2])
    elif expected:
        rule = tr("The test expects {value}", value=described(expected[0], 300))
        rule = "\n".join([rule, *_difference(_result(call, outcome), expected[0])])
    elif failure.sides:
        one, other = (described(side, 300) for side in failure.sides)
        rule = tr("The test needs these two to be equal:") + f"\n    {one}\n    {other}"
        rule, drawing = "\n".join([rule, *_difference(*failure.sides)]), _statement(error, student)
    elif call.operation:
        drawing = _statement(error, student)
    happened, last = _happened(call, outcome), next(reversed(student.outcomes))
    is_object = call.operation and remote(call.operation.result)
    return Mistake(
        happened,
        drawing=drawing,
        rule=rule,
        advice=failure.advice,
        guess=_guess(call, outcome, bool(missing)) if expected or missing else "",
        footnote=footnote(outcome, call),
        cause=f"{happened} {rule}",
        call=last if is_object else call,  # only a later call shows whether an object is right
    )


def _failure(error: BaseException, compared: tuple[object, ...]) -> _Failure:
    text = re.split(r"\n *\+ +(?:where|and) ", str(error))[0]  # the rest is our inside
    if not isinstance(error, AssertionError):
        told = shorten(f"{type(error).__name__}: {error}", 300)
        return _Failure(text=tr("The test could not go on with that: {error}", error=told))
    for frame, _ in walk_tb(error.__traceback__):
        name, values = frame.f_code.co_name, frame.f_locals
        if frame.f_globals.get("__name__") == "unittest.case" and name.startswith("assert"):
            given = [values.get(each) for each in frame.f_code.co_varnames[1:3]]
            sides = tuple(given) if _EQUALITY.fullmatch(name) else ()
            sides = (given[0], _CONSTANT[name]) if name in _CONSTANT else sides
            advice = str(values.get("msg") or "")
            return _Failure(sides, advice, shorten(text.removesuffix(f" : {advice}"), 500))
    advice, found, rest = f"\n{text}".partition("\nassert ")
    if not found:
        return _Failure(text=shorten(text, 2000) or tr("The test's condition is not met."))
    is_whole = not re.search(r" (and|or) |^not ", re.sub(r"'.*'", "", rest.partition("\n")[0]))
    sides = compared[1:] if is_whole and compared[:1] in (("==",), ("is",)) else ()
    condition = shorten(rest.partition("\n")[0], 300)
    return _Failure(
        sides, advice.strip(), tr("This must hold, but does not: {condition}", condition=condition)
    )


def _subject(student: Student, sides: tuple[object, ...]) -> tuple[Call, Outcome, list[object]]:
    """The call whose result is one of the sides, and then the other side. Else the last call."""
    calls = [pair for pair in reversed(student.outcomes.items())][:20]  # noqa: C416
    for n, side in enumerate(sides):
        for call, outcome in (
            calls[:1] if side is None or type(side) in (bool, int) and n else calls
        ):
            if _result(call, outcome) is side and not (outcome.error or call.is_program):
                return call, outcome, [sides[1 - n]]
    return *calls[0], []


def _result(call: Call, outcome: Outcome) -> object:
    return call.operation.result if call.operation else outcome.value


def _happened(call: Call, outcome: Outcome) -> str:
    result = _result(call, outcome)
    value = outcome.shown or described(result, 300)
    if outcome.error:
        told = shorten(f"{outcome.error}: {outcome.crash.message}".rstrip(": "), 300)
        return tr("{call} raised {error}", call=call.shown, error=told)
    if call.is_program or (result is None and (outcome.screen.printed or " = " in call.code)):
        return tr("{call} did not do what the test expects.", call=call.shown)
    if call.operation and call.operation.attribute:
        return tr("{name} is {value}", name=call.shown, value=value)
    return tr("{call} returned {value}", call=call.shown, value=value)


def _guess(call: Call, outcome: Outcome, should_raise: bool) -> str:
    if should_raise:
        return tr("Use `raise`. To return or to print an error is not to raise it.")
    if _result(call, outcome) is None and not (call.operation and call.operation.attribute):
        return tr("Did you forget `return`? Without it a function gives None; print is no help.")
    return ""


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


def _statement(error: BaseException, student: Student) -> str:
    """Of the test, as the teacher wrote it."""
    frames = extract_tb((error.__cause__ or error).__traceback__)
    own = [each for each in frames if Path(each.filename).parent.name == student.assignment.name]
    lines = [
        line
        for each in own[-1:]
        for line in linecache.getlines(each.filename)[(each.lineno or 1) - 1 : each.end_lineno]
    ]
    return textwrap.dedent("".join(lines[:6])).rstrip()
