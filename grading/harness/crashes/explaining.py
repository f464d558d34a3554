"""Explains to a beginner why their code gave no answer."""

import ast
import re
import textwrap

from ..answer import Mistake, NotStarted
from ..course import Limits
from ..language import tr, translatable
from ..outcome import Outcome
from ..source.source import Source
from ..text import shorten
from .names import hidden_name, imported_from, misplaced, missing_import, missing_self
from .scene import Scene, name_the_slip

# They fill the table of slips after names.py, since a hidden name is behind many other errors.
from . import loops, positions, wrong_types  # isort: skip  # noqa: F401

_ADVICE = {  # where no slip is recognised
    "IndexError": translatable(
        "A list of length n has the positions 0 .. n - 1, and an empty list has none."
    ),
    "KeyError": translatable("The dictionary or set does not hold this key."),
    "NameError": translatable(
        "Check the spelling, and that the name gets its value before this line runs."
    ),
    "FileNotFoundError": translatable(
        "Give the path exactly as on the sheet, from the top of your checkout."
    ),
    "UnicodeDecodeError": translatable('Name the encoding, as in open(path, encoding="utf-8").'),
    "ZeroDivisionError": translatable("Which number is 0 here? Try the call by hand."),
}
_USUAL_ADVICE = translatable(
    "Which value on this line is not what you expected? Go back to where it was made."
)
_MAX_ERROR_LENGTH = 287
_CAUSES = hidden_name, missing_import, missing_self, imported_from
_ENDLESS = ("timeout", "MemoryError")


def explain(
    outcome: Outcome, call: str, source: Source, limits: Limits, footnote: str, loop: int = 0
) -> Mistake:
    """`loop` is the line of the loop that did not end, if that is known."""
    lines = list(outcome.crash.lines)
    if outcome.error == "NotImplementedError" and lines and source.is_stub_at(lines[-1]):
        return _stub(source, lines[-1], call)
    if outcome.error == "SyntaxError" and lines and lines[-1] in source.main.unreadable:
        return source.main.unreadable[lines[-1]].but()
    if outcome.error == "ForbiddenImport" and outcome.crash.message in source.broken:
        return source.broken[outcome.crash.message].but()
    if outcome.error in _ENDLESS and lines:
        lines[-1] = loop or source.loop_at(lines[-1])
    happened, advice = _words(outcome, call, source, limits)
    shown = list(dict.fromkeys(reversed(lines)))[:4][::-1]  # a recursion shows once
    drawing = "\n".join(map(source.quote, shown))
    if lines:
        scene = Scene(outcome, source, lines[-1])
        named, values = name_the_slip(scene), scene.values()
        # How far a loop got before it was stopped is chance, and would differ from run to run.
        drawing += "".join(
            f"\n        {value}" for value in values if outcome.error not in _ENDLESS
        )
    elif outcome.error in ("NameError", "AttributeError"):
        named = misplaced(
            outcome.crash.name, source, wanted_in_class=outcome.error == "AttributeError"
        )
    else:
        named = ""
    mistake = Mistake(
        happened if drawing else re.sub(":$", ".", happened),
        drawing=drawing,
        guess=advice,
        footnote=footnote,
        cause=f"{outcome.error} {source.function_at(lines[-1]) if lines else outcome.crash.name}",
        error=outcome.error,
    )
    mistake.line = lines[-1] if lines else 0
    mistake.is_about_a_name = bool(lines) and bool(name_the_slip(scene, _CAUSES))
    return mistake.but(advice=wrapped(named), is_certain=True) if named else mistake


def wrapped(advice: str) -> str:
    lines = advice.splitlines()
    return "\n".join(
        textwrap.fill(line, 76, break_long_words=False, break_on_hyphens=False) for line in lines
    )


def _stub(source: Source, line: int, call: str) -> Mistake:
    """The student may have written the function, in a place where Python does not look."""
    stub = source.definition_at(line)
    assert stub is not None
    for other in source.definitions:
        owners = (
            {source.parent_of(other), source.parent_of(stub)} if other.name == stub.name else {None}
        )
        in_two_classes = len(owners) == 2 and all(isinstance(each, ast.ClassDef) for each in owners)
        is_written = other.name == stub.name and not source.is_stub_at(other.lineno)
        if is_written and not in_two_classes:
            advice: str = tr(
                "`{name}` is defined twice, and Python uses the last. "
                "Delete the one with `raise NotImplementedError`.",
                name=stub.name,
            )
            if source.parent_of(other) is not source.parent_of(stub):
                in_class = isinstance(source.parent_of(stub), ast.ClassDef)
                advice = misplaced(other.name, source, in_class) or advice
            drawing = "\n".join(source.quote(number) for number in sorted((other.lineno, line)))
            mistake = Mistake(
                tr("{call} ran the empty {name}, not yours:", call=call, name=stub.name),
                drawing=drawing,
                cause=f"twice {stub.name}",
                error="NotImplementedError",
            )
            return mistake.with_advice(wrapped(advice))
    return NotStarted(
        tr(
            "{name} is not written yet: {place}, still raises NotImplementedError.",
            name=stub.name,
            place=source.where(line),
        ),
        stub.name,
    )


