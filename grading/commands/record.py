"""The commands that add to a class's record, and grade nothing."""

import re
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted, printable

from .ending import amending, count_doubts, list_doubts

if TYPE_CHECKING:
    from grading.handins.lists.scores import Span


def enter_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="such as exam; `export term --weights` takes this name")
    add("table", type=Path, metavar="TABLE", help="a row for each student, with their points")
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("--max", metavar="N", help="the points for full marks")
    either("--scale", help="the marks are grades: swiss, or your own as for `export`")
    add("--column", metavar="TITLE", help="the heading of the points, if there are several")
    add("--out", type=Path, required=True, metavar="DIR", help="the --out folder of `grade`")


def enter_command(options: Namespace) -> int:
    """Take marks from elsewhere, such as an exam's, from a CSV or Excel table."""
    from grading.record.adding.scores import enter

    span = _span(options)
    _refuse_an_assignments_name(options.name)
    with amending(options.out) as folder:
        count = enter(folder, options.name, options.table, span, options.column)
        print(f"{options.name}: {counted(count, 'mark')} out of {span.maximum:g}.")
        if missing := [m.student for m in folder.marks(options.name) if m.status == "missing"]:
            folder.notices.append(f"No mark for {options.name} yet: {', '.join(missing)}.")
    return 0


def _span(options: Namespace) -> "Span":
    from grading.handins.lists.scores import Span
    from grading.outputs.exports.scales import Linear, read_scale

    if options.scale is None:
        is_number = re.fullmatch(r"\d{1,6}([.,]\d{1,2})?", options.max, re.ASCII)
        if not (maximum := float(options.max.replace(",", ".")) if is_number else 0):
            raise UserError(f"--max {options.max!r} must be a number above 0, like 20 or 12.5.")
        return Span(maximum)
    scale = read_scale(options.scale, None, 0)
    grades = [grade for _, grade in scale.points] if isinstance(scale, Linear) else []
    if grades != sorted(grades) or len(set(grades)) < 2:
        raise UserError("--scale needs numbers that rise, like swiss or line:0=1,55=4,100=6.")
    return Span(grades[-1], grades[0], options.scale)


def _refuse_an_assignments_name(name: str) -> None:
    taken = []
    with suppress(UserError):  # entering marks needs no course
        taken = [each.name.casefold() for each in Course.find().assignments()]
    if name.casefold() in taken:
        raise UserError(f"{name} is an assignment. Choose another name, like {name}-talk.")


def rename_arguments(parser: ArgumentParser) -> None:
    _add_folder(parser).add_argument("old", metavar="NAME", help="of an assignment in the record")
    parser.add_argument("new", metavar="NEW", help="its name from now on")


def rename_command(options: Namespace) -> int:
    """Give an assignment another name in a class's record. Its marks stay."""
    from grading.classroom.renaming import rename

    with amending(options.out) as folder:
        if folder.school.coursework(options.old).setup.is_entered:
            _refuse_an_assignments_name(options.new)
        rename(folder, options.old, options.new)
        print(f"{options.old} is now called {options.new}.")
    return 0


def omit_arguments(parser: ArgumentParser) -> None:
    _add_folder(parser).add_argument("name", metavar="NAME", help="of an assignment in the record")
    parser.add_argument("--undo", action="store_true", help="let it count again")


def omit_command(options: Namespace) -> int:
    """Leave an assignment, such as a trial, out of the term. Its marks stay in the record."""
    from grading.record.entries import Options

    with amending(options.out) as folder:
        if folder.school.coursework(options.name).is_omitted == options.undo:
            folder.add([Options({"omitted": not options.undo}, assignment=options.name)])
        print(f"{options.name} {'counts for' if options.undo else 'is left out of'} the term.")
    return 0


def settle_arguments(parser: ArgumentParser) -> None:
    add = _add_folder(parser).add_argument
    add("doubts", nargs="*", metavar="DOUBT", help="its id, or a kind for all of that kind")
    add("--assignment", help="only in this one")
    add("--student", action="append", default=[], metavar="WHO", help="only for them")


def settle_command(options: Namespace) -> int:
    """List the open doubts. Of those that you name, say that the marks are right as they are."""
    from grading.classroom.settling import chosen, settle
    from grading.folder import Folder

    if not options.doubts:
        (folder := Folder.graded(options.out)).take_typed()
        name = options.assignment and folder.school.coursework(options.assignment).name
        only = [folder.school.directory.require(who).id for who in options.student]
        asked = (each for each in folder.questions() if name in (None, each.assignment))
        list_doubts([each for each in asked if not only or set(only) & {*each.students}])
        count_doubts(folder.questions(), options.out)
        return 0
    with amending(options.out) as folder:
        folder.take_typed()
        only = [folder.school.directory.require(who).id for who in options.student]
        if not (count := settle(folder, chosen(folder, options.doubts, options.assignment), only)):
            raise UserError(f"{' or '.join(only)} has no such doubt. Leave out --student.")
        print(f"Settled for {counted(count, 'mark')}.")
    return 0


def excuse_arguments(parser: ArgumentParser) -> None:
    _add_folder(parser).add_argument("assignment", help="such as a1")
    _add_people(parser)


def excuse_command(options: Namespace) -> int:
    """Excuse students from one assignment. Their term grade is made of the others."""
    if not options.assignment:
        raise UserError("Name the assignment from which they are excused, such as a1.")
    return _note_absence(options, "excused")


def leave_arguments(parser: ArgumentParser) -> None:
    _add_people(_add_folder(parser))
    parser.set_defaults(assignment="")


def leave_command(options: Namespace) -> int:
    """Say that students have left the class. They keep their marks, and get no more."""
    return _note_absence(options, "gone from the class")


def _note_absence(options: Namespace, word: str) -> int:
    from grading.record.entries import Absence

    with amending(options.out) as folder:
        school, name = folder.school, options.assignment
        coursework = school.coursework(name) if name else None
        for person in [school.directory.require(who, name) for who in options.who]:
            student = coursework and coursework.student(person)
            is_set = bool(student and student.is_excused) if name else person in school.left
            if is_set == options.undo:
                key = person.account_for(name).key
                folder.add([Absence(key, not options.undo, assignment=name)])
            print(f"{person.id} is {'not ' * options.undo}{word}.")
    return 0


def _add_folder(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    return parser


def _add_people(parser: ArgumentParser) -> None:
    parser.add_argument("who", nargs="+", metavar="WHO", help="an id, a name or an e-mail address")
    parser.add_argument("--undo", action="store_true", help="take that back")


def merge_arguments(parser: ArgumentParser) -> None:
    _add_folder(parser).add_argument("keep", metavar="WHO", help="the one whose id stays")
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
    _add_folder(parser).add_argument(
        "who", metavar="WHO", help="an id, a name or an e-mail address"
    )


def remove_command(options: Namespace) -> int:
    """Remove a person from a class's record, with all their work, marks and pages, for good."""
    from grading.classroom.erasing import require_erased
    from grading.record.adding.corrections import removal

    with amending(options.out) as folder:
        school, who = folder.school, options.who
        if school.directory.is_removed(who):
            print(f"{printable(who)} is removed already.")
        else:
            person = school.directory.require(who)
            folder.add(removal(school, person))
            print(f"{person.id} is removed, and stays so if a download or a list has them.")
    require_erased(folder)
    return 0
