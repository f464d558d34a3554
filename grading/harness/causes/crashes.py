"""Explains to a beginner why their code gave no answer."""

from ..answer import Mistake, NotStarted
from ..code.process import Outcome
from ..code.source import Source
from ..course import Limits
from ..text import shorten

_ADVICE = {
    "IndexError": "A list of length n has the positions 0 .. n - 1, and an empty list has none.\n"
    "Print the position and the length just before this line.",
    "KeyError": "The dictionary or set does not hold this key. Print both just before this line.",
    "NameError": "Check the spelling, and that the name gets its value before this line runs.",
    "UnboundLocalError": "On some way through the function, this variable never gets a value.",
    "ZeroDivisionError": "Which number is 0 here? Try the call by hand.",
}
_USUAL_ADVICE = "Print the values on this line just before it runs, and look for a surprise."


def explain(outcome: Outcome, call: str, source: Source, limits: Limits, footnote: str) -> Mistake:
    lines = list(outcome.lines)
    if outcome.error == "NotImplementedError" and lines and source.is_stub_at(lines[-1]):
        function = source.function_at(lines[-1])
        return NotStarted(
            f"{function} is not written yet: {source.name}, line {lines[-1]}, "
            "still raises NotImplementedError.",
            function,
        )
    if outcome.error == "timeout" and lines:
        lines[-1] = source.loop_at(lines[-1])
    happened, advice = _words(outcome, source, limits)
    shown = list(dict.fromkeys(reversed(lines)))[:4][::-1]  # a recursion shows once
    return Mistake(
        f"{call} {happened}",
        drawing="\n".join(map(source.quote, shown)),
        advice=advice,
        footnote=footnote,
        error=outcome.error,
        cause=f"{outcome.error} {source.function_at(lines[-1]) if lines else outcome.name}",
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
        case "SystemExit":
            return "tried to exit the program:", "Use `return` to leave a function, not an exit."
        case "ForbiddenImport":
            return (
                f"imports {outcome.message}, which is not allowed:",
                "Use only Python's standard library and the given code.",
            )
        case "disk":
            return "wrote too much to the disk, and was stopped.", "The task needs no files."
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
