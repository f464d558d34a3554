"""The commands that add to a class's record, and grade nothing: enter, merge and remove."""

import re
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted, printable

from .ending import amending


def enter_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="such as exam; `export term --weights` takes this name")
    add("table", type=Path, metavar="TABLE", help="a row for each student, with their points")
    add("--max", required=True, metavar="N", help="the points for full marks")
    add("--column", metavar="TITLE", help="the heading of the points, if there are several")
    add("--out", type=Path, required=True, metavar="DIR", help="the --out folder of `grade`")


def enter_command(options: Namespace) -> int:
    """Take marks from elsewhere, such as an exam's, from a CSV or Excel table."""
    from grading.record.adding.scores import enter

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


def merge_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("keep", metavar="WHO", help="the one whose id stays")
    parser.add_argument("other", metavar="OTHER", help="the one whose work and marks they get")


def merge_command(options: Namespace) -> int:
    """Say that two students in a class's record are the same person."""
    from grading.classroom.updating import is_behind
    from grading.record.adding.corrections import merge

    with amending(options.out) as folder:
        keep, other = map(folder.school.directory.require, (options.keep, options.other))
        if keep is not other:
            folder.add(merge(folder.school, keep, other))
            print(f"{other.id} is now part of {keep.id}.")
        elif not is_behind(folder):  # else this finishes a merge that was interrupted
            raise UserError(f"Both are {keep.id} already. Nothing has changed.")
    return 0


def remove_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")


def remove_command(options: Namespace) -> int:
    """Remove a person from a class's record, with all their work, marks and pages, for good."""
    from grading.record.adding.corrections import removal

    with amending(options.out) as folder:
        school, who = folder.school, options.who
        if school.directory.is_removed(who):
            print(f"{printable(who)} is removed already.")
        else:
            person = school.directory.require(who)
            folder.add(removal(school, person))
            print(f"{person.id} is removed, and stays so if a download or a list has them.")
    return 0
