"""Marks that a teacher has typed over in grades.csv, which is about to be written anew."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from grading.handins.tables import read_table
from grading.harness.errors import UserError

from .entries import Change, Claim
from .layout import GRADES
from .school_class import SchoolClass

_NUMBERS = "code", "notebooks", "latepenalty"
_COLUMNS = {name: name for name in ("student", "assignment", "status", "score", *_NUMBERS)}


def claims(school: SchoolClass) -> Iterator[Claim]:
    """A row is as we wrote it, now or in a backup, if it adds up to a total that they have had."""
    had, states, said = defaultdict(list), defaultdict(set), {}
    for entry in (each for each in school.entries if isinstance(each, Change | Claim)):
        key = entry.assignment, school.people.person_of.get(entry.who)
        if isinstance(entry, Claim):
            said[key] = entry.score
        elif entry.grounds and entry.grounds.total:
            had[key].append(entry.grounds.total.points.partition(" ")[0])
            states[key].add(entry.grounds.total.status)
    with suppress(UserError, OSError):
        table = read_table(school.out / GRADES, _COLUMNS)
        for row in table.rows.values():
            name, text = table.cell(row, "assignment"), table.cell(row, "score")[:40]
            students = school.assignments[name].students if name in school.assignments else {}
            student = students.get(table.cell(row, "student"))
            if not (student and (totals := had[name, student.person])):
                continue
            status = table.cell(row, "status")[:40]
            if status not in {*states[name, student.person], "unfinished", "out of date"}:
                text = status
            elif not text:
                continue
            with suppress(ValueError):
                score = float(text.replace(",", "."))
                *parts, late = (float(table.cell(row, n).replace(",", ".")) for n in _NUMBERS)
                text, summed = f"{score:g}", max(sum(parts) - late, 0)
                is_known = text in totals or status == "unfinished"
                if abs(score - summed) < 0.011 and is_known:
                    continue
                # It may be a part that they have changed.
                text = f"{summed:g}" if text == totals[-1] else text
            if text != said.get((name, student.person)):
                yield Claim(student.account.key, text, assignment=name)
