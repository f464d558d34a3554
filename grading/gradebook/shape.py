"""Makes the gradebook's notebooks and cells match the assignment, and keeps the teacher's marks.

nbgrader's own commands refuse to add or remove a cell once there are submissions.
"""

import json
from collections.abc import Sequence
from typing import Any

from nbgrader import api

from grading.authoring.notebooks import KERNEL
from grading.harness.course import Assignment
from grading.harness.notebooks.cells import Cell
from grading.harness.old_names import old_names
from grading.run.lesson import Lesson
from grading.run.result import CODE

__getattr__ = old_names(__name__)


def cells_of(assignment: Assignment, lessons: Sequence[Lesson]) -> dict[str, list[Cell]]:
    """What the gradebook knows of each notebook. The code is one more, with a single cell."""
    cells = {
        lesson.name: [
            Cell(cell.kind, "", name=cell.name, role=cell.role, points=cell.points)
            for cell in lesson.cells
            if cell.role
        ]
        for lesson in lessons
    }
    code = Cell("markdown", "", name=CODE, role="task", points=assignment.code_points)
    return cells | {CODE: [code]}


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
