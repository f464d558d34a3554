"""The gradebook and the marks of a `Record`."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from grading.gradebook import database
from grading.handins.handin import Handin
from grading.harness.notebooks.cells import Cell
from grading.ledger.entries import Score
from grading.marks.cells import CellMark, Subject, work_digests
from grading.marks.mark import Mark
from grading.migration.old_gradebook import Row, Snapshot, read_snapshot
from grading.migration.records import Enrolment, OwnMark, Record, Revision, Round
from grading.run.result import Result

from . import storage
from .bridge import folder_of, through_ledger


def adopt(record: Record, book: Snapshot) -> bool:
    with through_ledger(record) as folder:
        return folder.take_typed()


def look(record: Record) -> Snapshot:
    adopt(record, book := read_snapshot(record.out))
    return book


look_at_whole = look


def open_for_writing(out: Path, must_exist: bool = True) -> Record:
    database.check_writable(out)
    return storage.load_graded(out) if must_exist else storage.load(out)


def finish(record: Record, round: Round, cells: dict[str, list[Cell]]) -> None:
    round.cells = cells
    storage.save(record)


def write_gradebook(record: Record, whole: Collection[str] = ()) -> None:
    storage.save(record)


def enter(record: Record, due: Mapping[str, Collection[str] | None], seen: Revision) -> None:
    storage.save(record)


def is_behind(record: Record, book: Snapshot) -> bool:
    graded = {round.name for round in record.rounds.values() if round.cells}
    return bool(book.loss or graded - book.cells.keys())


def marks_of(
    record: Record, round: Round, book: Snapshot, students: Iterable[str] | None = None
) -> list[Mark]:
    wanted = set(round.students if students is None else students)
    return [mark for mark in folder_of(record).marks(round.name) if mark.student in wanted]


def doubt(round_maxima: dict[str, float], place: Enrolment, cell: str) -> str:
    own = place.own_marks[cell]
    score = Score(own.score, own.extra, own.maximum, who="", cell=cell, work=own.work)
    now = round_maxima.get(cell, 0), place.work.get(cell, "")
    return CellMark(Subject("", ""), cell, *now, scores=[score]).doubt


def work_shown(round: Round, handin: Handin, result: Result | None) -> dict[str, str]:
    return work_digests(list(round.maxima), handin, result)


def late_penalty(earned: float, place: Enrolment) -> float:
    """A share of all marks earned, the teacher's too."""
    return round(earned * place.lateness.share, 2)


def score_of(automatic: float | None, own: OwnMark | Row) -> float | None:
    base = automatic if own.score is None else own.score
    return None if base is None else base + (own.extra or 0)
