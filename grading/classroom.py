"""Grading a class, from end to end: hand-ins, the record, results, the gradebook, the pages."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grading.authoring.stubs import given_code
from grading.gradebook import keeping
from grading.gradebook.marks import Mark
from grading.gradebook.nbgrader_course import write_course
from grading.gradebook.shape import cells_of
from grading.harness.code.packages import modules_of
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import speaking, tr
from grading.record import format1, late_work, storage
from grading.record.late_work import DEADLINE_SETTINGS
from grading.record.receiving import Delivery, receive
from grading.record.record import Record, Round
from grading.reports import staleness
from grading.reports.writing import write_pages
from grading.run.batch import Batch
from grading.run.lesson import lessons
from grading.run.store import locked
from grading.run.workspace import workspace
from grading.similarity import write_similar

SETTINGS = ("seed", "roster", "groups", "compare", "language", *DEADLINE_SETTINGS)


@dataclass
class Summary:
    standings: list[Mark]
    newly_graded: int
    settings: dict[str, Any]
    notices: list[str] = field(default_factory=list)
    similar: int = 0  # pairs


def grade_class(
    assignment: Assignment,
    handins: Path | Delivery | None,
    out: Path,
    given: dict[str, Any],
    jobs: int,
    amend: Callable[[Record, Round], None] | None = None,
) -> Summary:
    """Add the hand-ins to the record, and grade what has no current result.

    `given` holds SETTINGS; those that it leaves out stay as in the last run.
    """
    delivery = handins if isinstance(handins, Delivery) else Delivery(handins)
    _check_folders(delivery.path, out)
    modules_of(assignment)  # refuses if a package is not installed
    course = Course(assignment.root)
    with locked(out), workspace() as staging, ExitStack() as stack:
        record = keeping.open_for_writing(out, must_exist=delivery.path is None)
        round = record.rounds.setdefault(assignment.name, Round(assignment.name))
        round.bonus = sum(step.points for step in assignment.steps if step.bonus)
        round.settings = {"seed": secrets.randbelow(10**6), **round.settings, **given}
        if spoken := [r.language for r in record.rounds.values() if r.settings.get("language")]:
            round.settings.setdefault("language", spoken[-1])
        stack.enter_context(speaking(round.language, assignment.root))
        round.title, round.spoken_title = assignment.title, str(tr(assignment.title))
        format1.name_code_file(round, assignment.file)
        notebooks = lessons(assignment)
        receive(record, assignment, notebooks, delivery, given, staging)
        if amend:
            amend(record, round)
        late_work.assess_all(round, has_changed=not given.keys().isdisjoint(DEADLINE_SETTINGS))

        round.finished = False  # until the last result is in, no mark leaves the folder
        storage.keep_files(record)
        storage.save(record)
        staleness.flag(store := record.store(assignment.name), round.students, is_a_run=True)

        work = [
            replace(round.handin(student), student=student) for student in sorted(round.students)
        ]
        work = [handin for handin in work if handin.has_work]
        private = [out, staging, *filter(None, [delivery.path])]
        batch = Batch(assignment, notebooks, round.settings["seed"], private)
        newly_graded = batch.run([handin for handin in work if handin.is_kept], store, jobs)

        write_course(store, assignment, [handin.student for handin in work])
        keeping.finish(record, round, cells_of(assignment, notebooks))
        round.similar = write_similar(
            record, round, "\n".join(map(given_code, course.assignments()))
        )
        marks = write_pages(record, [assignment.name])[assignment.name]
        return Summary(marks, newly_graded, round.settings, record.notices, round.similar)


def _check_folders(handins: Path | None, out: Path) -> None:
    if out.is_file():
        raise UserError(f"--out {out} is a file. Give a folder.")
    if handins is None:
        storage.load_graded(out)
    elif not handins.exists():
        raise UserError(f"{handins} does not exist. Give a folder, a zip or a list of git URLs.")
    elif out.resolve().is_relative_to(handins.resolve()):
        raise UserError(f"--out lies inside {handins}, which must not change. Choose another.")
