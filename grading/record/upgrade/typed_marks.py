"""Takes into the record what the teacher had typed into a gradebook of format 1 or 2."""

from dataclasses import replace

from .format2 import OwnMark, Record, Round
from .old_gradebook import Snapshot


def adopt(record: Record, book: Snapshot) -> None:
    """Take in what the teacher has entered since the last look.

    A mark that the record got after this gradebook was written is newer, and stays.
    """
    answers = []
    for round, student, place in record.students():
        for cell, row in book.rows.get((round.name, student), {}).items():
            own = place.own_marks.get(cell, OwnMark(revision=(-1, 0)))
            new = replace(own, score=row.score, extra=row.extra, comment=row.comment)
            is_confirmed = own.flagged and not row.flagged
            if own.revision <= book.revision and (is_confirmed or new.content != own.content):
                if is_confirmed or new.content[:2] != own.content[:2]:
                    new.maximum = _maximum(book, round.name, cell)
                    is_current = book.revision >= record.revision
                    new.work = place.work.get(cell, "") if is_current else "unknown"
                    new.flagged = own.flagged and row.flagged
                _put(record, round, student, cell, new, "You entered it.")
                if row.automatic is None:
                    answers.append((round, student, cell))
    for round, student, cell in answers:
        _share_with_group(record, round, student, cell)


def _put(record: Record, round: Round, student: str, cell: str, new: OwnMark, why: str) -> None:
    def note(*what_from_to_why: str) -> None:
        record.log.append(["", round.name, student, *what_from_to_why])

    own_marks = round.students[student].own_marks
    old = own_marks.get(cell, OwnMark())
    own_marks[cell] = new
    if old.shown != new.shown:
        note(cell, old.shown, new.shown, why)
    elif new.is_mark and (old.maximum, old.work) != (new.maximum, new.work):
        note(cell, old.shown, new.shown, "You confirmed it.")
    if (old.comment or "") != (new.comment or ""):
        note(f"comment on {cell}", old.comment or "", new.comment or "", why)


def _maximum(book: Snapshot, assignment: str, cell: str) -> float:
    notebook, _, name = cell.partition("/")
    return next(c.points or 0 for c in book.cells[assignment][notebook] if c.name == name)


def _share_with_group(record: Record, round: Round, student: str, cell: str) -> None:
    """An answer is marked once for a group. After that, each member's mark is their own."""
    own = round.students[student].own_marks[cell]
    for partner in round.partners(student) if own.is_mark else ():
        theirs = round.students[partner].own_marks.get(cell, OwnMark())
        if not theirs.is_mark:
            shared = replace(own, comment=theirs.comment or own.comment, flagged=False)
            _put(record, round, partner, cell, shared, "You entered it for the group.")
