"""Something that could make a mark wrong. While it is open, that mark is not final."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from grading.record.entries import Item
from grading.support.files import short_digest


class Kind(NamedTuple):
    remedy: str  # if the mark is wrong
    as_it_is: str = ""  # what the teacher says by settling it. Without that, they must choose.


KINDS = {
    "changed": Kind("Change it on the marking page.", "Your mark and comments stand."),
    "conflict": Kind("Give the right mark on the marking page."),
    "witness": Kind("Give your own mark on the marking page.", "Those tests earn nothing."),
    "files": Kind(
        "Give the right files with `grade --student`, or mark it yourself.",
        "The files that were graded count.",
    ),
    "draft": Kind("Take it back with `celltower withdraw`.", "The draft counts."),
    "newer": Kind("Download it, and grade that.", "The hand-in that is here counts."),
    "time": Kind(
        "Give a new worksheet with `grade --roster`, or the files with --student and --submitted.",
        "The time of handing in counts as it is.",
    ),
    "rule": Kind(
        "Correct that option or list, and give it to `grade`.",
        "The late penalty, or none, is right.",
    ),
    "person": Kind("If so, say it with `celltower merge`.", "They are somebody else."),
    "absent": Kind(
        "If they need not hand in, use `celltower excuse` or `celltower leave`.",
        "They handed in nothing.",
    ),
    "excused": Kind("If it counts, use `celltower excuse` with --undo.", "They stay excused."),
    "edit": Kind("Change or empty it on the marking page.", "The record's mark stands."),
}


@dataclass(frozen=True)
class Doubt:
    """About one mark."""

    kind: str
    text: str  # for the teacher
    evidence: object = ""  # a settlement holds while this stays the same
    item: Item | None = None

    @property
    def key(self) -> str:
        return short_digest(self.kind, self.evidence)


@dataclass(frozen=True)
class Question:
    """A doubt as the teacher is asked it: once, for all the marks that have it."""

    assignment: str
    kind: str
    text: str
    students: list[str]

    @property
    def id(self) -> str:
        return f"{self.kind}-{short_digest(self.assignment, self.text, self.students)[:4]}"

    @property
    def remedy(self) -> str:
        return KINDS[self.kind].remedy

    @property
    def as_it_is(self) -> str:
        return KINDS[self.kind].as_it_is


def questions(doubts: Iterable[tuple[str, str, Doubt]]) -> list[Question]:
    """Each doubt comes with its assignment and its student."""
    found: dict[tuple[str, str, str], Question] = {}
    for assignment, student, doubt in doubts:
        key = assignment, doubt.kind, doubt.text
        students = found.setdefault(key, Question(*key, [])).students
        students += [student] if students[-1:] != [student] else []
    return [found[key] for key in sorted(found)]
