"""Writes the marks into the gradebook. Only submissions that differ are touched."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from sqlite3 import Connection
from typing import Any

from grading.course.notebooks import CODE_NOTEBOOK, KERNEL
from grading.harness.notebooks.cells import Cell
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.record.entries import CODE, Item
from grading.record.result import Result

from . import ids
from .typed import as_seen, remember_fields

Rows = Iterator[tuple[str, tuple[Any, ...]]]  # each with its table
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # nbgrader stores a span of time as so long after this
_CELLS = ("source_cell", "base_cell", "solution_cells", "grade_cells", "task_cells")
_OF_SUBMISSION = {  # each with what is added up for `_sums`
    "submitted_assignment": "0",
    "submitted_notebook": "flagged + late_submission_penalty",
    "grade": "coalesce(manual_score, auto_score, -1)",
    "comment": "length(manual_comment)",
}
_OURS = "celltower_submission"


def write_all(db: Connection, scorings: Sequence[Scoring], marks: Sequence[Mark]) -> bool:
    """Return whether a student is gone."""
    before = db.total_changes
    shape = _by_table(row for scoring in scorings for row in _shape(scoring))
    for table in ("assignment", "notebook", *_CELLS):
        _replace(db, table, shape[table])
    numbers = {m.student: number for m in marks if (number := m.recipient.identity.platform_id)}
    students = {
        m.student: (m.student, None, _tame(m.name), _tame(m.email), numbers.get(m.student))
        for m in marks
    }
    is_gone = any(row[0] not in students for row in db.execute("SELECT id FROM student"))
    _replace(db, "student", list(students.values()))

    wanted = {ids.of(mark.assignment, mark.student): mark for mark in marks if _is_listed(mark)}
    stamps, sums = dict(db.execute(f"SELECT id, stamp FROM {_OURS}")), _sums(db)
    for submission in {*stamps, *sums} - wanted.keys():
        _delete(db, submission)
    stale = [m for key, m in wanted.items() if stamps.get(key) != f"{m.stamp} {sums.get(key)}"]
    if stale or db.total_changes != before:
        write_some(db, scorings, stale)
    return is_gone


def write_some(db: Connection, scorings: Sequence[Scoring], marks: Sequence[Mark]) -> None:
    """All that was typed must be in the ledger by now, and in these marks."""
    by_name = {scoring.coursework.name: scoring for scoring in scorings}
    submissions = {ids.of(mark.assignment, mark.student): mark for mark in marks}
    for submission in submissions:
        _delete(db, submission)
    rows = (r for key, m in submissions.items() for r in _submission(key, m, by_name[m.assignment]))
    for table, new in _by_table(rows).items():
        _insert(db, table, new)
    sums = _sums(db)
    _insert(
        db, _OURS, [(key, f"{m.stamp} {sums[key]}", as_seen(m)) for key, m in submissions.items()]
    )
    remember_fields(db)


def _is_listed(mark: Mark) -> bool:
    return not mark.handin.missing or any(
        item.scores or item.comments for item in mark.items.values()
    )


def _notebooks(scoring: Scoring) -> dict[str, list[Cell]]:
    code = Cell("markdown", "", name=CODE_NOTEBOOK, role="task", points=scoring.maxima[CODE])
    notebooks = scoring.notebooks.items()
    marked = {name: cells for name, cells in notebooks if any(c.role != "given" for c in cells)}
    return marked | {CODE_NOTEBOOK: [code]}


def _shape(scoring: Scoring) -> Rows:
    name, due = scoring.coursework.name, scoring.coursework.deadline.due
    yield "assignment", (ids.of(name), name, _utc(due), "default_course")
    for notebook, cells in _notebooks(scoring).items():
        parent = ids.of(name, notebook)
        yield "notebook", (parent, notebook, ids.of(name), json.dumps(KERNEL))
        for cell in cells:
            key, is_answer = f"{notebook}/{cell.name}", cell.role == "answer"
            source = cell.name, cell.kind, int(not is_answer), None, None, parent
            yield "source_cell", (ids.of(name, key), *source)
            if is_answer:
                yield "base_cell", (ids.of(name, key, "answer"), cell.name, parent, "SolutionCell")
                yield "solution_cells", (ids.of(name, key, "answer"),)
            if cell.points is not None:
                kind = "task" if cell.role == "task" else "grade"
                yield "base_cell", (ids.of(name, key), cell.name, parent, f"{kind.title()}Cell")
                yield f"{kind}_cells", (ids.of(name, key), cell.points, cell.kind)


def _submission(submission: str, mark: Mark, scoring: Scoring) -> Rows:
    name, deadline = mark.assignment, scoring.coursework.deadline
    more = mark.lateness.due - deadline.due if mark.lateness.due and deadline.due else timedelta()
    times = _utc(mark.handin.moment_in(deadline.zone)), _utc(_EPOCH + more)
    yield "submitted_assignment", (submission, ids.of(name), mark.student, *times)
    remarks = _remarks(mark.result) if mark.result else {}
    flagged = mark.flags | {ids.as_cell(item)[0] for item in mark.item_doubts}
    for notebook, cells in _notebooks(scoring).items():
        parent = ids.of_notebook(submission, notebook)
        state = notebook in flagged, mark.late_penalty if notebook == CODE_NOTEBOOK else 0
        yield "submitted_notebook", (parent, submission, ids.of(name, notebook), *state)
        for cell in (cell for cell in cells if cell.role != "given"):
            key, row = f"{notebook}/{cell.name}", ids.of_cell(submission, notebook, cell.name)
            own = mark.items[ids.as_item(notebook, cell.name)]
            if cell.points is not None:
                scores = own.automatic, own.own.score, own.own.extra, own.score is None
                yield "grade", (row, parent, ids.of(name, key), *scores)
            if cell.role != "test":
                of = ids.of(name, key, "answer") if cell.role == "answer" else ids.of(name, key)
                remark = replace(own, comments=own.remarks).text
                yield "comment", (row, parent, of, remarks.get(own.item), remark or None)


def _sums(db: Connection) -> dict[str, str]:
    """Of each submission's rows, to notice what another program has deleted or changed."""
    sums: dict[str, str] = defaultdict(str)
    for table, amount in _OF_SUBMISSION.items():
        query = f"SELECT substr(id, 1, 16), count(*), total({amount}) FROM {table} GROUP BY 1"
        for submission, count, value in db.execute(query):
            sums[submission] += f"{count}:{value:g} "
    return sums


