"""Writes grades.csv, the class page and the feedback pages from the marks as they stand."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from grading.exports.spreadsheet import Cell, write_csv
from grading.files import write_atomically
from grading.gradebook.keeping import look, open_for_writing, write_gradebook
from grading.gradebook.marks import Mark
from grading.gradebook.reading import marks_of
from grading.harness.text import decode
from grading.old_names import old_names
from grading.record import storage
from grading.record.erasing import sweep
from grading.record.record import Record
from grading.run.result import CODE
from grading.run.store import locked

from .changes import log_changes
from .pages import class_page, feedback_page

__getattr__ = old_names(__name__)
_GRADES = "grades.csv"
_COLUMNS = [
    *("student", "score", "max_score", "status", "pending", "code", "notebooks", "late_penalty"),
    *("assignment", "name", "email", "commit"),
]


@contextmanager
def amended(out: Path) -> Iterator[Record]:
    """The record, to be changed. The gradebook and the pages follow."""
    storage.load_graded(out)  # before the lock makes a folder
    with locked(out):
        record = open_for_writing(out)
        yield record
        write_gradebook(record, record.rounds)
        write_pages(record)


def write_pages(record: Record, names: Collection[str] | None = None) -> dict[str, list[Mark]]:
    """For the named assignments, and any whose marks have changed. Return all marks."""
    book = look(record)
    rounds = [round for _, round in sorted(record.rounds.items()) if round.cells]
    marks = {round.name: marks_of(record, round, book) for round in rounds}
    changed = {round.name for round in rounds if log_changes(record, round, marks[round.name])}
    storage.save(record)
    sweep(record)
    rows = [_row(mark) for each in marks.values() for mark in each]
    write_csv(record.out / _GRADES, _COLUMNS, rows)
    for round in rounds:
        if names is None or round.name in {*names, *changed}:
            store, title = record.store(round.name), f"{round.name}: {round.title}"
            for mark in marks[round.name]:
                _write(store.feedback_page(mark.student), feedback_page(title, mark))
            _write(store.class_page, class_page(title, store, marks[round.name]))
    return marks


def mark_unfinished(out: Path, assignment: str) -> None:
    """In grades.csv, for as long as a run lasts, and for good if it is killed."""
    if (path := out / _GRADES).is_file():
        rows = list(csv.DictReader(io.StringIO(decode(path.read_bytes()))))
        for row in rows:
            if row.get("assignment") == assignment:
                row["status"] = "unfinished"
        write_csv(path, _COLUMNS, [[row.get(column) for column in _COLUMNS] for row in rows])


def _row(mark: Mark) -> list[Cell]:
    is_known = mark.status != "error"  # a fault of the grader is never a zero
    code = mark.parts[CODE].score
    notebooks = sum(part.score for name, part in mark.parts.items() if name != CODE)
    return [
        *(mark.student, mark.score if is_known else None, mark.max_score, mark.status),
        *(mark.pending, code if is_known else None, notebooks if is_known else None),
        *(mark.late_penalty, mark.assignment, mark.name, mark.email, mark.handin.commit),
    ]


def _write(path: Path, page: str) -> None:
    write_atomically(path, page.encode("utf-8", "replace"))  # a file name can hold anything
