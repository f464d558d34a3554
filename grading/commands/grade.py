"""The commands that grade a class: grade and withdraw."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from grading.classroom.given import Request
from grading.classroom.grading import SETTINGS, Summary, grade
from grading.classroom.updating import told
from grading.folder import Folder
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.execution.supplies import modules_of
from grading.harness.language import known
from grading.harness.report import encodable
from grading.outputs.terminal import summary
from grading.record.adding.corrections import withdrawal
from grading.record.entries import Grounds
from grading.record.layout import Layout
from grading.run.batch import cores

from .ending import count_doubts, list_changes, list_doubts, say
from .options import prepare_sandbox


def grade_command(options: Namespace) -> int:
    assignment = Course.find().assignment(options.assignment)
    student, submitted, without = options.student, options.submitted or "", options.without or ()
    if options.jobs is not None and options.jobs < 1:
        raise UserError("--jobs must be at least 1.")
    if student is not None and not (student.strip() and options.handins):
        raise UserError("--student needs a student, and their file or folder after the assignment.")
    if submitted and not student:
        raise UserError("--submitted needs --student. A class's times come from --roster.")
    given = {name: value for name in SETTINGS if (value := getattr(options, name)) is not None}
    for name in ("roster", "extensions", "groups"):
        if given.get(name):
            given[name] = str(Path(given[name]).resolve())
    if "language" in given:
        given["language"] = known(options.language, assignment.root)
    if "compare" in given:
        given["compare"] = [str(Path(folder).resolve()) for folder in given["compare"] if folder]
    request = Request(options.handins, student or "", submitted, options.force, without)
    return grade_and_print(options, assignment, request=request, given=given)


def grade_and_print(options: Namespace, assignment: Assignment, **arguments: Any) -> int:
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


def withdraw_command(options: Namespace) -> int:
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
            work = folder.scoring(name).mark(student).counted.attempt.work
            folder.add(withdrawal(coursework, student, work))
        everyone = ", ".join([student.id, *student.partners])
        folder.notices.append(f"The hand-in of {everyone} is withdrawn.")

    assignment = Course.find().assignment(options.assignment)
    return grade_and_print(options, assignment, request=Request(), given={}, amend=withdraw)
