"""Takes off the disk what the record no longer holds."""

import json
from pathlib import Path

from grading.files import write_atomically
from grading.gradebook.database import FILE as GRADEBOOK
from grading.gradebook.database import erase_students

from . import log
from .record import Record
from .storage import BACKUPS, delete_unused_files, save


def sweep(record: Record) -> None:
    """Each person has one page, and nobody else has any."""
    delete_unused_files(record)
    for round in record.rounds.values():
        store = record.store(round.name)
        for student in store.students() - round.students.keys():
            store.forget(student)


def erase(record: Record, students: set[str]) -> None:
    """From the log, the backups, and the gradebook's unused pages."""
    save(record)  # a folder of format 1 gets its backup first
    log.erase(record, students)
    backups = record.out / BACKUPS
    for path in [record.out / GRADEBOOK, *backups.rglob("*.db")]:
        if not erase_students(path, students) and path.is_relative_to(backups):
            path.unlink()
            record.notices.append(f"{path} was too damaged to take anyone out, so it is deleted.")
    for path in backups.glob("format-1/results/*/students/*.json"):
        if path.stem in students:
            path.unlink()
    for path in backups.glob("format-1/results/*/class.json"):
        _drop_entries(path, students)
    (record.out / "nbgrader.csv").unlink(missing_ok=True)


def _drop_entries(path: Path, students: set[str]) -> None:
    data = json.loads(path.read_bytes())
    data["entries"] = [
        entry for entry in data.get("entries", []) if entry["student"] not in students
    ]
    write_atomically(path, json.dumps(data, indent=1).encode())
