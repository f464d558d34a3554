"""A gradebook through nbgrader's own classes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

from grading.authoring.notebooks import KERNEL
from grading.classroom import cells_of as cells_of
from grading.gradebook import database
from grading.harness.notebooks.cells import Cell


@contextmanager
def opened(out: Path) -> Iterator[Any]:
    if not (path := out / database.FILE).exists() or not path.stat().st_size:
        database.create(path, "")
    url: Any = URL.create("sqlite", database=str(path.resolve()))
    try:
        with api.Gradebook(url) as gradebook:
            yield gradebook
            gradebook.db.commit()
    except DatabaseError as error:
        raise database.unusable(path, error.orig) from None


def submissions(gradebook: Any, assignment: Any, only: Any = None) -> dict[str, Any]:
    found = gradebook.db.query(api.SubmittedAssignment).filter_by(assignment=assignment)
    return {each.student_id: each for each in found if only is None or each.student_id in only}


def reshape(gradebook: api.Gradebook, assignment: str, wanted: dict[str, list[Cell]]) -> Any:
    """Return the gradebook's assignment."""
    db = gradebook.db
    row = db.query(api.Assignment).filter_by(name=assignment).one_or_none()
    row = row or api.Assignment(assignment)
    db.add(row)
    for name in {name for name, cells in wanted.items() if cells} - {
        notebook.name for notebook in row.notebooks
    }:
        row.notebooks.append(api.Notebook(name=name, kernelspec=json.dumps(KERNEL)))
    for notebook in list(row.notebooks):
        if not _shape_notebook(db, notebook, wanted.get(notebook.name, [])):
            for obsolete in [*notebook.submissions, notebook]:
                db.delete(obsolete)
    db.flush()
    db.expire_all()
    return row


def _shape_notebook(db: Any, notebook: Any, cells: Sequence[Cell]) -> bool:
    """Return whether the notebook still has a use."""
    existing = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    unused = {(type(row), row.name): row for row in [*existing, *notebook.source_cells]}
    for cell in cells:
        for table, columns in _rows(cell).items():
            row = unused.pop((table, cell.name), None) or table(name=cell.name, notebook=notebook)
            db.add(row)
            for column, value in columns.items():
                setattr(row, column, value)
    kept = [_retire(db, row) for row in unused.values()]
    return bool(cells) or any(kept)


def _rows(cell: Cell) -> dict[Any, dict[str, Any]]:
    locked = cell.role != "answer"
    rows: dict[Any, dict[str, Any]] = {api.SourceCell: {"cell_type": cell.kind, "locked": locked}}
    if cell.points is not None:
        table = api.TaskCell if cell.role == "task" else api.GradeCell
        rows[table] = {"cell_type": cell.kind, "max_score": cell.points}
    if cell.role == "answer":
        rows[api.SolutionCell] = {}
    return rows


def _retire(db: Any, row: Any) -> bool:
    """Delete a cell that is gone. If the teacher marked it, keep it at 0 points and return True."""
    grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
    if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
        comment.manual_comment for comment in comments
    ):
        row.max_score = 0
        return True
    for obsolete in [*grades, *comments, row]:
        db.delete(obsolete)
    return False
