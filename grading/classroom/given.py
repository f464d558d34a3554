"""Reads the files that the teacher gave `grade`, and adds what they say to the ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

from grading.handins.download import (
    Download,
    read_download,
    read_one,
    refuse_other_assignment,
    within_limits,
)
from grading.handins.handin import BY_HAND, Handin, Time
from grading.handins.lists.roster import Roster
from grading.handins.starter import Starter
from grading.harness.errors import UserError
from grading.record.adding.deliveries import add_by_hand, add_download
from grading.record.adding.lists import add_extensions, add_groups
from grading.record.draft import Draft
from grading.record.entries import Delivery
from grading.record.school_class import SchoolClass


@dataclass(frozen=True)
class Request:
    """What the teacher gave `grade`, beside the options that a folder remembers."""

    path: Path | None = None  # a download; with `student`, that student's file or folder
    student: str = ""
    submitted: str = ""
    force: bool = False  # take it even if it looks like the wrong one
    without: Sequence[str] = ()  # saves of the ledger that are lost for good


def read_given(starter: Starter, request: Request, staging: Path, zone: tzinfo | None) -> Download:
    if not (path := request.path):
        return Download()
    if request.student:
        download = Download([read_one(path, starter, staging)])
    else:
        download = read_download(path, starter, staging, zone)
    if not request.force:
        refuse_other_assignment(starter, download.received)

    def checked(handin: Handin) -> Handin:
        if request.student:
            handin = _dated(_usable(handin, path), request.submitted, zone)
        return replace(within_limits(handin), source=BY_HAND if request.student else path.name)

    received = [replace(each, handin=checked(each.handin)) for each in download.received]
    return replace(download, received=received)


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
    if roster or (found.received and not request.student):
        add_download(
            draft, name, Download() if request.student else found, roster, before, request.force
        )
    if request.student:
        add_by_hand(draft, name, request.student, found.received[0].handin, request.force)
    if not (draft.school.assignments[name].all(Delivery) or draft.ledger.lost()):
        raise UserError(f"{draft.out} has no hand-ins for {name} yet. Give the download.")
    for option, add in [("groups", add_groups), ("extensions", add_extensions)]:
        if option in given:
            add(draft, name, Path(given[option]) if given[option] else None, request.force)


def _usable(handin: Handin, path: Path) -> Handin:
    if not handin.files:
        problem = handin.refusal or " ".join(handin.remarks.warnings) or "It is empty."
        raise UserError(f"There is nothing to grade in {path}. {problem}")
    return handin


def _dated(handin: Handin, text: str, zone: tzinfo | None) -> Handin:
    """The file's own date is the day on which the teacher saved it, so it never counts."""
    try:
        return replace(handin, time=Time.read(text, zone) if text else None)
    except ValueError as error:
        raise UserError(f"--submitted {error}") from None
