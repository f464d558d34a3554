"""Opening an SQLite file, and what its errors mean."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grading.harness.errors import UserError

_CAUSES = {
    "SQLITE_READONLY": "It or its folder is read-only. Allow writing",
    "SQLITE_CANTOPEN": "It or its folder may not be opened. Allow reading and writing",
    "SQLITE_BUSY": "Another program is writing to it. Close that program",
    "SQLITE_FULL": "The disk is full. Make room",
}


@contextmanager
def transaction(path: Path, begin: str = "BEGIN IMMEDIATE") -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute(begin)
            yield db
    except sqlite3.DatabaseError as error:
        raise unusable(path, error) from None


def is_damage(error: sqlite3.DatabaseError) -> bool:
    name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"))


def unusable(path: Path, error: BaseException | None) -> UserError:
    name = getattr(error, "sqlite_errorname", "")
    causes = (cause for code, cause in _CAUSES.items() if name.startswith(code))
    cause = next(causes, f"SQLite says: {error}. Check the disk")
    return UserError(f"Cannot use {path}. {cause}, then run the same command again.")
