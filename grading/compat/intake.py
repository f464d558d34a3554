"""Adding to a `Record` what the teacher gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

from grading.given import Request, add_given, read_given
from grading.handins import Download
from grading.handins.deadline import Deadline
from grading.handins.extensions import read_until
from grading.handins.handin import Handin
from grading.handins.roster import NO_FILES, Roster
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.ledger.adding import deliveries, lists
from grading.ledger.adding.wrong_download import refuse_many
from grading.ledger.adding.wrong_download import refuse_other_assignment as refuse_other_assignment
from grading.ledger.attempts import TO_GO_BACK, Sighting, attempts_of
from grading.migration.records import Record, Round
from grading.run.lesson import Lesson

from .bridge import through_ledger

DEADLINE_SETTINGS = ("deadline", "timezone", "late_penalty", "extensions", "grace")
Delivery = Request


def receive(
    record: Record,
    assignment: Assignment,
    lessons: Sequence[Lesson],
    delivery: Delivery,
    given: Mapping[str, Any],
    staging: Path,
) -> None:
    zone = deadline_of(record.rounds[assignment.name]).zone
    with through_ledger(record) as folder:
        found = read_given(assignment, lessons, delivery, staging, zone)
        add_given(folder, assignment.name, delivery, found, given, folder.school, zone)


def add_download(
    record: Record, round: Round, found: Sequence[Handin], zone: tzinfo | None, force: bool = False
) -> None:
    """A group's members came with its hand-in. Now they come as a roster."""
    groups = {handin.name: [*handin.members] for handin in found if handin.members}
    members = [member for group in groups.values() for member in group]
    roster = Roster(Path(), members, {}, groups=groups, platform="moodle") if groups else None
    with through_ledger(record) as folder:
        deliveries.add_download(
            folder, round.name, Download([*found]), roster, folder.school, force
        )


def add_roster(
    record: Record, round: Round, roster: Roster, zone: tzinfo | None, force: bool = False
) -> None:
    with through_ledger(record) as folder:
        deliveries.add_download(folder, round.name, Download(), roster, folder.school, force)


def add_by_hand(
    record: Record, round: Round, who: str, handin: Handin, zone: tzinfo | None, force: bool = False
) -> None:
    with through_ledger(record) as folder:
        deliveries.add_by_hand(folder, round.name, who, handin, force)


def declare_groups(record: Record, round: Round, file: Path | None) -> None:
    with through_ledger(record) as folder:
        lists.add_groups(folder, round.name, file)


def grant_extensions(record: Record, round: Round, file: Path | None) -> None:
    with through_ledger(record) as folder:
        lists.add_extensions(folder, round.name, file)


def refuse_strangers(
    record: Record, round: Round, found: Sequence[Handin], known: Sequence[str | None]
) -> None:
    named = [(h.person, key) for h, key in zip(found, known, strict=True) if h.person.names]
    strangers = [person.name for person, key in named if key is None]
    refuse_many(strangers, len(named), list(record.people.values()), record.out, round.name)


def add(round: Round, new: Handin, zone: tzinfo | None) -> str:
    known = round.handins_of(new.student)
    if not new.work or (known and new.refusal == NO_FILES):
        round.handins += [] if known else [new]
        return ""
    seen = (Sighting(f"{n:09}", h.student, h) for n, h in enumerate([*known, new]))
    ordered = [each.handin for each in attempts_of(seen, zone)]
    ordered = [replace(h, warnings=tuple(dict.fromkeys(h.warnings))) for h in ordered]
    round.handins[:] = [handin for handin in round.handins if handin not in known] + ordered
    counts = round.handin(new.student).digests == new.digests
    return "" if counts else f"This is an earlier hand-in, so nothing changes. {TO_GO_BACK}"


def withdraw(round: Round, student: str) -> None:
    current = round.handin(student)
    if current.missing and not current.digests:
        raise UserError(f"{student} has no hand-in for {round.name} that could be withdrawn.")
    round.handins[:] = [replace(h, withdrawn=True) if h is current else h for h in round.handins]


def deadline_of(round: Round) -> Deadline:
    """Without the extensions, which the record holds for each student."""
    names = [name for name in DEADLINE_SETTINGS if name != "extensions"]
    return Deadline(**{name: round.settings.get(name) for name in names})


def assess_all(round: Round, has_changed: bool) -> None:
    """Unless the options have changed, a mark from format 1 stands as it is."""
    handins = {student: round.handin(student) for student in round.students}
    assess(round, [s for s, h in handins.items() if has_changed or h.files or not h.digests])


def assess(round: Round, students: Iterable[str]) -> None:
    deadline = deadline_of(round)
    for student in students:
        place, until = round.students[student], None
        if place.extension and deadline.due:
            until = read_until(place.extension, deadline.due, deadline.zone)
        place.lateness = deadline.lateness(round.handin(student), until)
