"""Marks from elsewhere, such as an exam: an assignment whose one cell the teacher marks."""

import re
from pathlib import Path

from grading.handins.people import Person
from grading.handins.scores import read_scores
from grading.harness.errors import UserError
from grading.harness.notebooks.cells import Cell
from grading.ledger.adding.lists import misspelt
from grading.ledger.draft import Draft
from grading.ledger.entries import Entry, Score, Setup
from grading.ledger.people import Member
from grading.ledger.removal import removal_of
from grading.ledger.state import SchoolClass
from grading.run.result import CODE

from .cells import CODE_CELL, CellMark, Subject, standing


def enter(draft: Draft, name: str, table: Path, maximum: float, column: str | None = None) -> int:
    """A row replaces that student's mark; an empty cell changes nothing. Return how many rows."""
    school = draft.school
    _check_name(school, name)
    rows = read_scores(table, name, maximum, column, school.candidates)
    scores: dict[Member, float] = {}
    for number, (person, score) in rows.items():
        try:
            if (member := _member(school, person)) and scores.setdefault(member, score) != score:
                raise UserError(f"{member.id} has {scores[member]:g} in an earlier row. Keep one.")
        except UserError as error:
            raise UserError(f"{table}, row {number}: {error}") from None

    known = school.assignments.get(name)
    cell = Cell("markdown", "", name=CODE, role="task", points=maximum)
    setup = Setup(cells={CODE: [cell]}, is_entered=True, assignment=name)
    entries: list[Entry] = [] if known and known.setup == setup else [setup]
    earlier = standing(known.all(Score), "") if known else []
    for member, score in scores.items():
        own = [each for each in earlier if school.people.member_of.get(each.who) is member]
        if {(each.score, each.extra, each.maximum) for each in own} != {(score, None, maximum)}:
            subject = Subject(name, member.account_for(name).key, is_shared=False)
            entries.append(CellMark(subject, CODE_CELL, maximum, scores=own).scored(score))
    draft.add(entries)
    return len(scores)


def _check_name(school: SchoolClass, name: str) -> None:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise UserError(f"{name!r} cannot name a column. Use letters, digits and -, like exam-1.")
    for other in school.assignments.values():
        if other.name.casefold() == name.casefold() and not (
            other.name == name and other.setup.is_entered
        ):
            raise UserError(
                f"{school.out} already has marks for {other.name}. Choose another name."
            )


def _member(school: SchoolClass, person: Person) -> Member | None:
    """None if they were removed. The columns of a row must not name different people."""
    handles = [each for each in (person.email, person.login, person.name) if each]
    fits = [set(found) for each in handles if (found := school.candidates(each))]
    if any(removal_of(each, school.entries) and not school.candidates(each) for each in handles):
        return None
    if not fits:
        likely = misspelt(school, person.name)
        guess = f"There is no student {person.name!r}. Did you mean {likely}?"
        raise UserError(f"{guess if likely else school.nobody(person.name)} Correct the row.")
    if len(both := set.intersection(*fits)) != 1:
        ids = " or ".join(sorted(member.id for member in both or set.union(*fits)))
        raise UserError(f"{person.name!r} could be {ids}. Write one of these ids.")
    member = both.pop()
    if "@" in person.email and member.person.email and not school.candidates(person.email):
        raise UserError(f"{member.id} has the address {member.person.email}. Correct the row.")
    return member
