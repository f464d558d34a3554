"""The commands that grade a class: grade and withdraw."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.report import encodable

from .ending import count_doubts, list_changes, list_doubts, say
from .options import (
    add_language_argument,
    add_sandbox_arguments,
    chosen_language,
    prepare_sandbox,
)


def grade_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "The folder remembers --seed, --roster, --groups, --attempt, --compare, "
        "--follow-through, --language and the late options."
    )
    add = parser.add_argument
    add("assignment", help="such as a1")
    add(
        "handins",
        type=Path,
        nargs="?",
        help="a folder, a zip, or a text file of git URLs; leave it out to regrade",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="the class's record for the term")
    add("--roster", metavar="FILE", help="the class list, to find who handed in nothing")
    add("--groups", metavar="FILE", help="a CSV file with a row for each pair or group")
    add(
        "--compare", action="append", metavar="DIR", help="also look for similar work in this class"
    )
    add("--attempt", choices=("newest", "best"), help="which hand-in counts (default: newest)")
    add(
        "--follow-through",
        choices=("on", "off"),
        help="a slip costs only its own step (default: as at first)",
    )
    add("--student", metavar="WHO", help="the files are this one student's: an id, name or e-mail")
    add("--submitted", metavar="TIME", help="when that student handed them in")
    add("--force", action="store_true", help="take hand-ins that look like the wrong download")
    add("--without", action="append", metavar="FILE", help="do without a lost file of ledger/")
    add("--seed", type=int, help="for `random` (default: drawn once for this folder)")
    add("--jobs", type=int, metavar="N", help="students to grade at once (default: one per core)")
    add_language_argument(parser, "as before in this folder, else en")
    add_sandbox_arguments(parser)
    add_deadline_arguments(parser)


def grade_command(options: Namespace) -> int:
    """Add hand-ins to a class's record, and grade them. Only what has changed is graded anew."""
    from grading.classroom.given import Request
    from grading.classroom.grading import SETTINGS

    assignment = Course.find().assignment(options.assignment)
    chosen = vars(options)
    student, submitted = chosen.get("student"), chosen.get("submitted")
    if options.jobs is not None and options.jobs < 1:
        raise UserError("--jobs must be at least 1.")
    if student is not None and not (student.strip() and options.handins):
        raise UserError("--student needs a student, and their file or folder after the assignment.")
    if submitted and not student:
        raise UserError("--submitted needs --student. A class's times come from --roster.")
    given = {name: chosen[name] for name in SETTINGS if chosen.get(name) is not None}
    for name in ("roster", "extensions", "groups"):
        if given.get(name):
            given[name] = str(Path(given[name]).resolve())
    if "language" in given:
        given["language"] = chosen_language(options, Course(assignment.root))
    if "compare" in given:
        given["compare"] = [str(Path(folder).resolve()) for folder in given["compare"] if folder]
    force, without = bool(chosen.get("force")), chosen.get("without") or ()
    request = Request(options.handins, student or "", submitted or "", force, without)
    return grade_and_print(options, assignment, request=request, given=given)


def grade_and_print(options: Namespace, assignment: Assignment, **arguments: Any) -> int:
    from grading.classroom.grading import Summary, grade
    from grading.harness.execution.supplies import modules_of
    from grading.outputs.terminal import summary
    from grading.record.layout import Layout
    from grading.run.batch import cores

    def show(run: Summary) -> None:
        layout = Layout(options.out, assignment.name)
        text = summary(layout, run.marks, run.newly_graded, run.settings, run.similar)
        print(encodable(text, sys.stdout.encoding))
        list_doubts([each for each in run.questions if each.assignment == assignment.name])
        say(run.notices)
        list_changes(run.changes)
        count_doubts(run.questions, options.out)

    modules_of(assignment)  # refuses if a package is not installed
    prepare_sandbox(options, assignment)
    run = grade(assignment, out=options.out, jobs=options.jobs or cores(), show=show, **arguments)
    return int(any(mark.status == "error" for mark in run.marks))


def add_deadline_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("late work").add_argument
    add("--deadline", metavar="TIME", help="such as '2026-03-27 18:00'; a date means its end")
    add(
        "--timezone",
        metavar="ZONE",
        help="such as Europe/Zurich (default: the term's, or this computer's)",
    )
    add("--late-penalty", metavar="PERCENT", help="of the marks earned, per started day")
    add("--grace", metavar="MINUTES", help="so long after the deadline still counts as on time")
    add("--extensions", metavar="FILE", help="a CSV file: student, new deadline or extra days")


def withdraw_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("assignment", help="such as a1")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")
    parser.set_defaults(jobs=None)
    add_sandbox_arguments(parser)


def withdraw_command(options: Namespace) -> int:
    """Withdraw the hand-in that counts for a student. An earlier one then counts, if any."""
    from grading.classroom.given import Request
    from grading.classroom.updating import told
    from grading.folder import Folder
    from grading.record.adding.corrections import withdrawal
    from grading.record.entries import Grounds

    def withdraw(folder: Folder) -> None:
        name = options.assignment
        coursework = folder.school.assignments[name]
        person = folder.school.directory.require(options.who, name)
        if not (student := coursework.student(person)):
            raise UserError(f"{person.id} has no hand-in for {name} that could be withdrawn.")
        last_seen = told(folder).get(name, {}).get(student.id, Grounds()).work
        # If the teacher has yet to hear of a withdrawal, this is that one, after an interruption.
        withdrawn = {each.work for each in student.attempts} - {a.work for a in student.standing}
        if last_seen not in withdrawn:
            folder.add(
                withdrawal(
                    coursework, student, folder.scoring(name).mark(student).counted.attempt.work
                )
            )
        everyone = ", ".join([student.id, *student.partners])
        folder.notices.append(f"The hand-in of {everyone} is withdrawn.")

    assignment = Course.find().assignment(options.assignment)
    return grade_and_print(options, assignment, request=Request(), given={}, amend=withdraw)
