"""The notes on code that may surprise its author."""

from collections.abc import Iterable

from ..answer import Mistake
from ..code.student import Student
from .crashes import wrapped
from .findings import surprising_findings

_MAX_NOTES = 2


def surprises(student: Student, mistakes: Iterable[Mistake]) -> list[str]:
    """Those that no failure has shown."""
    source, shown = student.source, "".join(map(str, mistakes))
    if source is None or student.unusable:
        return []
    quoted = ((source.quote(each.line), each.advice) for each in surprising_findings(source))
    new = [pair for pair in quoted if pair[0].partition("\n")[2].strip() not in shown]
    return [f"{quote}\n{wrapped(advice)}" for quote, advice in new[:_MAX_NOTES]]
