"""Grading a class, from end to end: hand-ins, the ledger, results, marks, the pages."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from grading.course.lessons import Lesson, lessons, starter_of
from grading.course.stamp import tests_stamp
from grading.course.stubs import given_code
from grading.folder import Folder, changing
from grading.gradebook.nbgrader_course import has_course, write_course
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import published_language, speaking, tr
from grading.harness.notebooks.cells import Cell
from grading.harness.text import counted
from grading.marks.doubt import Question
from grading.marks.mark import Mark
from grading.outputs import outdated
from grading.record.adding.options import add_options
from grading.record.coursework import LATE_OPTIONS
from grading.record.entries import Revocation, Setup
from grading.record.layout import Layout
from grading.record.results import is_intact, result_name
from grading.run.batch import Batch
from grading.run.pool import workspace
from grading.run.reference import refuse_failing_reference
from grading.support.stamps import recall, remember, stamp

from .erasing import drop_unused_results
from .given import Request, add_given, read_given
from .updating import changes, mark_as_told, update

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
    marks: list[Mark]
    newly_graded: int
    settings: dict[str, Any]
    notices: list[str]
    similar: int  # pairs
    changes: list[str]  # of final marks
    questions: list[Question]  # the open doubts of the whole term


def grade(
    assignment: Assignment,
    request: Request,
    out: Path,
    given: Mapping[str, Any],
    jobs: int,
    show: Callable[[Summary], None],
    amend: Callable[[Folder], None] | None = None,
) -> Summary:
    """Add what was given to the ledger, and grade what has no current result.

    `given` holds SETTINGS; those that it leaves out stay as in the last run.
    """
    _check_folders(request.path, out)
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
            seed, layout = coursework.options["seed"], Layout(out, name)
            tests = tests_stamp(assignment, seed)
            # nbgrader takes seconds to make them.
            note = layout.scratch / "lessons.json"
            made_from = stamp(tests, version("nbgrader"), version("jupytext"))
            kept = recall(note, made_from, list[Lesson])
            notebooks = lessons(assignment) if kept is None else kept
            if (setup := _setup_of(assignment, notebooks, tests)) != coursework.setup:
                folder.add([setup])
            zone = coursework.deadline.zone
            found = read_given(starter_of(assignment, notebooks), request, staging, zone)
            add_given(folder, name, request, found, given, before, zone)
            if amend:
                amend(folder)
            private = [out, staging, *filter(None, [request.path])]
            newly_graded = _run(folder, Batch(assignment, notebooks, seed, private), jobs)
            if kept is None or not has_course(layout, assignment):
                write_course(layout, assignment)
                remember(note, made_from, notebooks)
        stubs = "\n".join(map(given_code, Course(assignment.root).assignments()))
        similar = update(folder, {name: stubs})[name]
        if not folder.ledger.lost():
            drop_unused_results(folder, name)
        marks, notices = folder.marks(name), [*folder.notices, *folder.losses()]
        questions = folder.questions()
        said = " ".join(each.text for each in questions)
        notices += [end for end in folder.scoring(name).doubting.loose_ends if end not in said]
        summary = Summary(
            marks, newly_graded, coursework.options, notices, similar, changes(folder), questions
        )
        show(summary)  # first, so that a kill cannot hide a change
        mark_as_told(folder)
        return summary


def _setup_of(assignment: Assignment, notebooks: Sequence[Lesson], tests: str) -> Setup:
    def outline(cell: Cell) -> Cell:
        return Cell(cell.kind, "", name=cell.name, role=cell.role, points=cell.points)

    return Setup(
        assignment=assignment.name,
        title=assignment.title,
        spoken_title=str(tr(assignment.title)),
        points=assignment.code_points,
        notebooks={each.name: [outline(c) for c in each.cells if c.role] for each in notebooks},
        bonus=sum(step.points for step in assignment.steps if step.bonus),
        tests=tests,
    )


def _run(folder: Folder, batch: Batch, jobs: int) -> int:
    """Save the entries, and grade. Return the number of students who have a new result."""
    name = batch.assignment.name
    coursework, layout = folder.school.assignments[name], Layout(folder.out, name)
    if any(entry.assignment == name for entry in folder.pending):
        outdated.flag(layout, coursework.students, is_a_run=True)
    folder.save()
    folder.recompute()
    due, lost = {}, set()
    for handin in folder.scoring(name).to_grade().values():
        wanted = result_name(handin, coursework.setup)
        found, result = folder.results.of(coursework, handin)
        if not result or result.grader_fault or found != wanted:
            if is_intact(handin):
                due[wanted] = handin.files
            elif result:
                lost.add(handin.work)
    if due:
        outdated.flag(layout, coursework.students, is_a_run=True)
    with closing(batch.results(due, jobs)) as results:
        for key, result in results:
            folder.results.keep(name, key, result)
    folder.recompute()
    if unkept := sum(mark.counted.attempt.work in lost for mark in folder.marks(name)):
        folder.notices.append(
            f"This folder has no copy of the work of {counted(unkept, 'student')}. Their marks "
            "stand, whatever has changed in the tests, until you give the download again."
        )
    return sum(mark.counted.result_name in due for mark in folder.marks(name))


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
