"""Putting things right: two people are one, a hand-in does not count, or a person must go."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grading.files import short_digest
from grading.harness.errors import UserError

from ..coursework import Coursework, Student
from ..entries import MERGED, Change, Delivery, Entry, Merge, Options, Removal, Sent, Withdrawal
from ..people import Member
from ..removal import addresses_of, traits_of
from ..state import SchoolClass
from .deliveries import without_names
from .options import FILE_OPTIONS


def merge(school: SchoolClass, keep: Member, other: Member) -> list[Entry]:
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
    sightings = (seen for each in team for seen in each.sightings if seen.handin)
    authors = {seen.author for seen in sightings if seen.handin and seen.handin.work == work}
    return [
        Withdrawal(key, work, assignment=coursework.name)
        for key in sorted(authors) or [student.account.key]
    ]


def removal(school: SchoolClass, member: Member) -> list[Entry]:
    """Work that a partner shares stays with the partner."""
    others = [each for each in school.people.members.values() if each is not member]
    students = {c.name: s for c in school.assignments.values() if (s := c.student(member))}
    ids = {member.id, *(student.id for student in students.values())}
    ids |= {old for account in member.accounts for old in (account.old_id, account.old_id_here)}
    keys = {account.key for account in member.accounts}
    for student in (student for student in students.values() if not student.partners):
        keys |= student.keys  # a Moodle group of one
    entry = Removal(
        keys=tuple(sorted(keys)),
        ids=tuple(sorted(short_digest(each.casefold()) for each in ids - {""})),
        traits=tuple(sorted(traits_of(member).difference(*map(traits_of, others)))),
        addresses=tuple(sorted(addresses_of(member))),
        texts=tuple(sorted(set(map(short_digest, _mentions(school, member, students))))),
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
    own = {account.key for account in student.member.accounts}
    for heir in (coursework.students[partner] for partner in student.partners[:1]):
        for number, attempt in enumerate(a for a in student.attempts if a.author in own and a.id):
            handin = replace(without_names(attempt.handin), origin="")
            sent = Sent(heir.account, handin)
            yield Delivery(
                sent=(sent,),
                id=f"{attempt.id}_{number}{heir.account.key}",
                assignment=coursework.name,
            )


def _mentions(school: SchoolClass, member: Member, students: dict[str, Student]) -> Iterator[str]:
    """Texts that are about others too, but have a file's name with the person's in it."""
    person = member.person
    names = {member.id, person.login, person.email.partition("@")[0], *person.names}
    names |= {word for name in person.names for word in re.split(r"[\W_]+", name) if len(word) > 3}
    words = (r"[\W_]*".join(map(re.escape, re.split(r"[\W_]+", name))) for name in names if name)
    mention = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W\d_])", re.I)
    texts: list[object] = []
    for entry in school.entries:
        if isinstance(entry, Delivery):
            texts += [entry.source, *entry.unplaced]
        elif isinstance(entry, Options):
            texts += map(entry.values.get, FILE_OPTIONS)
        elif isinstance(entry, Change):
            sources = re.findall(r"hand-in from (.*) counts", entry.why)
            texts += [entry.why] if any(map(mention.search, sources)) else []
    for handin in (attempt.handin for each in students.values() for attempt in each.attempts):
        texts += [handin.source, *handin.notes, *handin.warnings, *handin.left_out]
    return (text for text in texts if isinstance(text, str) and mention.search(text))
