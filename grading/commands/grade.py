"""Add hand-ins to a class's record, and grade them. Only what has changed is graded anew."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from grading.handins.deadline import add_deadline_arguments
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.report.table import encodable

from .ending import list_changes, say
from .language import add_language_argument, chosen_language
from .protection import add_protection_argument, announce_protection


def add_arguments(parser: ArgumentParser) -> None:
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
    add_protection_argument(parser)
    add_deadline_arguments(parser)


def run(options: Namespace) -> int:
    from grading.classroom import SETTINGS
    from grading.given import Request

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
    from grading.classroom import Summary, grade
    from grading.reports.terminal import summary
    from grading.run.batch import GraderFault, cores
    from grading.run.store import Store

    def show(run: Summary) -> None:
        store = Store(options.out, assignment.name)
        text = summary(store, run.standings, run.newly_graded, run.settings, run.similar)
        print(encodable(text, sys.stdout.encoding))
        say(run.notices)
        list_changes(run.changes)

    announce_protection(options)
    try:
        run = grade(
            assignment, out=options.out, jobs=options.jobs or cores(), show=show, **arguments
        )
    except GraderFault as fault:
        print(f"celltower: {fault}", file=sys.stderr)
        return 1
    return int(any(mark.status == "error" for mark in run.standings))
