"""Marks from elsewhere, such as an exam: an assignment whose one item the teacher marks."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from grading.handins.identity import Identity
from grading.handins.lists.scores import Span, read_scores
from grading.harness.errors import UserError

from ..coursework import Coursework
from ..draft import Draft
from ..entries import CODE, Claim, Entry, Score, Setup
from ..people.people import Person
from ..renaming import taking
from ..school_class import SchoolClass
from ..verdicts import ItemMark, Subject, standing


def enter(draft: Draft, name: str, table: Path, span: Span, column: str | None = None) -> int:
    """A row replaces that student's mark, and an empty cell doubts it. Return how many marks."""
    school, maximum = draft.school, span.maximum
    check_name(school, name)
    known = school.assignments.get(name) or Coursework(name, [])
    if known.is_set_up and known.setup.scale != span.scale:
        before = f"--scale {known.setup.scale}" if known.setup.scale else "points"
        raise UserError(f"{name} was entered with {before}. Do so again, or choose another name.")
    rows = read_scores(table, name, span, column, school.directory.candidates)
    scores, empty = dict[Person, float](), set[Person]()
    for number, (identity, score) in rows.items():
        try:
            if not (person := _person(school, identity, is_needed=score != "")):
                continue
            if score == "":
                empty.add(person)
            elif isinstance(score, str):
                if not getattr(known.student(person), "is_excused", False):
                    raise UserError(
                        f"{score!r} is not a number. Write one, or leave the cell empty and then, "
                        f"if they need no mark: celltower excuse {school.out} {name} {person.id}"
                    )
            elif scores.setdefault(person, score) != score:
                raise UserError(f"{person.id} has {scores[person]:g} in an earlier row. Keep one.")
        except UserError as error:
            raise UserError(f"{table}, row {number}: {error}") from None
    if not scores:
        raise UserError(
            f"There are no marks in {table}. Give a row for each student, with a number."
        )

    setup = Setup(points=maximum, is_entered=True, scale=span.scale, assignment=name)
    entries: list[Entry] = [] if known.setup == setup else [setup]
    earlier, last = defaultdict(list), {}
    for each in standing(known.all(Score), ""):
        earlier[school.people.person_of.get(each.who)].append(each)
    for entry in (each for each in known.entries if isinstance(each, Score | Claim)):
        last[school.people.person_of.get(entry.who)] = entry
    marked = {
        who: e.score for who, e in last.items() if isinstance(e, Score) and e.score is not None
    }
    table_of = {who: last[who].id.partition("-")[2] for who in marked}  # ids of one save end alike
    sizes = Counter(table_of.values())
    repeated = Counter(table_of[who] for who, _ in marked.items() & scores.items())
    for lacking in (who for who in marked if who and who not in scores):
        is_corrected = 2 * repeated[table_of[lacking]] >= sizes[table_of[lacking]]
        if lacking in empty or is_corrected:
            entries.append(Claim(lacking.account_for(name).key, assignment=name))
    for person, score in scores.items():
        own = earlier[person]
        is_same = {(e.score, e.extra, e.maximum) for e in own} == {(score, None, maximum)}
        if not is_same or isinstance(last.get(person), Claim):
            subject = Subject(name, person.account_for(name).key, is_shared=False)
            entries.append(ItemMark(subject, CODE, maximum, scores=own).scored(score))
    draft.add([*taking(name, school.entries), *entries])
    return len(scores)


def _person(school: SchoolClass, identity: Identity, is_needed: bool) -> Person | None:
    try:
        return school.directory.in_row(identity)
    except UserError:
        if is_needed:
            raise
        return None


def check_name(school: SchoolClass, name: str, may_exist: bool = True) -> None:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise UserError(f"{name!r} cannot name a column. Use letters, digits and -, like exam-1.")
    for other in school.assignments.values():
        if other.name.casefold() == name.casefold() and not (
            may_exist and other.name == name and other.setup.is_entered
        ):
            raise UserError(
                f"{school.out} already has marks for {other.name}. Choose another name."
            )
