"""A person's mark for one assignment, with all that it rests on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from grading.files import short_digest
from grading.handins.deadline import Lateness
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.language import spoken
from grading.harness.report.scores import total
from grading.run.result import CODE, Result

from .cells import CellMark

# Only "graded" is final. "error" is a fault of the grader.
MarkStatus = Literal["graded", "pending", "review", "unfinished", "missing", "refused", "error"]


@dataclass
class Part:
    """The code, or one notebook."""

    scores: dict[str, float | None] = field(default_factory=dict)  # by cell; None is still open
    by_teacher: set[str] = field(default_factory=set)  # the cells whose mark is the teacher's
    comments: dict[str, str] = field(default_factory=dict)
    flagged: bool = False
    doubts: dict[str, str] = field(default_factory=dict)  # what changed under the teacher's marks
    max_score: float = 0

    @property
    def beyond(self) -> float:
        return max(0, total([self.score, -self.max_score]))

    @property
    def score(self) -> float:
        return total(score or 0 for score in self.scores.values())

    @property
    def open_cells(self) -> int:
        return sum(score is None for score in self.scores.values())


def _detail(default: Any) -> Any:
    return field(default_factory=default, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Mark:
    assignment: str
    student: str
    name: str
    email: str
    platform_id: str
    score: float  # after the late penalty; a bonus can lift it above max_score
    max_score: float
    late_penalty: float
    pending: int  # answers that are still to be marked
    status: MarkStatus
    platform: str = _detail(str)
    origin: str = _detail(str)  # their folder or file on the platform
    known_as: Person | None = _detail(lambda: None)
    partners: list[str] = _detail(list)
    handin: Handin = _detail(lambda: Handin(""))
    lateness: Lateness = _detail(Lateness)
    result: Result | None = _detail(lambda: None)
    parts: dict[str, Part] = _detail(dict)
    warnings: list[str] = _detail(list)  # for the teacher
    work: str = _detail(str)  # of the hand-in, as it was delivered
    cells: dict[str, CellMark] = _detail(dict)  # by notebook/cell
    flags: set[str] = _detail(set)  # the notebooks that the teacher has flagged
    is_entered: bool = _detail(bool)  # from a table: there is nothing to hand in
    is_listed: bool = _detail(bool)  # on a roster
    result_name: str = _detail(str)
    # Why work of theirs may be somewhere else. Then having none is not a final zero.
    whereabouts: str = _detail(str)

    @cached_property
    def stamp(self) -> str:
        """It changes with anything that a page or the gradebook shows of the mark."""
        own = [cell for cell in self.cells.values() if cell.scores or cell.comments]
        subjects = {cell.subject for cell in self.cells.values()}
        result = self.result and (self.result_name, self.result.score, self.result.grader_fault)
        handin = replace(self.handin, files={}), self.handin.is_kept
        maxima = [(key, cell.maximum) for key, cell in self.cells.items()]
        rest = self.lateness, self.partners, self.warnings, self.whereabouts, sorted(self.flags)
        return short_digest(self, own, subjects, result, handin, maxima, rest)

    @property
    def person(self) -> Person:
        return self.known_as or Person(self.name or self.student, self.email, self.platform_id)

    @property
    def bonus(self) -> float:
        """The part of `score` that is shown apart."""
        code = self.parts.get(CODE, Part())
        earned = code.beyond if code.by_teacher or not self.result else self.result.code.bonus
        return round(earned * (1 - self.lateness.share), 2)

    @property
    def out_of(self) -> str:
        bonus = f" (of which {self.bonus:g} bonus)" if self.bonus else ""
        return f"{self.score:g}/{self.max_score:g}{bonus}"

    @property
    def notes(self) -> list[str]:
        """In English."""
        return [note for note in (*self.handin.notes, self.lateness.note) if note]

    @property
    def retold_notes(self) -> list[str]:
        """For the student, in their language."""
        late = " ".join(map(spoken, self.lateness.sentences)) or self.lateness.note
        notes = [spoken(note) for note in (self.handin.refusal, *self.handin.notes) if note]
        return [*notes, late] if late else notes

    @property
    def doubts(self) -> list[str]:
        parts = self.parts.items()
        return [f"{name}/{cell}: {why}" for name, p in parts for cell, why in p.doubts.items()]
