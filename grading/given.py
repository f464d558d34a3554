"""Reads the files that the teacher gave `grade`, and adds what they say to the ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import Any

from grading.handins import Download, Handin, find_files, read_handins
from grading.handins.handin import BY_HAND
from grading.handins.limits import within_limits
from grading.handins.roster import Roster
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.ledger.adding.deliveries import add_by_hand, add_download
from grading.ledger.adding.lists import add_extensions, add_groups
from grading.ledger.adding.wrong_download import refuse_other_assignment
from grading.ledger.draft import Draft
from grading.ledger.entries import Delivery
from grading.ledger.state import SchoolClass
from grading.run.lesson import Lesson, identify, starter_of


@dataclass(frozen=True)
class Request:
    """What the teacher gave `grade`, beside the options that a folder remembers."""

    path: Path | None = None  # a download; with `student`, that student's file or folder
    student: str = ""
    submitted: str = ""
    force: bool = False  # take it even if it looks like the wrong one
    without: Sequence[str] = ()  # saves of the ledger that are lost for good


def read_given(
    assignment: Assignment,
    notebooks: Sequence[Lesson],
    request: Request,
    staging: Path,
    zone: tzinfo | None,
) -> Download:
    if not request.path:
        return Download()
    starter, recognise = starter_of(assignment, notebooks), partial(identify, list(notebooks))
    if request.student:
        download = Download([find_files(request.path, starter.wanted, staging, recognise, starter)])
    else:
        download = read_handins(request.path, starter.wanted, staging, zone, recognise, starter)
    found = download.handins
    if not request.force:
        refuse_other_assignment(assignment, found)
    if request.student:
        found = [_dated(_usable(found[0], request.path), request.submitted, zone)]
    source = BY_HAND if request.student else request.path.name
    return replace(download, handins=[replace(within_limits(h), source=source) for h in found])


def add_given(
    draft: Draft,
    name: str,
    request: Request,
    found: Download,
    given: Mapping[str, Any],
    before: SchoolClass,
    zone: tzinfo | None,
) -> None:
    """Only files that are given now are read. `before` is the class without this command."""
    roster = Roster.read(Path(given["roster"]), zone) if given.get("roster") else None
    if roster or (found.handins and not request.student):
        add_download(
            draft, name, Download() if request.student else found, roster, before, request.force
        )
    if request.student:
        add_by_hand(draft, name, request.student, found.handins[0], request.force)
        if not request.submitted:
            draft.notices.append("Without --submitted TIME, nothing is deducted for being late.")
    if not (draft.school.assignments[name].all(Delivery) or draft.ledger.lost()):
        raise UserError(f"{draft.out} has no hand-ins for {name} yet. Give the download.")
    for option, add in [("groups", add_groups), ("extensions", add_extensions)]:
        if option in given:
            add(draft, name, Path(given[option]) if given[option] else None, request.force)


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
