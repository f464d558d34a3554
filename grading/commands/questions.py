"""The command questions."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted, printable

from .options import add_protection_argument, announce_protection


def questions_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("marks", type=Path, metavar="DIR", help="the --out folder of `grade`")
    add("--assignment", metavar="NAME", help="if the folder holds several")
    add("--out", type=Path, required=True, metavar="FOLDER", help="for the sheets and the key")
    add(
        "--draw", type=int, choices=range(1, 10), default=1, metavar="N", help="2 to 9: for a resit"
    )
    add_protection_argument(parser)


def questions_command(options: Namespace) -> int:
    """Write a sheet of questions on each student's own code, and a key."""
    from grading.folder import Folder
    from grading.questions.sheet import QUESTIONS
    from grading.questions.writing import TABLE, write_questions
    from grading.run.pool import GraderFault

    folder, out = Folder.graded(options.marks), options.out
    with_code = [n for n in folder.names if not folder.school.assignments[n].setup.is_entered]
    name = options.assignment or (with_code[0] if len(with_code) == 1 else None)
    if (name := folder.school.coursework(name).name) not in with_code:
        raise UserError(f"{name} has no code to ask about. Choose another --assignment.")
    assignment = Course.find().assignment(name)
    if not assignment.steps:
        raise UserError(f"{name} has only notebooks, and questions need a file of code.")
    if not assignment.reference.is_file():
        raise UserError(f"Questions need your solution. Put it in {assignment.reference}.")
    if out.is_file():
        raise UserError(f"--out {out} is a file. Give a folder.")
    announce_protection(options)
    try:
        sheets = write_questions(folder, assignment, out, options.draw)
    except GraderFault as fault:
        raise UserError(str(fault)) from None
    sizes = [len(each.questions) for each in sheets]
    lines = [f"{counted(sum(map(bool, sizes)), 'sheet')} to print: {out / 'sheets.html'}"]
    if short := sum(size <= QUESTIONS for size in sizes):
        lines.append(f"For {counted(short, 'student')} there are fewer questions or none.")
    lines += [
        f"The answers{', and the reasons' * bool(short)}: {out / 'key.html'}",
        f"To count them, fill in {out / TABLE}, and run:",
        f"  celltower enter {name}-talk {out / TABLE} --max {QUESTIONS + 1} --out {options.marks}",
    ]
    print(*map(printable, lines), sep="\n")
    return 0
