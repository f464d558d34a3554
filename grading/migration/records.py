"""The record of format 2, into which format 1 is read too."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from grading.handins.deadline import Lateness
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.errors import UserError
from grading.harness.language import ENGLISH
from grading.harness.notebooks.cells import Cell
from grading.run.store import Store

# How often celltower has written the gradebook, and how often anyone has.
Revision = tuple[int, int]


@dataclass
class OwnMark:
    """The teacher's mark and comment for one cell, and what the mark was given for."""

    score: float | None = None
    extra: float | None = None
    comment: str | None = None
    maximum: float = 0
    work: str = ""  # a digest
    flagged: bool = False  # by us. Clearing the flag in the formgrader confirms the mark.
    revision: Revision = (0, 0)  # of the first gradebook that holds it

    @property
    def is_mark(self) -> bool:
        return self.score is not None or bool(self.extra)

    @property
    def shown(self) -> str:
        score = "" if self.score is None else f"{self.score:g}"
        return f"{score or 'automatic'} + {self.extra:g}" if self.extra else score

    @property
    def content(self) -> tuple[float | None, float | None, str | None]:
        return self.score, self.extra or None, self.comment or None


@dataclass
class Enrolment:
    """A person's place in one assignment. Cells are named as `notebook/cell`."""

    person: str
    folder: str = ""  # under which the download has them
    platform: str = ""
    platform_id: str = ""
    origin: str = ""  # their newest folder or file on the platform, to name the feedback after
    warnings: tuple[str, ...] = ()
    extension: str = ""
    lateness: Lateness = field(default_factory=Lateness)
    work: dict[str, str] = field(default_factory=dict)  # a digest of what each cell shows
    own_marks: dict[str, OwnMark] = field(default_factory=dict)
    logged: dict[str, str] = field(default_factory=dict)  # the mark and its grounds, as last logged


@dataclass
class Round:
    """One assignment, as this class took it."""

    name: str
    title: str = ""
    spoken_title: str = ""  # in the students' language
    settings: dict[str, Any] = field(default_factory=dict)  # the options that later runs keep
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # the gradebook's, by notebook
    # By student id. That is the person's id, unless format 1 gave them one for each assignment.
    students: dict[str, Enrolment] = field(default_factory=dict)
    handins: list[Handin] = field(default_factory=list)  # the oldest first
    groups: dict[str, list[str]] = field(default_factory=dict)  # Moodle's, by their folder
    declared_groups: list[list[str]] = field(default_factory=list)
    bonus: float = 0  # what the code can earn beyond its points
    similar: int = 0  # pairs of students whose code stands out as alike
    finished: bool = False

    @property
    def language(self) -> str:
        return str(self.settings.get("language") or ENGLISH)

    @property
    def heading(self) -> str:
        """Of a student's feedback."""
        return f"{self.name}: {self.spoken_title or self.title}"

    def team(self, student: str) -> set[str]:
        """The students and groups whose hand-ins count for this one."""
        moodles = ([group, *members] for group, members in self.groups.items())
        teams = (team for team in (*moodles, *self.declared_groups) if student in team)
        return {student}.union(*teams)

    def partners(self, student: str) -> list[str]:
        return sorted(self.team(student) & self.students.keys() - {student})

    def handins_of(self, student: str) -> list[Handin]:
        team = self.team(student)
        return [handin for handin in self.handins if handin.student in team]

    def handin(self, student: str) -> Handin:
        """The one that counts."""
        standing = [handin for handin in self.handins_of(student) if not handin.withdrawn]
        real = [handin for handin in standing if handin.digests or not handin.missing]
        return (real or standing or [Handin(student, missing=True)])[-1]

    def student_of(self, person: str) -> str | None:
        return next((s for s, place in self.students.items() if place.person == person), None)

    @property
    def maxima(self) -> dict[str, float]:
        return {
            f"{notebook}/{cell.name}": cell.points
            for notebook, cells in self.cells.items()
            for cell in cells
            if cell.points is not None
        }


@dataclass
class Record:
    out: Path
    number: int  # drawn at random, and stamped on the gradebook
    people: dict[str, Person] = field(default_factory=dict)
    rounds: dict[str, Round] = field(default_factory=dict)
    revision: Revision = (0, 0)  # a gradebook before this one is out of date
    saved_at: str = ""
    notices: list[str] = field(default_factory=list)  # for the teacher, now
    log: list[list[str]] = field(default_factory=list)  # rows that the next save adds to the log

    def students(self) -> Iterator[tuple[Round, str, Enrolment]]:
        for round in self.rounds.values():
            yield from ((round, student, place) for student, place in round.students.items())

    def round(self, name: str | None) -> Round:
        """The named one, or the only one."""
        known = [name for name, round in sorted(self.rounds.items()) if round.students]
        if name not in known and (name or len(known) > 1):
            raise UserError(
                f"{self.out} holds marks for {', '.join(known)}. Choose one with --assignment."
            )
        return self.rounds[name or known[0]]

    def store(self, assignment: str) -> Store:
        return Store(self.out, assignment)

    @property
    def next_revision(self) -> Revision:
        return self.revision[0] + 1, 0


def now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")


def note(record: Record, assignment: str, student: str, *what_from_to_why: str) -> None:
    record.log.append([now(), assignment, student, *what_from_to_why])


def result_file(out: Path, assignment: str, student: str) -> Path:
    return out / "results" / assignment / "students" / f"{student}.json"
