"""A class as a list of entries for each assignment, as format 1 had it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from grading.classroom import cells_of
from grading.files import write_atomically
from grading.folder import read_marks
from grading.handins.choosing import Choice
from grading.handins.deadline import Lateness
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.course import Assignment
from grading.marks.mark import Mark, Part
from grading.migration import format1
from grading.migration.records import Record, Round
from grading.run.lesson import Lesson
from grading.run.result import CODE, Result
from grading.run.store import Store

from . import storage
from .gradebook import finish, open_for_writing
from .pages import write_pages
from .people import enrol


@dataclass
class Entry:
    student: str
    name: str = ""
    email: str = ""
    platform_id: str = ""
    missing: bool = False
    refusal: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    commit: str = ""
    late_share: float = 0
    digests: dict[str, str] = field(default_factory=dict)

    @property
    def has_work(self) -> bool:
        return not (self.missing or self.refusal)


@dataclass
class ClassRecord:
    title: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class Handed:
    entry: Entry
    time: datetime | None = None
    due: datetime | None = None
    changed: Sequence[str] = ()


@dataclass
class Standing:
    """It passes for a `Mark` too, so the functions that took it still do."""

    entry: Entry
    result: Result | None
    parts: dict[str, Part]
    mark: Mark

    def __getattr__(self, name: str) -> Any:
        return getattr(super().__getattribute__("mark"), name)


@dataclass(frozen=True)
class Work:
    choice: Choice
    time: datetime | None = None
    commit: str = ""


def entry_of(mark: Mark) -> Entry:
    handin = mark.handin
    digests = {
        Path(name).stem if name.endswith(".ipynb") else CODE: digest
        for name, digest in handin.digests.items()
    }
    return Entry(
        *(mark.student, mark.name, mark.email, mark.platform_id, handin.missing, handin.refusal),
        *(mark.notes, mark.warnings, handin.commit, mark.lateness.share, digests),
    )


# A `Mark` passes for a `Standing`.
mark = property(lambda self: self)
entry = property(entry_of)


def stores(out: Path) -> list[Store]:
    rounds = storage.load_graded(out).rounds
    return [Store(out, name) for name in sorted(rounds) if rounds[name].students]


def read_class(store: Store) -> list[Mark]:
    return read_marks(store.out, store.assignment)


def write_reports(store: Store) -> list[Mark]:
    whole = open_for_writing(store.out)
    return write_pages(whole)[store.assignment]


def load_class(store: Store) -> ClassRecord:
    round = storage.load(store.out).rounds.get(store.assignment, Round(""))
    entries = list(map(entry_of, read_class(store))) if round.students else []
    return ClassRecord(round.title, round.settings, entries)


def save_class(store: Store, record: ClassRecord) -> None:
    if not (store.out / storage.FILE).exists():
        content = json.dumps({"format": 1} | asdict(record), indent=1)
        write_atomically(format1.class_file(store.out, store.assignment), content.encode())
        return
    whole = storage.load(store.out)
    round = whole.rounds.setdefault(store.assignment, Round(store.assignment))
    round.title, round.settings = record.title, record.settings
    for entry in record.entries:
        _take(whole, round, Handed(entry))
    storage.save(whole)


def shape(gradebook: Any, assignment: Assignment, lessons: Sequence[Lesson]) -> Any:
    from .nbgrader_api import reshape

    return reshape(gradebook, assignment.name, cells_of(assignment, lessons))


def record(
    store: Store,
    assignment: Assignment,
    lessons: Sequence[Lesson],
    handed: Sequence[Handed],
    due: datetime | None,
) -> None:
    whole = open_for_writing(store.out, must_exist=False)
    round = whole.rounds.setdefault(assignment.name, Round(assignment.name, assignment.title))
    round.settings["deadline"] = due and due.isoformat()
    for work in handed:
        _take(whole, round, work)
    storage.name_code_file(round, assignment.file)
    finish(whole, round, cells_of(assignment, lessons))


def _take(whole: Record, round: Round, work: Handed) -> None:
    entry = work.entry
    person = round.students[entry.student].person if entry.student in round.students else None
    known = whole.people.get(person or entry.student, Person(""))
    whole.people[person or entry.student] = replace(known, name=entry.name, email=entry.email)
    place = round.students[enrol(round, person or entry.student)]
    place.platform_id = entry.platform_id
    note = place.lateness.note
    place.lateness = Lateness(entry.late_share, 0, work.due or place.lateness.due, note)
    new: Handin = format1.handin_of(asdict(entry), work.time)
    old = round.handin(entry.student)
    if set(old.digests.values()) == set(new.digests.values()) and old in round.handins:
        new = replace(old, notes=new.notes, warnings=new.warnings, refusal=new.refusal)
        round.handins.remove(old)
    round.handins.append(new)


def load_own_class(self: Store) -> ClassRecord:
    return load_class(self)


def save_own_class(self: Store, record: ClassRecord) -> None:
    save_class(self, record)
