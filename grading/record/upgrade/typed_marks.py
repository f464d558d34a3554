"""Takes into the record what the teacher had typed into a gradebook of format 1 or 2."""

from dataclasses import replace

from .format2 import OwnMark, Record, Round, note
from .old_gradebook import Row, Snapshot


def adopt(record: Record, book: Snapshot) -> bool:
    """Take in what the teacher has entered since the last look. Return whether there was any.

    A mark that the record got after this gradebook was written is newer, and stays.
    """
    entered = []
    for round, student, place in record.students():
        for cell, row in book.rows.get((round.name, student), {}).items():
            own = place.own_marks.get(cell, OwnMark(revision=(-1, 0)))
            if own.revision <= book.revision and _differs(own, row):
                new = replace(own, score=row.score, extra=row.extra, comment=row.comment)
                if new.content[:2] != own.content[:2] or (own.flagged and not row.flagged):
                    new.maximum = _maximum(book, round.name, cell)
                    is_current = book.revision >= record.revision
                    new.work = place.work.get(cell, "") if is_current else "unknown"
                    new.flagged = own.flagged and row.flagged
                put(record, round, student, cell, replace(new, revision=book.revision))
                entered.append((round, student, cell, row))
    if entered or book.revision[0] > record.revision[0]:
        record.revision = max(record.revision, book.revision)
    for round, student, cell, row in entered:
        if row.automatic is None:
            _share_with_group(record, round, student, cell)
    return bool(entered)


def put(
    record: Record,
    round: Round,
    student: str,
    cell: str,
    new: OwnMark,
    why: str = "You entered it.",
) -> None:
    own_marks = round.students[student].own_marks
    old = own_marks.get(cell, OwnMark())
    own_marks[cell] = new
    if old.shown != new.shown:
        note(record, round.name, student, cell, old.shown, new.shown, why)
    elif new.is_mark and (old.maximum, old.work) != (new.maximum, new.work):
        note(record, round.name, student, cell, old.shown, new.shown, "You confirmed it.")
    if (old.comment or "") != (new.comment or ""):
        comments = old.comment or "", new.comment or ""
        note(record, round.name, student, f"comment on {cell}", *comments, why)


def _differs(own: OwnMark, row: Row) -> bool:
    is_confirmed = own.flagged and not row.flagged
    return is_confirmed or own.content != (row.score, row.extra or None, row.comment or None)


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
            shared.revision = record.next_revision
            put(record, round, partner, cell, shared, "You entered it for the group.")
