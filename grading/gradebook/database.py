"""The gradebook's file: its faults, and opening it with nbgrader, which is slow to import."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grading.harness.errors import UserError

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

FILE = "gradebook.db"
_CAUSES = {
    "SQLITE_READONLY": "It or its folder is read-only. Allow writing",
    "SQLITE_CANTOPEN": "It or its folder may not be opened. Allow reading and writing",
    "SQLITE_BUSY": "Another program is writing to it. Close that program",
    "SQLITE_FULL": "The disk is full. Make room",
}


def erase_students(path: Path, students: Iterable[str]) -> bool:
    """Leaves no trace of them in the file. Return False if it is too damaged for that."""
    submissions = "SELECT id FROM submitted_assignment WHERE student_id = ?"
    notebooks = f"SELECT id FROM submitted_notebook WHERE assignment_id IN ({submissions})"
    try:
        with closing(sqlite3.connect(path)) as db:
            for statement in (
                f"DELETE FROM grade WHERE notebook_id IN ({notebooks})",
                f"DELETE FROM comment WHERE notebook_id IN ({notebooks})",
                f"DELETE FROM submitted_notebook WHERE assignment_id IN ({submissions})",
                "DELETE FROM submitted_assignment WHERE student_id = ?",
                "DELETE FROM student WHERE id = ?",
            ):
                db.executemany(statement, [(student,) for student in students])
            db.commit()
            db.execute("VACUUM")
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise unusable(path, error) from None
        return False
    return True


def check_writable(out: Path) -> None:
    """Before a long run, not after it."""
    if not (path := out / FILE).is_file():
        return
    try:
        with closing(sqlite3.connect(path)) as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute("PRAGMA user_version = 0")
            db.rollback()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise unusable(path, error) from None


@contextmanager
def opened(out: Path) -> Iterator["Gradebook"]:
    """What happens inside one `with` is saved whole, or not at all."""
    from nbgrader.api import Gradebook
    from sqlalchemy.exc import DatabaseError

    path = out / FILE
    try:
        if not path.exists() or not path.stat().st_size:
            _create(path)
        with Gradebook(_url(path)) as gradebook:
            yield gradebook
            gradebook.db.commit()
    except DatabaseError as error:
        raise unusable(path, error.orig) from None


def submissions(gradebook: "Gradebook", assignment: Any, only: Any = None) -> dict[str, Any]:
    """By student, with all their marks loaded at once."""
    from nbgrader.api import SubmittedAssignment, SubmittedNotebook
    from sqlalchemy.orm import selectinload

    notebooks = selectinload(SubmittedAssignment.notebooks)
    query = gradebook.db.query(SubmittedAssignment).filter_by(assignment=assignment)
    if only is not None:
        query = query.filter(SubmittedAssignment.student_id.in_(only))
    query = query.options(
        notebooks.selectinload(SubmittedNotebook.grades),
        notebooks.selectinload(SubmittedNotebook.comments),
    )
    return {submission.student_id: submission for submission in query}


def _create(path: Path) -> None:
    """nbgrader would do this in several steps, and needs the `alembic` command on the PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import create_engine

    partial = path.with_suffix(".part")
    partial.unlink(missing_ok=True)
    engine = create_engine(_url(partial))
    with engine.begin() as connection:
        Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    engine.dispose()
    partial.replace(path)


def _url(path: Path) -> Any:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(path.resolve()))


def is_damage(error: sqlite3.DatabaseError) -> bool:
    name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"))


def unusable(path: Path, error: BaseException | None) -> UserError:
    name = getattr(error, "sqlite_errorname", "")
    causes = (cause for code, cause in _CAUSES.items() if name.startswith(code))
    cause = next(causes, f"SQLite says: {error}. Check the disk")
    return UserError(f"Cannot use {path}. {cause}, then run the same command again.")
