"""Putting things right: two people are one, a hand-in does not count, or a person must go."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from grading.handins.handin import BY_HAND
from grading.harness.errors import UserError
from grading.support.files import short_digest

from ..coursework import Coursework, Student
from ..entries import MERGED, Change, Delivery, Entry, Merge, Options, Removal, Sent, Withdrawal
from ..people.people import Person
from ..people.removal import addresses_of, traits_of
from ..school_class import SchoolClass
from .options import FILE_OPTIONS


def merge(school: SchoolClass, keep: Person, other: Person) -> list[Entry]:
    """`keep` takes over the hand-ins, the marks and the names of `other`."""
    keys = (tuple(account.key for account in each.accounts) for each in (keep, other))
    why = "They are the same person."
    return [Merge(*keys)] + [
        Change(student.account.key, MERGED, student.id, keep.id, why, assignment=coursework.name)
        for coursework in school.assignments.values()
        if (student := coursework.student(other))
    ]


def withdrawal(coursework: Coursework, student: Student, work: str) -> list[Entry]:
    """For each member of the team, so that it still holds if they part."""
    if not work:
        raise UserError(
            f"{student.id} has no hand-in for {coursework.name} that could be withdrawn."
        )
    team = [student, *(coursework.students[partner] for partner in student.partners)]
    authors = {sent.author for each in team for sent in each.sent if sent.work == work}
    return [
        Withdrawal(key, work, assignment=coursework.name)
        for key in sorted(authors) or [student.account.key]
    ]


def removal(school: SchoolClass, person: Person) -> list[Entry]:
    """Work that a partner shares stays with the partner."""
    others = [each for each in school.people.by_id.values() if each is not person]
    students = {c.name: s for c in school.assignments.values() if (s := c.student(person))}
    ids = {person.id, *(student.id for student in students.values())}
    ids |= {each for account in person.accounts for each in (account.person_id, account.student_id)}
    keys = {account.key for account in person.accounts}
    for student in (student for student in students.values() if not student.partners):
        keys |= student.keys  # a Moodle group of one
    entry = Removal(
        keys=tuple(sorted(keys)),
        ids=tuple(sorted(short_digest(each.casefold()) for each in ids - {""})),
        traits=tuple(sorted(traits_of(person).difference(*map(traits_of, others)))),
        addresses=tuple(sorted(addresses_of(person))),
        texts=tuple(sorted(set(map(short_digest, _mentions(school, person, students))))),
        seen=tuple(each.id for each in school.entries if each.accounts),
        heirs={
            name: school.assignments[name].students[student.partners[0]].account.key
            for name, student in students.items()
            if student.partners
        },
    )
    heirs = (_bequest(school.assignments[name], student) for name, student in students.items())
    return [entry, *(each for entries in heirs for each in entries)]


def _bequest(coursework: Coursework, student: Student) -> Iterator[Entry]:
    """Each under an id beside the original's, so that the order stays."""
    own = {account.key for account in student.person.accounts}
    delivered = [(a, a.delivery) for a in student.attempts if a.author in own and a.delivery]
    for heir in (coursework.students[partner] for partner in student.partners[:1]):
        for number, (attempt, original) in enumerate(delivered):
            handin = replace(attempt.handin, files={}, origin="")
            yield Delivery(
                sent=(Sent(heir.account, handin, attempt.is_withdrawn),),
                id=f"{original.id}_{number}{heir.account.key}",
                assignment=coursework.name,
                is_inherited=original.is_inherited,
            )


def _mentions(school: SchoolClass, person: Person, students: dict[str, Student]) -> set[str]:
    """Texts that are about others too, but have a file's name with the person's in it."""
    who = person.identity
    names = {person.id, who.login, who.email.partition("@")[0], *who.names}
    names |= {word for name in who.names for word in re.split(r"[\W_]+", name) if len(word) > 3}
    words = (r"[\W_]*".join(map(re.escape, re.split(r"[\W_]+", name))) for name in names if name)
    mention = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W\d_])", re.I)

    def mentioning(texts: Iterable[object]) -> set[str]:
        return {text for text in texts if isinstance(text, str) and mention.search(text)}

    sources, texts = set[str](), list[object]()
    for entry in school.entries:
        if isinstance(entry, Delivery):
            sources |= mentioning([entry.source, *(sent.handin.source for sent in entry.sent)])
            texts += entry.unplaced
        elif isinstance(entry, Options):
            texts += map(entry.values.get, FILE_OPTIONS)
    for each in (attempt.handin.remarks for s in students.values() for attempt in s.attempts):
        texts += [*each.notes, *each.warnings, *each.left_out]
    reasons = {entry.why for entry in school.entries if isinstance(entry, Change)}
    quoting = {why for why in reasons if any(source in why for source in sources - {BY_HAND})}
    return sources | quoting | mentioning(texts)
