"""Grading a class, from end to end: hand-ins, the ledger, results, marks, the pages."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grading.authoring.stubs import given_code
from grading.erasing import drop_unused_results
from grading.folder import Folder, changing
from grading.given import Request, add_given, read_given
from grading.gradebook.nbgrader_course import has_course, write_course
from grading.harness.code.packages import modules_of
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import published_language, speaking, tr
from grading.harness.notebooks.cells import Cell
from grading.harness.text import counted
from grading.ledger.adding.options import add_options
from grading.ledger.coursework import LATE_OPTIONS
from grading.ledger.entries import Revocation, Setup
from grading.marks.mark import Mark
from grading.marks.results import is_intact, result_name
from grading.reports import staleness
from grading.run import fingerprint
from grading.run.batch import Batch
from grading.run.lesson import Lesson, lessons
from grading.run.lesson_cache import LessonCache
from grading.run.reference import refuse_failing_reference
from grading.run.result import CODE
from grading.run.store import Store
from grading.run.workspace import workspace
from grading.updating import changes, mark_as_told, update

SETTINGS = (
    "seed",
    "roster",
    "groups",
    "compare",
    "language",
    "extensions",
    "attempt",
    "follow_through",
    *LATE_OPTIONS,
)


@dataclass
class Summary:
    standings: list[Mark]
    newly_graded: int
    settings: dict[str, Any]
    notices: list[str] = field(default_factory=list)
    similar: int = 0  # pairs
    changes: list[str] = field(default_factory=list)  # of final marks


def grade(
    assignment: Assignment,
    request: Request,
    out: Path,
    given: Mapping[str, Any],
    jobs: int,
    amend: Callable[[Folder], None] | None = None,
    show: Callable[[Summary], None] | None = None,
) -> Summary:
    """Add what was given to the ledger, and grade what has no current result.

    `given` holds SETTINGS; those that it leaves out stay as in the last run.
    """
    _check_folders(request.path, out)
    modules_of(assignment)  # refuses if a package is not installed
    refuse_failing_reference(assignment, "Nothing was graded")
    name = assignment.name
    with changing(out, may_be_new=bool(request.path)) as folder, workspace() as staging:
        _do_without(folder, request.without)
        before = folder.school
        coursework = add_options(
            folder, name, given, assignment.follow_through, published_language(assignment.root)
        )
        assignment = replace(
            assignment, follow_through=coursework.options["follow_through"] == "on"
        )
        if coursework.setup.is_entered:
            raise UserError(f"{out} has marks named {name} that you entered. Choose another --out.")
        with speaking(coursework.language, assignment.root):
            seed, store = coursework.options["seed"], Store(out, name)
            tests = fingerprint.of_tests(assignment, seed)[:16]
            kept = (cache := LessonCache(store, tests)).read()
            notebooks = lessons(assignment) if kept is None else kept
            if (setup := setup_of(assignment, notebooks, tests)) != coursework.setup:
                folder.add([setup])
            zone = coursework.deadline.zone
            found = read_given(assignment, notebooks, request, staging, zone)
            add_given(folder, name, request, found, given, before, zone)
            if amend:
                amend(folder)
            private = [out, staging, *filter(None, [request.path])]
            newly_graded = _run(folder, Batch(assignment, notebooks, seed, private), jobs)
            if kept is None or not has_course(store, assignment):
                write_course(store, assignment, [])
                cache.write(notebooks)
        stubs = "\n".join(map(given_code, Course(assignment.root).assignments()))
        similar = update(folder, {name: stubs})[name]
        if not folder.ledger.lost():
            drop_unused_results(folder, name)
        marks, notices = folder.marks(name), [*folder.notices, *folder.losses()]
        notices += folder.scoring(name).loose_ends
        summary = Summary(
            marks, newly_graded, coursework.options, notices, similar, changes(folder)
        )
        if show:  # first, so that a kill cannot hide a change
            show(summary)
        mark_as_told(folder)
        return summary


def setup_of(assignment: Assignment, notebooks: Sequence[Lesson], tests: str) -> Setup:
    bonus = sum(step.points for step in assignment.steps if step.bonus)
    titles = assignment.title, str(tr(assignment.title))
    return Setup(*titles, cells_of(assignment, notebooks), bonus, tests, assignment=assignment.name)


def cells_of(assignment: Assignment, lessons: Sequence[Lesson]) -> dict[str, list[Cell]]:
    """What is marked in each notebook. The code is one more, with a single cell."""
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


def _run(folder: Folder, batch: Batch, jobs: int) -> int:
    """Save the entries, and grade. Return the number of students who have a new result."""
    name = batch.assignment.name
    coursework, store = folder.school.assignments[name], Store(folder.out, name)
    if any(entry.assignment == name for entry in folder.pending):
        staleness.flag(store, coursework.students, is_a_run=True)
    folder.save()
    folder.recompute()
    due, lost = {}, set()
    for handin in folder.scoring(name).to_grade().values():
        found, result = folder.results.of(coursework, handin)
        if not result or result.grader_fault or found != result_name(handin, coursework.setup):
            if is_intact(handin):
                due[result_name(handin, coursework.setup)] = handin
            elif result:
                lost.add(handin.work)
    if due:
        staleness.flag(store, coursework.students, is_a_run=True)
    with closing(
        batch.results({key: handin.files for key, handin in due.items()}, jobs)
    ) as results:
        for key, result in results:
            store.keep(key, result)
            folder.results.forget(name, key)
    folder.recompute()
    works = [mark.work for mark in folder.marks(name)]
    if unkept := sum(work in lost for work in works):
        folder.notices.append(
            f"This folder has no copy of the work of {counted(unkept, 'student')}. Their marks "
            "stand, whatever has changed in the tests, until you give the download again."
        )
    return sum(mark.result_name in due for mark in folder.marks(name))


def _do_without(folder: Folder, saves: Sequence[str]) -> None:
    names = {Path(each).name for each in saves}
    skipped = {each.target for each in folder.school.entries if isinstance(each, Revocation)}
    if unknown := sorted(names - skipped - folder.ledger.lost().keys()):
        raise UserError(f"--without {unknown[0]}: the ledger misses no such file. Leave it out.")
    folder.add(map(Revocation, sorted(names - skipped)))


def _check_folders(handins: Path | None, out: Path) -> None:
    if out.is_file():
        raise UserError(f"--out {out} is a file. Give a folder.")
    if handins and not handins.exists():
        raise UserError(f"{handins} does not exist. Give a folder, a zip or a list of git URLs.")
    if handins and out.resolve().is_relative_to(handins.resolve()):
        raise UserError(f"--out lies inside {handins}, which must not change. Choose another.")
