"""Withdraw the hand-in that counts for a student. An earlier one then counts, if there is any."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError

from .grade import grade_and_print
from .protection import add_protection_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("assignment", help="such as a1")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")
    parser.set_defaults(jobs=None)
    add_protection_argument(parser)


def run(options: Namespace) -> int:
    from grading.folder import Folder
    from grading.given import Request
    from grading.ledger.adding.corrections import withdrawal
    from grading.updating import told

    def withdraw(folder: Folder) -> None:
        name = options.assignment
        coursework = folder.school.assignments[name]
        member = folder.school.require(options.who, name)
        if not (student := coursework.student(member)):
            raise UserError(f"{member.id} has no hand-in for {name} that could be withdrawn.")
        last_seen = told(folder).get(name, {}).get(student.id, {}).get("hand-in")
        # If the teacher has yet to hear of a withdrawal, this is that one, after an interruption.
        withdrawn = {each.work for each in student.attempts} - {a.work for a in student.standing}
        if last_seen not in withdrawn:
            folder.add(withdrawal(coursework, student, folder.scoring(name).mark(student).work))
        everyone = ", ".join([student.id, *student.partners])
        folder.notices.append(f"The hand-in of {everyone} is withdrawn.")

    assignment = Course.find().assignment(options.assignment)
    return grade_and_print(options, assignment, request=Request(), given={}, amend=withdraw)
