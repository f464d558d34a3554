"""The gradebook's file: making it, and its faults."""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from grading.record.layout import GRADEBOOK
from grading.support.database import is_damage, transaction, unusable
from grading.support.files import move


def erase_deleted_rows(path: Path) -> None:
    """They would stay in the file's unused pages."""
    _run_unless_damaged(path, "VACUUM")


def check_writable(out: Path) -> None:
    """Before a long run, not after it."""
    if (path := out / GRADEBOOK).is_file():
        _run_unless_damaged(path, "BEGIN IMMEDIATE; PRAGMA user_version = 0; ROLLBACK")


def _run_unless_damaged(path: Path, script: str) -> None:
    try:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise unusable(path, error) from None


def create(path: Path, save: str) -> None:
    """`save` names one of the ledger's, by which the gradebook is known to be this class's."""
    partial = path.with_name(f".{path.name}.part")
    partial.unlink(missing_ok=True)
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(partial)) as db, db:
        db.executescript(f"BEGIN; {schema}")
        db.execute("INSERT INTO celltower_ledger VALUES (?)", [save])
    for journal in path.parent.glob(f"{path.name}-*"):
        journal.unlink()
    move(partial, path)


def fault(path: Path, saves: Collection[str]) -> str:
    """Why this is no gradebook that we wrote for the ledger with these saves, if it is none."""
    if not path.is_file() or not path.stat().st_size:
        return "is empty" if path.is_file() else "is missing"
    with transaction(path, "BEGIN") as db:
        try:
            if db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                return "is damaged"
            if not db.execute("PRAGMA table_info(celltower_ledger)").fetchone():
                return "is older than the ledger"
            ours = any(save in saves for (save,) in db.execute("SELECT * FROM celltower_ledger"))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return f"is damaged ({error})"
    return "" if ours else "belongs to another class"
