"""Reads what the teacher gave `grade`, and adds it to the record in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Any

from grading.handins import Handin, collect, find_files
from grading.handins.handin import BY_HAND
from grading.handins.limits import within_limits
from grading.handins.roster import Roster
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.text import counted
from grading.run.lesson import Lesson, identify, starter_of

from . import identity, intake, late_work
from .groups import declare_groups
from .record import Record, Round
from .wrong_download import refuse_other_assignment, refuse_strangers


@dataclass(frozen=True)
class Delivery:
    path: Path | None = None  # a download; with `student`, that student's file or folder
    student: str = ""
    submitted: str = ""
    force: bool = False  # take it even if it looks like the wrong one


def receive(
    record: Record,
    assignment: Assignment,
    lessons: Sequence[Lesson],
    delivery: Delivery,
    given: Mapping[str, Any],
    staging: Path,
) -> None:
    round = record.rounds[assignment.name]
    deadline = late_work.deadline_of(round)
    zone, force = deadline.zone, delivery.force
    starter = starter_of(assignment, lessons)
    wanted, recognise = starter.wanted, partial(identify, list(lessons))

    def checked(found: list[Handin], source: str) -> list[Handin]:
        if not force:
            refuse_other_assignment(assignment, found)
        return [replace(within_limits(handin), source=source) for handin in found]

    if delivery.path and not delivery.student:
        found = collect(delivery.path, wanted, staging, None, zone, recognise, starter)
        found = checked(found, delivery.path.name)
        if roster := _file(record, round, "roster", given):
            found = _completed(record, round, found, Roster.read(roster, zone), given, force)
        intake.add_download(record, round, found, zone, force)
    elif given.get("roster"):
        intake.add_roster(record, round, Roster.read(Path(given["roster"]), zone), zone, force)
    if delivery.path and delivery.student:
        handin = find_files(delivery.path, wanted, staging, recognise, starter)
        [handin] = checked([handin], BY_HAND)
        handin = _dated(_usable(handin, delivery.path), delivery.submitted, zone)
        intake.add_by_hand(record, round, delivery.student, handin, zone, force)
        if not delivery.submitted:
            record.notices.append("Without --submitted TIME, nothing is deducted for being late.")
    if not round.students:
        raise UserError(f"{record.out} has no hand-ins for {round.name} yet. Give the download.")

    for option, apply in [("groups", declare_groups), ("extensions", late_work.grant_extensions)]:
        if (file := _file(record, round, option, given)) or option in given:
            apply(record, round, file)
    _remark(record, round, deadline.share_per_day)


def _completed(
    record: Record,
    round: Round,
    found: list[Handin],
    roster: Roster,
    given: Mapping[str, Any],
    force: bool,
) -> list[Handin]:
    """A roster that is only remembered must neither vouch for a download nor keep one out."""
    if "roster" in given:
        return roster.complete(found)
    numbered = [handin for handin in found if handin.platform_id and not roster.groups]
    if not force:
        refuse_strangers(record, round, numbered, identity.recognise(record, round, numbered))
    try:
        return roster.complete(found)
    except UserError:
        record.notices.append(f"{roster.path} lists none of these hand-ins, and was not used.")
        return found


def _file(record: Record, round: Round, option: str, given: Mapping[str, Any]) -> Path | None:
    """The file of an option, given now or remembered. A remembered one may have gone."""
    if not round.settings.get(option):
        return None
    path = Path(round.settings[option])
    if option in given or path.is_file():
        return path
    record.notices.append(f"{path} (--{option}) is gone. What it said last time still holds.")
    return None


def _usable(handin: Handin, path: Path) -> Handin:
    if not handin.files:
        problem = handin.refusal or " ".join(handin.warnings) or "It is empty."
        raise UserError(f"There is nothing to grade in {path}. {problem}")
    return handin


def _dated(handin: Handin, text: str, zone: tzinfo | None) -> Handin:
    """The file's own date is the day on which the teacher saved it, so it never counts."""
    try:
        return handin.at(text, zone) if text else replace(handin, time=None, time_is_claim=False)
    except ValueError as error:
        raise UserError(f"--submitted {error}") from None


def _remark(record: Record, round: Round, share_per_day: float) -> None:
    if 0 < share_per_day < 0.01:
        record.notices.append(
            f"--late-penalty is a percentage: a day costs {100 * share_per_day:g} % of the marks."
        )
    handins = map(round.handin, round.students)
    if unkept := sum(handin.has_work and not handin.is_kept for handin in handins):
        record.notices.append(
            f"This folder has no copy of the work of {counted(unkept, 'student')}. Their marks "
            "stand, whatever has changed in the tests, until you give the download again."
        )
