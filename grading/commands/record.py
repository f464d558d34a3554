"""The commands that add to a class's record, and grade nothing."""

import re
from argparse import Namespace
from contextlib import suppress

from grading.classroom.erasing import require_erased
from grading.classroom.renaming import rename
from grading.classroom.settling import chosen, settle
from grading.classroom.updating import is_behind
from grading.folder import Folder
from grading.handins.lists.scores import Span
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted, printable
from grading.outputs.exports.scales import Linear, read_scale
from grading.record.adding.corrections import merge, removal
from grading.record.adding.scores import enter
from grading.record.entries import Absence, Options

from .ending import amending, count_doubts, list_doubts


def enter_command(options: Namespace) -> None:
    span = _span(options)
    _refuse_an_assignments_name(options.name)
    with amending(options.out) as folder:
        count = enter(folder, options.name, options.table, span, options.column)
        print(f"{options.name}: {counted(count, 'mark')} out of {span.maximum:g}.")
        if missing := [m.student for m in folder.marks(options.name) if m.status == "missing"]:
            folder.notices.append(f"No mark for {options.name} yet: {', '.join(missing)}.")


def _span(options: Namespace) -> Span:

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


def rename_command(options: Namespace) -> None:
    with amending(options.out) as folder:
        if folder.school.coursework(options.old).setup.is_entered:
            _refuse_an_assignments_name(options.new)
        rename(folder, options.old, options.new)
        print(f"{options.old} is now called {options.new}.")


def omit_command(options: Namespace) -> None:
    with amending(options.out) as folder:
        if folder.school.coursework(options.name).is_omitted == options.undo:
            folder.add([Options({"omitted": not options.undo}, assignment=options.name)])
        print(f"{options.name} {'counts for' if options.undo else 'is left out of'} the term.")


def settle_command(options: Namespace) -> None:
    if not options.doubts:
        _list_open_doubts(options)
        return
    with amending(options.out) as folder:
        folder.take_typed()
        only = [folder.school.directory.require(who).id for who in options.student]
        if not (count := settle(folder, chosen(folder, options.doubts, options.assignment), only)):
            raise UserError(f"{' or '.join(only)} has no such doubt. Leave out --student.")
        print(f"Settled for {counted(count, 'mark')}.")


def _list_open_doubts(options: Namespace) -> None:
    (folder := Folder.graded(options.out)).take_typed()
    name = options.assignment and folder.school.coursework(options.assignment).name
    only = {folder.school.directory.require(who).id for who in options.student}
    asked = (each for each in folder.questions() if name in (None, each.assignment))
    list_doubts([each for each in asked if not only or only & {*each.students}])
    count_doubts(folder.questions(), options.out)


def excuse_command(options: Namespace) -> None:
    if not options.assignment:
        raise UserError("Name the assignment from which they are excused, such as a1.")
    _note_absence(options, "excused", options.assignment)


def leave_command(options: Namespace) -> None:
    _note_absence(options, "gone from the class")


def _note_absence(options: Namespace, word: str, name: str = "") -> None:
    """From the assignment of that name, or else from the class."""
    with amending(options.out) as folder:
        school = folder.school
        coursework = school.coursework(name) if name else None
        for person in [school.directory.require(who, name) for who in options.who]:
            student = coursework and coursework.student(person)
            is_set = bool(student and student.is_excused) if name else person in school.left
            if is_set == options.undo:
                key = person.account_for(name).key
                folder.add([Absence(key, not options.undo, assignment=name)])
            print(f"{person.id} is {'not ' * options.undo}{word}.")


def merge_command(options: Namespace) -> None:
    with amending(options.out) as folder:
        keep, other = map(folder.school.directory.require, (options.keep, options.other))
        if keep is not other:
            folder.add(merge(folder.school, keep, other))
            print(f"{other.id} is now part of {keep.id}.")
        elif not is_behind(folder):  # else this finishes a merge that was interrupted
            raise UserError(f"Both are {keep.id} already. Nothing has changed.")


def remove_command(options: Namespace) -> None:
    with amending(options.out) as folder:
        school, who = folder.school, options.who
        if school.directory.is_removed(who):
            print(f"{printable(who)} is removed already.")
        else:
            person = school.directory.require(who)
            folder.add(removal(school, person))
            print(f"{person.id} is removed, and stays so if a download or a list has them.")
    require_erased(folder)
