"""The teacher says that marks in doubt are right as they stand."""

from collections.abc import Collection, Sequence

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.marks.doubt import Question
from grading.record.entries import Entry, Settlement


def chosen(folder: Folder, names: Sequence[str], assignment: str | None = None) -> list[Question]:
    """A name is the id of one doubt, or a kind."""
    asked = [each for each in folder.questions() if assignment in (None, each.assignment)]
    for name in names:
        if not any(name in (each.id, each.kind) for each in asked):
            raise UserError(f"No such doubt is open: {name}. Run: celltower settle {folder.out}")
    found = [each for each in asked if {each.id, each.kind} & {*names}]
    for each in found:
        if not each.as_it_is:
            raise UserError(f"{each.id} cannot stand as it is. {each.remedy}")
    return found


def settle(folder: Folder, questions: Sequence[Question], only: Collection[str] = ()) -> int:
    """Perhaps `only` for some people, by their ids. Return the number of marks."""
    entries: list[Entry] = []
    settled = set()
    marks = {(mark.assignment, mark.student): mark for mark in folder.all_marks()}
    for question in questions:
        name = question.assignment
        for student in map(folder.school.assignments[name].students.__getitem__, question.students):
            mark = marks[name, student.id]
            for doubt in mark.doubts if not only or student.person.id in only else ():
                if (doubt.kind, doubt.text) != (question.kind, question.text):
                    continue
                settled.add((name, student.id))
                if doubt.kind == "changed" and doubt.item is not None:
                    entries += mark.items[doubt.item].confirmed()
                else:
                    entry = Settlement(student.account.key, doubt.key, doubt.kind, assignment=name)
                    entries += [entry] if entries[-1:] != [entry] else []
    folder.add(entries)
    return len(settled)
