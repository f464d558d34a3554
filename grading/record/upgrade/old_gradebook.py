"""All that a gradebook of format 1 or 2 holds, where it was a store of marks."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grading.harness.notebooks.cells import Cell, Role
from grading.support.database import is_damage, unusable

from ..layout import GRADEBOOK

Key = tuple[str, str]  # an assignment and a student
_CHANGE_COUNTER = slice(24, 28)  # in SQLite's header
_EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a span of time as so long after this
_OF_STUDENT = """
    JOIN base_cell c ON c.id = x.cell_id JOIN notebook n ON n.id = c.notebook_id
    JOIN submitted_notebook sn ON sn.id = x.notebook_id
    JOIN submitted_assignment s ON s.id = sn.assignment_id
    JOIN assignment a ON a.id = s.assignment_id"""
_CELL = "s.student_id, a.name, n.name, c.name"


@dataclass
class Row:
    """One student's cell."""

    flagged: bool  # its notebook is
    automatic: float | None = 0  # None waits for the teacher
    score: float | None = None
    extra: float | None = None
    comment: str | None = None


@dataclass
class Snapshot:
    loss: str = ""  # what is wrong, if there is nothing to read
    number: int = 0  # of the record that it belongs to
    revision: tuple[int, int] = (-1, 0)
    cells: dict[str, dict[str, list[Cell]]] = field(default_factory=dict)
    rows: dict[Key, dict[str, Row]] = field(default_factory=dict)  # by `notebook/cell`
    times: dict[Key, datetime] = field(default_factory=dict)
    extensions: dict[Key, str] = field(default_factory=dict)


def read_snapshot(out: Path, number: int = 0) -> Snapshot:
    """`number` is that of the record, if the gradebook has to be its own."""
    path = out / GRADEBOOK
    if not path.is_file() or not path.stat().st_size:
        return Snapshot("is empty" if path.is_file() else "is missing")
    try:
        with path.open("rb") as file:  # first, since closing a file drops SQLite's locks on it
            before = int.from_bytes(file.read(100)[_CHANGE_COUNTER])
        with closing(sqlite3.connect(path)) as db:
            db.execute("BEGIN")
            book = _snapshot(db, before)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return Snapshot(f"is damaged ({error})")
        raise unusable(path, error) from None
    return (
        Snapshot("belongs to another class") if number and book.number not in (0, number) else book
    )


def _snapshot(db: sqlite3.Connection, changes: int) -> Snapshot:
    def pragma(name: str) -> Any:
        return db.execute(f"PRAGMA {name}").fetchone()[0]

    if pragma("quick_check") != "ok":
        return Snapshot("is damaged")
    book = Snapshot("", pragma("application_id"), (pragma("user_version"), changes), _cells(db))
    book.rows = _rows(db, book.cells)
    for assignment, student, time, due, extension in db.execute(
        "SELECT a.name, student_id, timestamp, duedate, extension "
        "FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id"
    ):
        key = assignment, student
        more = datetime.fromisoformat(extension or "1970-01-01") - _EPOCH
        if time:
            book.times[key] = datetime.fromisoformat(time).replace(tzinfo=UTC)
        if due:
            until = datetime.fromisoformat(due).replace(tzinfo=UTC) + more
            book.extensions[key] = until.isoformat() if more else ""
    return book


def _rows(
    db: sqlite3.Connection, cells: dict[str, dict[str, list[Cell]]]
) -> dict[Key, dict[str, Row]]:
    """A cell that has lost its grade or its comment is left out: nobody cleared that mark."""

    def select(columns: str, table: str) -> dict[tuple[str, ...], Any]:
        found = db.execute(f"SELECT {_CELL}, sn.flagged, {columns} FROM {table} x {_OF_STUDENT}")
        return {row[:4]: row[4:] for row in found}

    grades = select("auto_score, manual_score, extra_credit", "grade")
    comments = select("manual_comment", "comment")
    kinds = {(a, n, c.name): c for a in cells for n in cells[a] for c in cells[a][n]}
    rows: dict[Key, dict[str, Row]] = {}
    for key in {**grades, **comments}:
        student, assignment, notebook, name = key
        cell = kinds[assignment, notebook, name]
        if (key in grades or cell.points is None) and (key in comments or cell.role == "test"):
            flagged, *scores = grades.get(key) or comments[key][:1]
            row = Row(bool(flagged), *scores)
            row.comment = comments[key][1] if key in comments else None
            rows.setdefault((assignment, student), {})[f"{notebook}/{name}"] = row
    return rows


def _cells(db: sqlite3.Connection) -> dict[str, dict[str, list[Cell]]]:
    tables: dict[tuple[str, str, str], dict[str, tuple[float | None, str]]] = defaultdict(dict)
    for *cell, table, points, kind in db.execute(
        """SELECT a.name, n.name, c.name, c.type, coalesce(g.max_score, t.max_score),
            coalesce(g.cell_type, t.cell_type, 'code')
        FROM base_cell c JOIN notebook n ON n.id = c.notebook_id
        JOIN assignment a ON a.id = n.assignment_id
        LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id
        ORDER BY n.name, c.rowid"""
    ):
        tables[cell[0], cell[1], cell[2]][table] = points, kind
    cells: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for (assignment, notebook, name), found in tables.items():
        role: Role = (
            "task" if "TaskCell" in found else "answer" if "SolutionCell" in found else "test"
        )
        points, kind = found.get("TaskCell") or found.get("GradeCell") or (None, "code")
        cells[assignment][notebook].append(Cell(kind, "", name=name, role=role, points=points))
    return {assignment: dict(notebooks) for assignment, notebooks in cells.items()}
