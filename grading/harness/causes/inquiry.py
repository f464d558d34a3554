"""A closer look at a test's failure, and the notes on code that may surprise its author."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ..answer import Mistake, NotStarted
from ..code.student import Student
from ..language import tr
from .crashes import wrapped
from .findings import findings, surprising_findings
from .state import reproduced

_MAX_NOTES = 2


def looked_into(
    mistake: Mistake, student: Student, test: Callable[[], object], trusted: set[str]
) -> Mistake:
    """`trusted` are the functions of the steps that have passed, and all that those use."""
    source = student.source
    if isinstance(mistake, NotStarted) or source is None or student.unusable:
        return mistake
    with suppress(Mistake):  # the file does not load a second time
        mistake = reproduced(mistake, student, test)
    if mistake.cause.startswith("state "):
        return mistake
    # Where a crash has been explained, reading the code has nothing to add.
    if mistake.is_certain and mistake.error.endswith("Error") and mistake.error != "MemoryError":
        return mistake
    suspects = student.used_by(student.function) - trusted
    if mistake.call and mistake.call.is_program:
        suspects = {node.name for node in source.definitions} - trusted
    unwrapped = mistake.advice.replace("\n", " ")
    for finding in findings(source, within=suspects):
        if (
            source.function_at(finding.line) in suspects
            and source.where(finding.line) not in unwrapped
        ):
            look = tr("Look at {place}", place=source.quote(finding.line))
            pointer = f"{look}\n{wrapped(finding.advice)}"
            # A line is worth more than a test's guesses, but less than its diagnosis.
            parts = [mistake.advice, pointer] if mistake.is_certain else [pointer, mistake.advice]
            return mistake.but(advice="\n\n".join(filter(None, parts)))
    return mistake


def surprises(student: Student, mistakes: Iterable[Mistake]) -> list[str]:
    """Those that no failure has shown."""
    source, shown = student.source, "".join(map(str, mistakes))
    if source is None or student.unusable:
        return []
    found = (f for f in surprising_findings(source) if source.quote(f.line) not in shown)
    return [f"{source.quote(f.line)}\n{wrapped(f.advice)}" for f in found][:_MAX_NOTES]