def _by_table(rows: Rows) -> dict[str, list[tuple[Any, ...]]]:
    tables = defaultdict(list)
    for table, row in rows:
        tables[table].append(row)
    return tables


def _replace(db: Connection, table: str, rows: list[tuple[Any, ...]]) -> None:
    if set(db.execute(f"SELECT * FROM {table}")) != set(rows):
        db.execute(f"DELETE FROM {table}")
        _insert(db, table, rows)


def _insert(db: Connection, table: str, rows: list[tuple[Any, ...]]) -> None:
    if rows:
        blanks = ", ".join("?" * len(rows[0]))
        db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({blanks})", rows)


def _delete(db: Connection, submission: str) -> None:
    for table in (*_OF_SUBMISSION, _OURS):
        db.execute(f"DELETE FROM {table} WHERE id >= ?1 AND id < ?1 || '~'", [submission])


def _remarks(result: Result) -> dict[Item, str]:
    steps = [f"{step.title}: {step.score:g}/{step.points:g}" for step in result.code.steps]
    return {CODE: "; ".join(steps)} | {
        Item(notebook.name, answer.name): "No response."
        for notebook in result.notebooks
        for answer in notebook.written
        if not answer.text
    }


def _utc(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if moment else None


def _tame(text: str) -> str:
    """`nbgrader export` and the formgrader quote nothing."""
    return " ".join(re.sub(r"[^\w.@'+-]", " ", text).lstrip("@+- ").split())
