"""Reads a folder of format 1, which has a class list for each assignment, and no hand-ins."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from grading.handins.identity import Identity
from grading.harness.errors import UserError

from ..attempts import CODE_FILE
from ..layout import GRADEBOOK
from ..people.matching import combined, is_certain, match
from ..results import read_result
from .format2 import Enrolment, OldHandin, OldLateness, Record, Round, result_file, works_of
from .old_gradebook import Snapshot, read_snapshot
from .typed_marks import adopt

_LATE_NOTES = ("Handed in 2", "The platform marks this as", "The time of handing in is not known")


def class_file(out: Path, assignment: str) -> Path:
    return out / "results" / assignment / "class.json"


def read_into(record: Record) -> None:
    lists = {
        path.parent.name: _read(path) for path in sorted(record.out.glob("results/*/class.json"))
    }
    for name, data in lists.items():
        record.rounds[name] = Round(name, data["title"], settings=data["settings"])
    if not any(data["entries"] for data in lists.values()):
        if (record.out / GRADEBOOK).exists() and not lists:
            raise UserError(
                f"{record.out} holds a gradebook without our results/. Choose another --out."
            )
        return
    book = read_snapshot(record.out)
    if book.loss:
        raise UserError(
            f"{record.out / GRADEBOOK} {book.loss}, and this folder is too old to have a "
            "backup. Your own marks and comments were in it. Put it back; or, to go on without "
            "them, grade into a new --out folder."
        )
    for name, data in lists.items():
        _read_round(record, record.rounds[name], data["entries"], book)
    adopt(record, book)
    for round, student, place in record.students():
        if not round.handin(student).read().has_work:
            place.work = {}
        for cell, own in place.own_marks.items():
            # A flag meant that the file had changed; a mark above the maximum, that this had.
            if own.is_mark and book.rows[round.name, student][cell].flagged:
                own.work, own.flagged = "unknown", True
            if (own.score or 0) > own.maximum:
                own.work = "unknown"
    for row in record.log:
        row[-1] = "It was in the gradebook when this log began."


def _read(path: Path) -> dict[str, Any]:
    try:
        data: dict[str, Any] = json.loads(path.read_bytes())
        if data["format"] > 1:
            raise UserError(
                f"{path.parents[2]} has lost ledger/ and record.json, or was written by a newer "
                "celltower. Put them back, or upgrade."
            )
        return {key: data[key] for key in ("title", "settings", "entries")}
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{path} is damaged. Delete it, and grade again with all your options. "
            "Your own marks are safe in the gradebook."
        ) from None


def _read_round(
    record: Record, round: Round, entries: list[dict[str, Any]], book: Snapshot
) -> None:
    round.cells, round.finished = book.cells.get(round.name, {}), bool(entries)
    listed = {entry["student"] for entry in entries}
    entries = entries + [
        {"student": student, "missing": True}
        for (name, student), rows in book.rows.items()
        if name == round.name and student not in listed
        if any(row.score is not None or row.extra or row.comment for row in rows.values())
    ]
    found = [
        Identity(entry.get("name") or entry["student"], entry.get("email", "")) for entry in entries
    ]
    known = list(record.people)
    matches = match(found, list(record.people.values()), whole_names=True)
    for index, (entry, seen) in enumerate(zip(entries, found, strict=True)):
        student = person = entry["student"]
        if student not in record.people and is_certain(index, matches):
            person = known[matches[index][0]]
            person = student if person in listed else person
        record.people[person] = combined(record.people.get(person, seen), seen)
        handin = _handin(entry, book.times.get((round.name, student)))
        result = (
            read_result(result_file(record.out, round.name, student)) if handin.digests else None
        )
        round.handins.append(handin)
        if result:
            round.bonus = sum(step.points for step in result.code.steps if step.bonus)
        round.students[student] = Enrolment(
            person,
            folder=student,
            platform_id=entry.get("platform_id", ""),
            lateness=OldLateness(entry.get("late_share", 0)),
            extension=book.extensions.get((round.name, student), ""),
            work=works_of(round.maxima, handin, result),
        )


def _handin(entry: dict[str, Any], time: datetime | None) -> OldHandin:
    notes = entry.get("notes", [])
    late_note = next((note for note in notes if note.startswith(_LATE_NOTES)), "")
    digests = entry.get("digests", {})
    return OldHandin(
        entry["student"],
        missing=entry.get("missing", False),
        refusal=entry.get("refusal", ""),
        notes=tuple(note for note in notes if note != late_note),
        warnings=tuple(note for note in entry.get("warnings", []) if note != late_note),
        time=time,
        time_is_claim="own claim" in late_note or not late_note,
        marked_late="as late" in late_note,
        marked_on_time="as on time" in late_note,
        commit=entry.get("commit", ""),
        digests={CODE_FILE if n == "code" else f"{n}.ipynb": d for n, d in digests.items()},
    )