def _words(outcome: Outcome, call: str, source: Source, limits: Limits) -> tuple[str, str]:
    """What happened, and what to do about it."""
    advice: str
    match outcome.error:
        case "timeout":
            advice = tr("Is there an endless loop? Check what ends it, and that this can happen.")
            if outcome.crash.lines and source.hides_errors_at(outcome.crash.lines[-1]):
                advice += "\n" + tr(
                    "Its `except` hides every error. Remove it to see what goes wrong."
                )
            return tr("{call} did not finish in time, and was stopped:", call=call), advice
        case "slow":
            return (
                tr(
                    "{call} is too slow: it takes more than {seconds} seconds on average.",
                    call=call,
                    seconds=format(limits.average_seconds, "g"),
                ),
                tr("Look for work inside a loop that could be done once, before the loop."),
            )
        case "RecursionError":
            return (
                tr("{call} went into an endless recursion (RecursionError):", call=call),
                tr(
                    "Each call must come closer to a case that makes no further call.\n"
                    "Trace it by hand on the smallest input. Does it go back to where it came from?"
                ),
            )
        case "MemoryError":
            return (
                tr(
                    "{call} used more than {megabytes} MB of memory, and was stopped:",
                    call=call,
                    megabytes=format(limits.megabytes, "g"),
                ),
                tr("Does a list keep growing, for instance in a loop that never ends?"),
            )
        case "NotImplementedError":
            return (
                tr("{call} reached a line of the stub:", call=call),
                tr("Delete this line once your own code is there."),
            )
        case "input":
            return (
                tr("{call} waited for input():", call=call),
                tr("Nobody types while the tests run. Use the function's arguments instead."),
            )
        case "more input":
            return (
                tr("{call} asked for more input than was typed:", call=call),
                tr("Does it call input() once too often, or miss the line that should end it?"),
            )
        case "SystemExit":
            return (
                tr("{call} tried to exit the program:", call=call),
                tr("Use `return` to leave a function, not an exit."),
            )
        case "ForbiddenImport":
            return (
                tr(
                    "{call} imports {module}, which is not allowed:",
                    call=call,
                    module=outcome.crash.message,
                ),
                tr(
                    "Use only Python's standard library, the given code and the packages on the "
                    "sheet.\n"
                    "If it is a file of yours, it must lie beside {file}, and be handed in too.",
                    file=source.name,
                ),
            )
        case "disk":
            return (
                tr("{call} wrote too much to the disk, and was stopped.", call=call),
                tr("Does a loop keep writing to a file?"),
            )
        case "died":
            return (
                tr("{call} made Python exit or crash, or returned far too much.", call=call),
                tr("Look for a call that ends the program, or for a raised recursion limit."),
            )
        case "NameError" | "AttributeError" if not outcome.crash.lines:
            return (
                tr(
                    "{call} needs {name}, which is missing from {file}.",
                    call=call,
                    name=outcome.crash.name,
                    file=source.name,
                ),
                tr("Keep every name as it was given. Check its spelling and its indentation."),
            )
        case "TypeError" if not outcome.crash.lines:
            return (
                tr(
                    "{call} cannot be called like this: {error}",
                    call=call,
                    error=outcome.crash.message,
                ),
                tr("Keep the `def` line as it was given."),
            )
    advice = tr(_ADVICE.get(outcome.error, _USUAL_ADVICE))
    if "NoneType" in outcome.crash.message:
        advice = tr(
            "A value here is None. Does a function lack its `return`, or return None at times?\n"
            "random.shuffle, .sort and .append also return None: they change the list itself."
        )
    if outcome.error in ("FileNotFoundError", "OSError") and "\\" in outcome.crash.message:
        advice = tr(
            "Write paths with /. A backslash works only on Windows, and \\t or \\n not even there."
        )
    error = shorten(f"{outcome.error}: {outcome.crash.message}".rstrip(": "), _MAX_ERROR_LENGTH)
    return tr("{call} stopped with {error}", call=call, error=error), advice
