"""Take marks from elsewhere, such as an exam's, from a CSV or Excel table."""

import re
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted

from .ending import amending


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="such as exam; `export term --weights` takes this name")
    add("table", type=Path, metavar="TABLE", help="a row for each student, with their points")
    add("--max", required=True, metavar="N", help="the points for full marks")
    add("--column", metavar="TITLE", help="the heading of the points, if there are several")
    add("--out", type=Path, required=True, metavar="DIR", help="the --out folder of `grade`")


def run(options: Namespace) -> int:
    from grading.marks.entering import enter

    is_number = re.fullmatch(r"\d{1,6}([.,]\d{1,2})?", options.max, re.ASCII)
    if not (maximum := float(options.max.replace(",", ".")) if is_number else 0):
        raise UserError(f"--max {options.max!r} must be a number above 0, like 20 or 12.5.")
    taken = []
    with suppress(UserError):  # entering marks needs no course
        taken = [each.name.casefold() for each in Course.find().assignments()]
    if options.name.casefold() in taken:
        raise UserError(
            f"{options.name} is an assignment. Choose another name, like {options.name}-talk."
        )
    with amending(options.out) as folder:
        count = enter(folder, options.name, options.table, maximum, options.column)
        print(f"{options.name}: {counted(count, 'mark')} out of {maximum:g}.")
        if missing := [m.student for m in folder.marks(options.name) if m.status == "missing"]:
            folder.notices.append(f"No mark for {options.name} yet: {', '.join(missing)}.")
    return 0
