"""Applies a round's deadline and extensions to its students."""

from collections.abc import Iterable
from pathlib import Path

from grading.handins.deadline import Deadline
from grading.handins.extensions import read_extensions, read_until
from grading.harness.errors import UserError

from . import identity
from .record import Record, Round

DEADLINE_SETTINGS = ("deadline", "timezone", "late_penalty", "extensions", "grace")


def deadline_of(round: Round) -> Deadline:
    """Without the extensions, which the record holds for each student."""
    names = [name for name in DEADLINE_SETTINGS if name != "extensions"]
    return Deadline(**{name: round.settings.get(name) for name in names})


def grant_extensions(record: Record, round: Round, file: Path | None) -> None:
    """They replace those from before. Rows for other classes are named, and ignored."""
    deadline = deadline_of(round)
    if file and not deadline.due:
        raise UserError("--extensions needs a --deadline. Please add one.")
    for place in round.students.values():
        place.extension = ""
    extensions = read_extensions(file, deadline.due, deadline.zone) if file and deadline.due else []
    for extension in sorted(extensions, key=lambda extension: extension.until):
        try:
            person = identity.find(record, extension.who, round)
        except UserError as error:
            raise UserError(f"{extension.place}: {error}") from None
        if person:
            round.students[identity.enrol(round, person)].extension = extension.text
        else:
            unknown = identity.nobody(record, extension.who)
            record.notices.append(f"{extension.place} is ignored. {unknown}")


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
