"""changes.csv: every change to a mark, with when, from what, to what, and why."""

import csv
import io
from datetime import datetime

from grading.exports.spreadsheet import csv_text
from grading.files import write_atomically
from grading.harness.text import decode

from .record import Record

FILE = "changes.csv"
_COLUMNS = ["when", "assignment", "student", "what", "from", "to", "why"]


def now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")


def note(record: Record, assignment: str, student: str, *what_from_to_why: str) -> None:
    record.log.append([now(), assignment, student, *what_from_to_why])


def flush(record: Record) -> None:
    if record.log:
        path = record.out / FILE
        earlier = path.read_bytes() if path.is_file() else csv_text([_COLUMNS]).encode()
        write_atomically(path, earlier + csv_text(record.log).encode())
        record.log.clear()


def erase(record: Record, students: set[str]) -> None:
    if (path := record.out / FILE).is_file():
        rows = csv.reader(io.StringIO(decode(path.read_bytes())))
        kept = [row for row in rows if students.isdisjoint(row[2:3])]
        write_atomically(path, csv_text(kept).encode())
