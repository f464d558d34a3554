"""One assignment and its students, as `SchoolClass` computes them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from grading.handins.handin import Handin
from grading.handins.lists.extensions import read_until
from grading.harness.language import ENGLISH

from .attempts import Attempt, Sighting
from .deadline import Deadline, Lateness
from .entries import AboutAMark, Account, Entry, Extensions, Groups, Key, Options, RosterRow, Setup
from .people.people import Person

LATE_OPTIONS = ("deadline", "timezone", "late_penalty", "grace")
Kind = TypeVar("Kind", bound=Entry)
Listing = TypeVar("Listing", Groups, Extensions)


@dataclass(eq=False)
class Student:
    """A person in one assignment."""

    id: str  # the person's, unless their account brings another
    person: Person
    account: Account  # by which a new entry refers to them
    keys: set[Key]  # their own accounts, and their Moodle group's
    team_keys: set[Key] = field(default_factory=set)
    partners: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)  # the team's, the oldest first
    sightings: list[Sighting] = field(default_factory=list)  # their own, or their Moodle group's
    extension: str = ""  # the teacher's
    lost_extension: str = ""  # that an earlier version of a list gave them
    excused_by: str = ""  # the id of that entry
    rows: list[RosterRow] = field(default_factory=list)  # of the newest rosters that have them
    is_off_the_roster: bool = False  # there is one, and it lacks them
    warnings: list[str] = field(default_factory=list)
    entries: list[AboutAMark] = field(default_factory=list)  # under any of their keys, in order

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    @property
    def is_excused(self) -> bool:
        return bool(self.excused_by)

    @property
    def is_unlisted(self) -> bool:
        """The roster lacks them, and yet a download has them."""
        return self.is_off_the_roster and any(not each.handin.is_by_hand for each in self.sent)

    @property
    def standing(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.is_withdrawn]

    @property
    def sent(self) -> list[Attempt]:
        """Their own hand-ins as each delivery had them, however often."""
        return [seen.attempt for seen in self.sightings if seen.attempt]


@dataclass
class Coursework:
    """One assignment, as this class took it."""

    name: str
    entries: list[Entry]
    students: dict[str, Student] = field(default_factory=dict)  # in the order of their ids
    unused_extensions: list[str] = field(default_factory=list)  # names that fit nobody
    term_has_penalty: bool = False  # for being late, in any assignment
    usual_language: str = ENGLISH  # for marks from elsewhere, which have no --language

    def all(self, kind: type[Kind]) -> list[Kind]:
        return [entry for entry in self.entries if isinstance(entry, kind)]

    def lists(self, kind: type[Listing]) -> list[Listing]:
        """What each file said last, the oldest first. One without a file or a row ends them all."""
        newest: dict[str, Listing] = {}
        for entry in self.all(kind):
            is_ending = entry == kind(assignment=self.name)
            newest = {s: each for s, each in newest.items() if s != entry.source and not is_ending}
            newest[entry.source] = entry
        return list(newest.values())

    @property
    def is_omitted(self) -> bool:
        """From the term."""
        return bool(self.options.get("omitted"))

    @cached_property
    def setup(self) -> Setup:
        return [Setup(), *self.all(Setup)][-1]

    @cached_property
    def options(self) -> dict[str, Any]:
        return {name: value for each in self.all(Options) for name, value in each.values.items()}

    @cached_property
    def deadline(self) -> Deadline:
        names = LATE_OPTIONS if self.options.get("deadline") else ["timezone"]
        return Deadline(**{name: self.options.get(name) for name in names})

    @property
    def is_set_up(self) -> bool:
        return self.setup.points is not None

    @property
    def title(self) -> str:
        return self.setup.title

    @property
    def language(self) -> str:
        return str(self.options.get("language") or self.usual_language)

    @property
    def heading(self) -> str:
        """Of a student's feedback."""
        title = self.setup.spoken_title or self.title
        return f"{self.name}: {title}" if title else self.name

    def lateness(self, student: Student, handin: Handin) -> Lateness:
        deadline, granted = self.deadline, [student.extension, *(r.extension for r in student.rows)]
        due, zone = deadline.due, deadline.zone
        ends = [read_until(text, due, zone) for text in granted if text] if due else []
        return deadline.lateness(handin, max(ends, default=None))

    def student(self, person: Person | None) -> Student | None:
        found = self._by_person.get(person)
        return found if found and found.id in self.students else None

    @cached_property
    def _by_person(self) -> dict[Person | None, Student]:
        return {student.person: student for student in self.students.values()}
