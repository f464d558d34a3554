"""Explains to a beginner why their code gave no answer."""

import ast
import textwrap

from ..answer import Mistake, NotStarted
from ..code.process import Outcome
from ..code.source import Source
from ..course import Limits
from ..text import shorten
from .names import misplaced  # first, since a hidden name is behind many other errors
from .scene import Scene
from .slips import name_the_slip

from . import kinds, loops, positions  # isort: skip  # noqa: F401 - they fill the table of slips

_ADVICE = {  # where no slip is recognised
    "IndexError": "A list of length n has the positions 0 .. n - 1, and an empty list has none.",
    "KeyError": "The dictionary or set does not hold this key.",
    "NameError": "Check the spelling, and that the name gets its value before this line runs.",
    "FileNotFoundError": "Give the path exactly as on the sheet, from the top of your checkout.",
    "UnicodeDecodeError": 'Name the encoding, as in open(path, encoding="utf-8").',
    "ZeroDivisionError": "Which number is 0 here? Try the call by hand.",
}
_USUAL_ADVICE = "Which value on this line is not what you expected? Go back to where it was made."
_ENDLESS = ("timeout", "MemoryError")


def explain(outcome: Outcome, call: str, source: Source, limits: Limits, footnote: str) -> Mistake:
    lines = list(outcome.lines)
    if outcome.error == "NotImplementedError" and lines and source.is_stub_at(lines[-1]):
        return _stub(source, lines[-1], call)
    if outcome.error == "ForbiddenImport" and outcome.message in source.broken:
        return source.broken[outcome.message].but()
    if outcome.error in _ENDLESS and lines:
        lines[-1] = source.loop_at(lines[-1])
    happened, advice = _words(outcome, source, limits)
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
        named = misplaced(outcome.name, source, wanted_in_class=outcome.error == "AttributeError")
    else:
        named = ""
    mistake = Mistake(
        f"{call} {happened}",
        drawing=drawing,
        advice=advice,
        footnote=footnote,
        cause=f"{outcome.error} {source.function_at(lines[-1]) if lines else outcome.name}",
        error=outcome.error,
    )
    return mistake.with_advice(wrapped(named)) if named else mistake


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
            advice = (
                f"`{stub.name}` is defined twice, and Python uses the last. Delete the one with "
                "`raise NotImplementedError`."
            )
            if source.parent_of(other) is not source.parent_of(stub):
                in_class = isinstance(source.parent_of(stub), ast.ClassDef)
                advice = misplaced(other.name, source, in_class) or advice
            drawing = "\n".join(source.quote(number) for number in sorted((other.lineno, line)))
            mistake = Mistake(
                f"{call} ran the empty {stub.name}, not yours:",
                drawing=drawing,
                cause=f"twice {stub.name}",
                error="NotImplementedError",
            )
            return mistake.with_advice(wrapped(advice))
    return NotStarted(
        f"{stub.name} is not written yet: {source.where(line)}, still raises NotImplementedError.",
        stub.name,
    )


def _words(outcome: Outcome, source: Source, limits: Limits) -> tuple[str, str]:
    """What happened, and what to do about it."""
    match outcome.error:
        case "timeout":
            advice = "Is there an endless loop? Check what ends it, and that this can happen."
            if outcome.lines and source.hides_errors_at(outcome.lines[-1]):
                advice += "\nIts `except` hides every error. Remove it to see what goes wrong."
            return "did not finish in time, and was stopped:", advice
        case "slow":
            return (
                f"is too slow: it takes more than {limits.average_seconds:g} seconds on average.",
                "Look for work inside a loop that could be done once, before the loop.",
            )
        case "RecursionError":
            return (
                "went into an endless recursion (RecursionError):",
                "Each call must come closer to a case that makes no further call.\n"
                "Trace it by hand on the smallest input. Does it go back to where it came from?",
            )
        case "MemoryError":
            return (
                f"used more than {limits.megabytes:g} MB of memory, and was stopped:",
                "Does a list keep growing, for instance in a loop that never ends?",
            )
        case "NotImplementedError":
            return "reached a line of the stub:", "Delete this line once your own code is there."
        case "input":
            return (
                "waited for input():",
                "Nobody types while the tests run. Use the function's arguments instead.",
            )
        case "more input":
            return (
                "asked for more input than was typed:",
                "Does it call input() once too often, or miss the line that should end it?",
            )
        case "SystemExit":
            return "tried to exit the program:", "Use `return` to leave a function, not an exit."
        case "ForbiddenImport":
            return (
                f"imports {outcome.message}, which is not allowed:",
                "Use only Python's standard library, the given code and the packages on the "
                "sheet.\n"
                f"If it is a file of yours, it must lie beside {source.name}, "
                "and be handed in too.",
            )
        case "disk":
            return (
                "wrote too much to the disk, and was stopped.",
                "Does a loop keep writing to a file?",
            )
        case "died":
            return (
                "made Python exit or crash, or returned far too much.",
                "Look for a call that ends the program, or for a raised recursion limit.",
            )
        case "NameError" | "AttributeError" if not outcome.lines:
            return (
                f"needs {outcome.name}, which is missing from {source.name}.",
                "Keep every name as it was given. Check its spelling and its indentation.",
            )
        case "TypeError" if not outcome.lines:
            return (
                f"cannot be called like this: {outcome.message}",
                "Keep the `def` line as it was given.",
            )
    advice = _ADVICE.get(outcome.error, _USUAL_ADVICE)
    if "NoneType" in outcome.message:
        advice = (
            "A value here is None. Does a function lack its `return`, or return None at times?\n"
            "random.shuffle, .sort and .append also return None: they change the list itself."
        )
    return shorten(f"stopped with {outcome.error}: {outcome.message}".rstrip(": "), 300), advice
