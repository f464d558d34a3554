"""Marks from elsewhere, such as an exam: an assignment whose one item the teacher marks."""

import re
from pathlib import Path

from grading.handins.lists.scores import read_scores
from grading.harness.errors import UserError

from ..draft import Draft
from ..entries import CODE, Entry, Score, Setup
from ..people.people import Person
from ..school_class import SchoolClass
from ..verdicts import ItemMark, Subject, standing


def enter(draft: Draft, name: str, table: Path, maximum: float, column: str | None = None) -> int:
    """A row replaces that student's mark; an empty cell changes nothing. Return how many rows."""
    school = draft.school
    _check_name(school, name)
    rows = read_scores(table, name, maximum, column, school.directory.candidates)
    scores: dict[Person, float] = {}
    for number, (identity, score) in rows.items():
        try:
            if (person := school.directory.in_row(identity)) and scores.setdefault(
                person, score
            ) != score:
                raise UserError(f"{person.id} has {scores[person]:g} in an earlier row. Keep one.")
        except UserError as error:
            raise UserError(f"{table}, row {number}: {error}") from None

    known = school.assignments.get(name)
    setup = Setup(points=maximum, is_entered=True, assignment=name)
    entries: list[Entry] = [] if known and known.setup == setup else [setup]
    earlier = standing(known.all(Score), "") if known else []
    for person, score in scores.items():
        own = [each for each in earlier if school.people.person_of.get(each.who) is person]
        if {(each.score, each.extra, each.maximum) for each in own} != {(score, None, maximum)}:
            subject = Subject(name, person.account_for(name).key, is_shared=False)
            entries.append(ItemMark(subject, CODE, maximum, scores=own).scored(score))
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
