"""nbgrader's gradebook, the one store of marks."""

from contextlib import suppress
from pathlib import Path

from grading.harness.errors import UserError

from .marks import Mark


def read_marks(out: Path, assignment: str | None = None) -> list[Mark]:
    """The marks as they stand, with the teacher's own. Name the assignment if there are several."""
    from grading.record.storage import load_graded

    from .keeping import look_at_whole
    from .reading import marks_of

    record = load_graded(out)
    round = record.round(assignment)
    return marks_of(record, round, look_at_whole(record))


def back_up_marks(out: Path) -> None:
    """Marks that were entered with nbgrader's own tools are in one place only, until this."""
    from grading.record import storage
    from grading.run.store import locked

    from .own_marks import adopt
    from .snapshot import read_snapshot

    if not (out / storage.FILE).is_file():
        return
    with suppress(UserError, PermissionError), locked(out):  # else the lock's holder will do it
        record = storage.load(out)
        if adopt(record, read_snapshot(out, record.number)):
            storage.save(record)
