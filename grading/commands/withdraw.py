"""Withdraw a student's newest hand-in. The one before it counts again, if there is one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Course

from .grade import grade_and_report
from .protection import add_protection_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("assignment", help="such as a1")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")
    parser.set_defaults(jobs=None)
    add_protection_argument(parser)


def run(options: Namespace) -> int:
    from grading.record import identity, versions
    from grading.record.record import Record, Round

    def withdraw(record: Record, round: Round) -> None:
        student = identity.enrol(round, identity.require(record, options.who, round))
        versions.withdraw(round, student)
        everyone = ", ".join([student, *round.partners(student)])
        record.notices.append(f"The hand-in of {everyone} is withdrawn.")

    assignment = Course.find().assignment(options.assignment)
    return grade_and_report(options, assignment, handins=None, given={}, amend=withdraw)
