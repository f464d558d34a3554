"""The teacher's own marks: copied from the gradebook into the record, and watched for changes."""

from dataclasses import replace

from grading.files import digest
from grading.handins.handin import Handin
from grading.record import log
from grading.record.record import Enrolment, OwnMark, Record, Round
from grading.run.result import CODE, Result

from .snapshot import Row, Snapshot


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
        log.note(record, round.name, student, cell, old.shown, new.shown, why)
    elif new.is_mark and (old.maximum, old.work) != (new.maximum, new.work):
        log.note(record, round.name, student, cell, old.shown, new.shown, "You confirmed it.")
    if (old.comment or "") != (new.comment or ""):
        comments = old.comment or "", new.comment or ""
        log.note(record, round.name, student, f"comment on {cell}", *comments, why)


def doubt(round_maxima: dict[str, float], place: Enrolment, cell: str) -> str:
    """Why the teacher must look at their mark again, if they must."""
    own, maximum = place.own_marks[cell], round_maxima.get(cell, 0)
    if own.is_mark and own.maximum != maximum:
        return f"You gave {own.shown} out of {own.maximum:g}, and it is now out of {maximum:g}."
    if own.is_mark and own.work != place.work.get(cell, ""):
        return f"You gave {own.shown}, and the work has changed since."
    return ""


def work_shown(round: Round, handin: Handin, result: Result | None) -> dict[str, str]:
    """For each cell that can be marked, a digest of the student's work that it is about."""
    notebooks = result.notebooks if result else []
    # With a picture, the text alone does not tell whether the answer has changed.
    written = {
        f"{n.name}/{a.name}": a.text for n in notebooks for a in n.written if "![" not in a.text
    }
    files = {
        name.removesuffix(".ipynb"): d
        for name, d in handin.digests.items()
        if name.endswith(".ipynb")
    }
    if code := sorted(d for name, d in handin.digests.items() if not name.endswith(".ipynb")):
        files[CODE] = digest("".join(code).encode()) if code[1:] else code[0]
    return {
        cell: (digest(written[cell].encode()) if cell in written else files[notebook])[:12]
        for cell in round.maxima
        if (notebook := cell.partition("/")[0]) in files
    }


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
