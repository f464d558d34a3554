"""Writes the gradebook from the record and the results. All of it can be written anew."""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import text

from grading.harness.old_names import old_names
from grading.harness.report.scores import total
from grading.record import late_work
from grading.record.record import Enrolment, OwnMark, Record, Revision, Round
from grading.run.result import CODE, Result

from .database import opened, submissions
from .reading import late_penalty, score_of
from .shape import reshape
from .snapshot import Row

__getattr__ = old_names(__name__)


def enter(record: Record, due: Mapping[str, Collection[str] | None], seen: Revision) -> None:
    """`due` has the students to write for each assignment, or None for the whole of it.

    A mark that the teacher types meanwhile stays: only those newer than `seen` are written.
    """
    with opened(record.out) as gradebook:
        db = gradebook.db
        db.execute(text("UPDATE course SET id = id"))  # the stamps must be inside a transaction
        db.execute(text(f"PRAGMA application_id = {record.number}"))
        db.execute(text(f"PRAGMA user_version = {record.revision[0]}"))
        for name, students in due.items():
            _enter_round(gradebook, record, record.rounds[name], students, seen)
        if None in due.values():
            db.flush()
            enrolled = {student for _, student, _ in record.students()}
            for student in db.query(api.Student).filter(~api.Student.submissions.any()):
                if student.id not in enrolled:
                    db.delete(student)


def _enter_round(
    gradebook: Any, record: Record, round: Round, only: Collection[str] | None, seen: Revision
) -> None:
    db = gradebook.db
    deadline = late_work.deadline_of(round)
    if only is None:
        assignment = reshape(gradebook, round.name, round.cells)
        assignment.duedate = _utc(deadline.due)
    else:
        assignment = gradebook.find_assignment(round.name)
    known = submissions(gradebook, assignment, only)
    people = {student.id: student for student in db.query(api.Student)}
    with db.no_autoflush:
        for name in sorted(round.students if only is None else only):
            place, handin = round.students[name], round.handin(name)
            person = record.people[place.person]
            db.add(student := people.get(name) or api.Student(id=name))
            student.last_name, student.email = _tame(person.name), _tame(person.email)
            student.lms_user_id = place.platform_id or student.lms_user_id
            if handin.missing and name not in known and not place.own_marks:
                continue
            submission = known.pop(name, None)
            submission = submission or api.SubmittedAssignment(
                assignment=assignment, student=student
            )
            db.add(submission)
            due = place.lateness.due
            submission.timestamp = _utc(handin.time_in(deadline.zone))
            submission.extension = due - deadline.due if due and deadline.due else None
            result = record.store(round.name).load_result(name) if handin.has_work else None
            _enter_student(submission, assignment, place, result, seen)
    for submission in known.values():  # of someone who was merged or removed
        for notebook in submission.notebooks:
            for row in (*notebook.grades, *notebook.comments, notebook):
                db.delete(row)
        db.delete(submission)


def _enter_student(
    submission: Any, assignment: Any, place: Enrolment, result: Result | None, seen: Revision
) -> None:
    automatic, remarks = (result.cell_scores, _remarks(result)) if result else ({}, {})
    present = {submitted.notebook_id: submitted for submitted in submission.notebooks}
    scores = []
    for notebook in assignment.notebooks:
        if notebook.id not in present:
            present[notebook.id] = api.SubmittedNotebook(notebook_id=notebook.id)
            submission.notebooks.append(present[notebook.id])
        submitted, prefix = present[notebook.id], f"{notebook.name}/"
        own_marks = {key: own for key, own in place.own_marks.items() if key.startswith(prefix)}
        if any(own.revision > seen for own in own_marks.values()) or submitted.id is None:
            submitted.flagged = any(own.flagged for own in own_marks.values())
        graded = [*notebook.grade_cells, *notebook.task_cells]
        for name, grade in _one_for_each(graded, submitted.grades, api.Grade):
            own = own_marks.get(prefix + name, OwnMark())
            if own.revision > seen or grade.id is None:
                grade.manual_score, grade.extra_credit = own.score, own.extra
            grade.auto_score = automatic.get(prefix + name, 0)
            row = Row(False, grade.auto_score, grade.manual_score, grade.extra_credit)
            scores.append(score_of(row.automatic, row))
            grade.needs_manual_grade = scores[-1] is None
        commented = [*notebook.solution_cells, *notebook.task_cells]
        for name, comment in _one_for_each(commented, submitted.comments, api.Comment):
            own = own_marks.get(prefix + name, OwnMark())
            if own.revision > seen or comment.id is None:
                comment.manual_comment = own.comment
            comment.auto_comment = remarks.get(prefix + name)
    penalty = late_penalty(total(score or 0 for score in scores), place)
    for notebook in assignment.notebooks:
        present[notebook.id].late_submission_penalty = penalty if notebook.name == CODE else 0


def _one_for_each(cells: list[Any], rows: list[Any], table: Any) -> list[tuple[str, Any]]:
    present = {row.cell_id for row in rows}
    rows.extend(table(cell_id=cell.id) for cell in cells if cell.id not in present)
    by_cell = {row.cell_id: row for row in rows}
    return [(cell.name, by_cell[cell.id]) for cell in cells]


def _remarks(result: Result) -> dict[str, str]:
    steps = [f"{step.title}: {step.score:g}/{step.points:g}" for step in result.code.steps]
    return {f"{CODE}/{CODE}": "; ".join(steps)} | {
        f"{notebook.name}/{answer.name}": "No response."
        for notebook in result.notebooks
        for answer in notebook.written
        if not answer.text
    }


def _utc(moment: datetime | None) -> datetime | None:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment else None


def _tame(text: str) -> str:
    """`nbgrader export` and the formgrader quote nothing."""
    return " ".join(re.sub(r"[^\w.@'+-]", " ", text).lstrip("@+- ").split())
