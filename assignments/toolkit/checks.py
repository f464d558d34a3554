"""The instant checks in the notebooks. One that fails raises, with advice but no traceback."""

import ast
import copy
import hashlib
import linecache
import os
import re
import reprlib
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from .language import language, tr

Function = Callable[..., object]

_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdict = 20
_SHORT.maxstring = _SHORT.maxother = 80


class NotYet(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines instead of the traceback."""
        return f"✗ {self}".splitlines()


@contextmanager
def checking() -> Iterator[None]:
    """Goes around the checks of one exercise, and says so when they all pass."""
    try:
        yield
    except NameError as error:
        raise NotYet(
            tr(
                "Python does not know {name} yet.\n"
                "Run the cell with your answer first, and keep the function's name.\n"
                "After a restart, choose Run > Run All Above Selected Cell.",
                name=error.name,
            )
        ) from None
    print("✓", tr("Correct."))


def practise(check: Callable[[], None]) -> None:
    """Run checks that earn no points. They never raise, and grading leaves them out."""
    if "NBGRADER_EXECUTION" in os.environ:
        return
    try:
        with checking():
            check()
    except NotYet as advice:
        print(f"✗ {advice}")


def expect(
    function: Function, *arguments: object, gives: object, hint: str, any_order: bool = False
) -> None:
    """Check one call."""
    call, result = _call(function, arguments)

    def is_right(answer: object) -> bool:
        return _plain(answer, any_order) == _plain(gives, any_order)

    if not is_right(result):
        values = {"call": call, "result": _SHORT.repr(result), "wanted": _SHORT.repr(gives)}
        if any_order:
            facts = tr("{call}\n  returned  {result}\n  expected  {wanted}, in any order", **values)
        else:
            facts = tr("{call}\n  returned  {result}\n  expected  {wanted}", **values)
        if _has_a_fraction(result) and "." not in repr(gives):
            hint = tr("Whole numbers are needed here. `/` gives a float, so divide with `//`.")
        advice = _no_quotes() if is_right(_unquoted(result)) else _advice(result, hint)
        raise NotYet(f"{facts}\n{advice}")


def expect_prediction(
    function: Function,
    secret: str,
    *,
    hint: str,
    any_order: bool = False,
    slips: Mapping[Any, str] | None = None,
) -> None:
    """Check an answer without showing the right one, of which `secret` is the fingerprint.

    `slips` gives common wrong answers a hint of their own.
    """
    call, result = _call(function, ())
    if fingerprint(result, any_order) == secret:
        return
    if _unquoted(result) != _plain(result):
        doubt = tr("Check the form: your answer has quotes, which make text. Is text asked for?")
        hint = f"{doubt}\n{hint}"
    for other_form, advice in _other_forms(result):
        if fingerprint(other_form, any_order) == secret:
            hint = advice
            break
    for slip, its_hint in (slips or {}).items():
        if _plain(slip, any_order) == _plain(result, any_order):
            hint = its_hint
    verdict = tr("{call} returned {result}. Not quite.", call=call, result=_SHORT.repr(result))
    raise NotYet(f"{verdict}\n{_advice(result, hint)}")


def fingerprint(answer: object, any_order: bool = False) -> str:
    return hashlib.sha256(ascii(_plain(answer, any_order)).encode()).hexdigest()[:10]


def _call(function: Function, arguments: tuple[object, ...]) -> tuple[str, object]:
    """The call as text, and its result."""
    if not callable(function):
        raise NotYet(
            tr(
                "The function's name now stands for {value}.\n"
                "Keep the line with `def`, put `return` before your answer, "
                "and run that cell again.",
                value=_SHORT.repr(function),
            )
        )
    call = f"{function.__name__}({', '.join(map(_SHORT.repr, arguments))})"
    try:
        result = function(*copy.deepcopy(arguments))
        return call, list(result) if isinstance(result, Iterator) else result
    except NotImplementedError:
        raise NotYet(
            tr(
                "{function} is not written yet.\n"
                "Replace its line `raise NotImplementedError`, "
                "run that cell, then this one again.",
                function=function.__name__,
            )
        ) from None
    except (Exception, KeyboardInterrupt) as error:
        raise NotYet(_crash(error, call, is_prediction=not arguments)) from None


def _crash(error: BaseException, call: str, is_prediction: bool) -> str:
    stack = list(traceback.walk_tb(error.__traceback__))[1:]
    own = [(frame, line) for frame, line in stack if frame.f_globals is stack[0][0].f_globals]
    facts = tr("{call}\n  raised  {error}", call=call, error=f"{type(error).__name__}: {error}")
    if not own:
        return "\n".join([facts, tr("Keep the line with `def` as it was.")])
    name = (error.name or "") if isinstance(error, NameError) else ""
    if is_prediction and (len(name) == 1 or name.istitle()):
        advice = tr('Check the form: text needs quotes. Write "{name}", not {name}.', name=name)
        return f"{facts}\n{advice}"
    frame, line = own[-1]
    if "NBGRADER_EXECUTION" not in os.environ:  # in grading, the harness is out of reach
        with suppress(Exception):  # such as a package that is not installed yet
            from grading.harness.notebooks.help import explain_in_cell

            return explain_in_cell(error, frame, call, language())
    code = linecache.getline(frame.f_code.co_filename, line).strip()
    return "\n".join([facts, tr("Look at this line: {line}", line=code)])


def _has_a_fraction(answer: object) -> bool:
    answer = _plain(answer)
    return any(map(_has_a_fraction, answer)) if isinstance(answer, list) else type(answer) is float


def _advice(result: object, hint: str) -> str:
    if result is None:
        return tr(
            "None means that no `return` with a value was reached. `print` only shows a value."
        )
    return hint


def _no_quotes() -> str:
    return tr('Check the form: quotes make text. Write 3 and True, not "3" and "True".')


def _other_forms(answer: object) -> Iterator[tuple[object, str]]:
    """What the student may have meant, each with advice on how to write that."""
    meant = _unquoted(answer)
    yield meant, _no_quotes()
    yield [meant], tr("Check the form: the answer is a list, so put [ ] around it.")
    if isinstance(meant, list) and len(meant) == 1:
        meant = meant[0]
        yield meant, tr("Check the form: there is one pair of brackets too many.")
    if isinstance(meant, str):
        letters = re.findall(r"\w", meant)
        yield _unquoted(letters), tr("Check the form: write a list, with commas between its items.")


def _unquoted(answer: object) -> object:
    """The plain answer, with text such as "3" or "(0, 1)" read as Python would read it."""
    answer = _plain(answer)
    if isinstance(answer, list):
        return [_unquoted(item) for item in answer]
    if isinstance(answer, str):
        with suppress(ValueError, SyntaxError, TypeError):
            return _plain(ast.literal_eval(answer.title()))  # _plain made "True" lower case
    return answer


def _plain(value: object, any_order: bool = False) -> object:
    """One form for answers that mean the same, such as (1, 2.0) and [1, 2], or "A" and "a"."""
    if isinstance(value, dict):
        return {key: _plain(value[key]) for key in sorted(value, key=repr)}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=repr)
    if isinstance(value, list | tuple | range):
        items = [_plain(item) for item in value]
        return sorted(items, key=repr) if any_order else items
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value.strip().lower() if isinstance(value, str) else value
