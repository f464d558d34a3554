"""Keeps the record and the gradebook in step, so that either can be lost without losing a mark."""

import shutil
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.notebooks.cells import Cell
from grading.harness.text import counted
from grading.record import storage
from grading.record.record import Record, Round

from . import database
from .own_marks import adopt, doubt, work_shown
from .reading import is_behind
from .snapshot import Snapshot, read_snapshot


def look(record: Record) -> Snapshot:
    """Bring the record up to date with the teacher's marks, in memory."""
    book = read_snapshot(record.out, record.number)
    adopt(record, book)
    return book


def look_at_whole(record: Record) -> Snapshot:
    """For those who only read, and so cannot restore a lost gradebook."""
    book = look(record)
    if book.loss and any(round.cells for round in record.rounds.values()):
        raise UserError(
            f"{record.out / database.FILE} {book.loss}. To restore it, with your own marks, run: "
            f"celltower grade {next(iter(record.rounds))} --out {record.out}"
        )
    return book


def open_for_writing(out: Path, must_exist: bool = True) -> Record:
    """The caller holds the lock. A gradebook that is lost or out of date is restored."""
    record = storage.load_graded(out) if must_exist else storage.load(out)
    database.check_writable(out)
    book = look(record)
    if any(round.cells for round in record.rounds.values()) and is_behind(record, book):
        _restore(record, book)
    return record


def _restore(record: Record, book: Snapshot) -> None:
    path = record.out / database.FILE
    notice = f"{path} {book.loss or 'is older than the record'}."
    if path.is_file() and path.stat().st_size:
        copy = record.out / storage.BACKUPS / f"gradebook-{datetime.now():%Y-%m-%d-%H%M%S-%f}.db"
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)
        notice += f" It is kept as {copy}."
    if book.loss:
        for stale in (path, *record.out.glob(f"{database.FILE}-*")):  # with SQLite's journal
            stale.unlink(missing_ok=True)
    own = [own for *_, place in record.students() for own in place.own_marks.values()]
    notice += (
        f" It was made anew, with {counted(sum(mark.is_mark for mark in own), 'mark')} and "
        f"{counted(sum(bool(mark.comment) for mark in own), 'comment')} of yours, as saved on "
        f"{record.saved_at}. What you entered after that with nbgrader's own tools is lost."
    )
    write_gradebook(record, record.rounds)
    record.notices.append(notice)


def finish(record: Record, round: Round, cells: dict[str, list[Cell]]) -> None:
    """The results are in. From here on, the teacher's marks are about this work."""
    look(record)
    marked = {
        cell
        for place in round.students.values()
        for cell, own in place.own_marks.items()
        if own.is_mark or own.comment
    }
    for notebook, old_cells in round.cells.items():  # what the teacher marked stays, at no points
        for cell in old_cells:
            is_gone = all(cell.name != other.name for other in cells.get(notebook, []))
            if is_gone and f"{notebook}/{cell.name}" in marked:
                points = None if cell.points is None else 0
                cells.setdefault(notebook, []).append(replace(cell, points=points))
    round.cells, round.finished = cells, True
    for student, place in round.students.items():
        handin = round.handin(student)
        result = record.store(round.name).load_result(student) if handin.has_work else None
        place.work = {} if handin.missing else work_shown(round, handin, result)
    write_gradebook(record, [round.name])


def write_gradebook(record: Record, whole: Collection[str] = ()) -> None:
    """Write the named assignments whole, and of the others the teacher's marks that are new.

    The record is saved first, so an interruption leaves a gradebook that is known to be behind.
    """
    from .recording import enter

    book = look(record)
    due: dict[str, set[str] | None] = {}
    for round in (round for round in record.rounds.values() if round.cells):
        _flag_doubts(record, round)
        students = {
            student
            for student, place in round.students.items()
            if any(own.revision > (book.revision[0], 0) for own in place.own_marks.values())
        }
        if round.name in whole or book.loss or book.revision < record.revision:
            due[round.name] = None
        elif students:
            due[round.name] = students
    record.revision = record.next_revision
    storage.save(record)
    enter(record, due, book.revision)


def _flag_doubts(record: Record, round: Round) -> None:
    """In the formgrader, a flag shows which marks need another look."""
    maxima = round.maxima
    for place in round.students.values():
        for cell, own in place.own_marks.items():
            if own.flagged != (is_doubtful := bool(doubt(maxima, place, cell))):
                own.flagged, own.revision = is_doubtful, record.next_revision
