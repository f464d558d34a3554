"""What the observer saw of one example, checked, since the student's code could have forged it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from grading.course.variants import Example
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.execution.student import Student
from grading.harness.language import translatable
from grading.harness.shapes import fits
from grading.run.confinement import confinement

from . import observer
from .listing import Excerpt, Unfit

_NOTE = tuple[int, str, dict[str, str] | str | None]
_REPLY = tuple[list[_NOTE], str, str | None, int, str]


class Note(NamedTuple):
    line: int
    expression: str  # empty before a statement
    seen: Any  # the expression's value, or the variables by name


@dataclass(frozen=True)
class Run:
    example: Example
    notes: list[Note]
    ending: str  # "returned", the name of an exception, or empty if it is not known
    value: str | None
    line: int  # of the exception
    printed: str

    @property
    def prints(self) -> bool:
        return bool(self.printed) and self.value == "None"

    @property
    def result(self) -> str | None:
        """What it returns or prints, if that is short enough to write down."""
        if self.ending != "returned":
            return None
        is_short = len(self.printed) <= 80 and self.printed.count("\n") < 4
        return (self.printed if is_short else None) if self.prints else self.value

    def visits(self, *lines: int) -> list[int]:
        """The places in `notes` at which one of these lines is about to run."""
        notes = enumerate(self.notes)
        return [place for place, note in notes if note.line in lines and not note.expression]


class Runner:
    """A confined process for one student. Close it."""

    def __init__(self, assignment: Assignment, private: list[Path]) -> None:
        plain = replace(assignment, packages=())
        self._process = Student(plain, Path(observer.__file__), 0, confinement(plain, private))

    def run(self, listing: Excerpt, example: Example) -> Run:
        self._process.begin("")
        try:
            answer = self._process.call("observe", listing.text, example.code, example.typed)
        except Mistake:
            raise Unfit(translatable("{name} does not end, or ends Python.")) from None
        if not fits(answer.value, _REPLY):
            raise Unfit(translatable("{name} does not end, or ends Python."))
        notes, *rest = answer.value
        kept = [Note(*note) for note in notes if isinstance(note[2], dict) != bool(note[1])]
        return Run(example, kept, *rest)

    def close(self) -> None:
        self._process.close()
