"""The output folder, as the marking page reads and changes it."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from grading.gradebook import database, keeping
from grading.gradebook.marks import Mark
from grading.gradebook.own_marks import doubt, put
from grading.gradebook.reading import is_behind, marks_of
from grading.harness.report.scores import total
from grading.record import storage
from grading.record.record import OwnMark, Record, Round
from grading.reports import staleness
from grading.reports.writing import amended, write_pages
from grading.run.result import CODE
from grading.run.store import locked


@dataclass(frozen=True)
class Change:
    assignment: str
    student: str
    cell: str
    field: Literal["score", "comment"]
    value: str  # as typed. An empty score goes back to the automatic one.
    # What the teacher had in front of them. If a run has changed that since, they are asked again.
    maximum: float
    work: str


class Desk:
    """The folder is locked only while it is written, so `grade` and `export` work meanwhile."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._read_at: object = None
        self._marks: dict[str, dict[str, Mark]] = {}
        self.notices: list[str] = []
        database.check_writable(out)
        self.refresh()
        pages = [self.record.store(name).class_page for name in self.record.rounds]
        if is_behind(self.record, self._book) or any(map(staleness.is_stale, pages)):
            with amended(out) as record:
                self.notices = record.notices
        self.has_unwritten_pages = False

    def marks(self, assignment: str) -> dict[str, Mark]:
        """By student, as they stand now. `record` is brought up to date too."""
        self.refresh()
        if assignment not in self._marks:
            marks = marks_of(self.record, self.record.round(assignment), self._book)
            self._marks[assignment] = {mark.student: mark for mark in marks}
        return self._marks[assignment]

    def automatic(self, round: Round, student: str, cell: str) -> float | None:
        row = self._book.rows.get((round.name, student), {}).get(cell)
        return row.automatic if row else 0

    def is_waiting(self, round: Round, student: str, cell: str) -> bool:
        """For a first mark, or for another look at one."""
        place = round.students[student]
        if cell in place.own_marks and place.own_marks[cell].is_mark:
            return bool(doubt(round.maxima, place, cell))
        is_refused = cell == f"{CODE}/{CODE}" and bool(round.handin(student).refusal)
        return is_refused or self.automatic(round, student, cell) is None

    def waiting(self, round: Round, cell: str) -> int:
        return sum(self.is_waiting(round, student, cell) for student in round.students)

    def refresh(self) -> None:
        files = (self._out / name for name in (storage.FILE, database.FILE))
        now = [(path.stat().st_mtime_ns, path.stat().st_size) for path in files if path.exists()]
        if now != self._read_at:
            self.record = storage.load_graded(self._out)
            self._book = keeping.look(self.record)
            self._read_at, self._marks = now, {}

    def save(self, changes: list[Change]) -> list[str]:
        """Return what could not be taken, and why. All the rest is saved in both places."""
        with locked(self._out):
            record = keeping.open_for_writing(self._out)
            refused, touched = [], set()
            for change in changes:
                try:
                    _apply(record, change)
                    touched.add((change.assignment, change.student))
                except ValueError as error:
                    refused.append(f"{change.student}: {error}")
            for name in {name for name, _ in touched}:
                staleness.flag(record.store(name), {s for each, s in touched if each == name})
            self.has_unwritten_pages = True
            keeping.write_gradebook(record)
        return refused

    def write_pages(self) -> None:
        with locked(self._out):
            write_pages(keeping.open_for_writing(self._out), names=())
        self.has_unwritten_pages = False


def limit(round: Round, cell: str) -> float:
    """The most that the teacher can give."""
    return total([round.maxima.get(cell, 0), round.bonus if cell == f"{CODE}/{CODE}" else 0])


def _apply(record: Record, change: Change) -> None:
    round = record.rounds.get(change.assignment)
    if not round or change.student not in round.students or change.cell not in round.maxima:
        raise ValueError(f"{change.value!r} was not saved: the student or the question is gone.")
    own = round.students[change.student].own_marks.get(change.cell, OwnMark())
    if change.field == "comment":
        new = replace(own, comment=change.value.encode("utf-8", "replace").decode().strip() or None)
    else:
        score = _read_score(change.value, limit(round, change.cell))
        maximum = round.maxima[change.cell]
        # The formgrader would cut a mark above the maximum, but it keeps extra credit.
        extra = total([score, -maximum]) if score is not None and score > maximum else None
        new = replace(own, score=maximum if extra else score, extra=extra)
        new.maximum, new.work = change.maximum, change.work
    put(record, round, change.student, change.cell, replace(new, revision=record.next_revision))


def _read_score(text: str, most: float) -> float | None:
    if not (text := text.strip()):
        return None
    is_number = re.fullmatch(r"\d+(?:[.,]\d{1,2})?|[.,]\d{1,2}", text, re.ASCII)
    score = float(text.replace(",", ".")) if is_number else math.inf
    if score > most:
        raise ValueError(
            f"{text!r} was not saved: a mark is a number from 0 to {most:g}, like 0,5."
        )
    return score
