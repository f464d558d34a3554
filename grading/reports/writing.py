"""Writes grades.csv, the class page and the feedback pages from the marks as they stand."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from grading.exports.spreadsheet import Cell, write_csv
from grading.files import digest, write_atomically
from grading.gradebook.keeping import look, open_for_writing, write_gradebook
from grading.gradebook.marks import Mark
from grading.gradebook.reading import marks_of
from grading.harness.language import ENGLISH, GRADER_LOCALE, current, speaking
from grading.harness.old_names import old_names
from grading.record import storage
from grading.record.erasing import sweep
from grading.record.record import Record, Round
from grading.run.result import CODE
from grading.run.store import Store, locked
from grading.similarity import write_similar

from .changes import log_changes
from .exercises import read_exercises
from .pages import class_page, feedback_page
from .staleness import GRADES, is_stale, unflagged

__getattr__ = old_names(__name__)
_HERE = Path(__file__).parent
_COLUMNS = [
    *("student", "score", "max_score", "status", "pending", "code", "notebooks", "late_penalty"),
    *("assignment", "name", "email", "commit"),
]


@contextmanager
def amended(out: Path, people_change: bool = False) -> Iterator[Record]:
    """The record, to be changed. The gradebook and the pages follow."""
    storage.load_graded(out)  # before the lock makes a folder
    with locked(out):
        record = open_for_writing(out)
        yield record
        write_gradebook(record, record.rounds)
        for round in record.rounds.values() if people_change else ():
            round.similar = write_similar(record, round)
        write_pages(record)


def write_pages(record: Record, names: Collection[str] | None = None) -> dict[str, list[Mark]]:
    """For the named assignments, and any whose marks have changed. Return all marks."""
    book = look(record)
    rounds = [round for _, round in sorted(record.rounds.items()) if round.cells]
    marks = {round.name: marks_of(record, round, book) for round in rounds}
    changed = {round.name for round in rounds if log_changes(record, round, marks[round.name])}
    storage.save(record)
    sweep(record)
    for round in rounds:
        store = record.store(round.name)
        if names is None or round.name in {*names, *changed} or is_stale(store.class_page):
            _write_round(store, round, marks[round.name])
    rows = [_row(mark) for each in marks.values() for mark in each]
    write_csv(record.out / GRADES, _COLUMNS, rows)
    return marks


def _write_round(store: Store, round: Round, marks: list[Mark]) -> None:
    with speaking(round.language):
        _write_feedback(store, round.heading, marks)
    with speaking(ENGLISH):
        page = class_page(f"{round.name}: {round.title}", store, marks, round.similar)
    _write(store.class_page, page)


def _write_feedback(store: Store, title: str, marks: list[Mark]) -> None:
    exercises = read_exercises(store.out, store.assignment, as_spoken=True)
    design = [
        path.read_bytes() for path in sorted(_HERE.glob("*.py")) + sorted(_HERE.glob("templates/*"))
    ]
    design += [path.read_bytes() for path in sorted(GRADER_LOCALE.rglob("*.mo"))]
    common = digest(ascii((title, exercises, design, current())).encode())
    for mark in marks:
        # Highlighting the code is slow, so a page says at its end what it was made from.
        grounds = (
            common,
            mark,
            mark.parts,
            mark.lateness,
            replace(mark.handin, files={}),  # they move when they are kept; the digests stay
            mark.handin.is_kept,
            mark.result,
        )
        ending = f"<!-- {digest(ascii(grounds).encode())[:16]} -->\n"
        path = store.feedback_page(mark.student)
        if path.is_file() and (page := path.read_bytes()).endswith(ending.encode()):
            write_atomically(path, unflagged(page))
        else:
            _write(path, feedback_page(title, mark, exercises) + ending)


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
