"""Refuses a download of another assignment or another class, before anything has changed."""

import re
from collections.abc import Sequence
from pathlib import Path

from grading.handins.choosing import Likeness, likeness, some_of
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.text import decode

from ..entries import Account, Delivery
from ..people import Member
from ..state import SchoolClass

_OVERRIDE = "Nothing has changed. If it is right after all, add --force"
_ALWAYS_A_CLASS = 5  # strangers


def refuse_other_assignment(assignment: Assignment, found: Sequence[Handin]) -> None:
    handins = [handin for handin in found if handin.file_names]
    others = [a for a in Course(assignment.root).assignments() if a.name != assignment.name]
    for other in others:
        theirs = [h for h in handins if _fit(h, assignment, other) < _fit(h, other, assignment)]
        if 2 * len(theirs) > len(handins):
            raise UserError(
                f"These look like files of {other.name}, not of {assignment.name}. {_OVERRIDE}"
            )
    if len(handins) > 1 and not any(handin.files for handin in handins):
        names = sorted({name for handin in handins for name in handin.file_names})
        raise UserError(
            f"No hand-in has a file of {assignment.name}, only {some_of(names)}. {_OVERRIDE}"
        )


def _fit(handin: Handin, assignment: Assignment, rival: Assignment) -> int:
    """2 if the code defines a function that only this assignment has; 1 for a file's name."""
    code = next((path for name, path in handin.files.items() if name.endswith(".py")), None)
    defined = set(re.findall(r"def (\w+)", decode(code.read_bytes()))) if code else set()
    if defined & _functions(assignment) - _functions(rival):
        return 2
    alike = (likeness(name, file) for name in handin.file_names for file in assignment.files)
    return int(any(like in (Likeness.SAME_NAME, Likeness.COPY) for like in alike))


def _functions(assignment: Assignment) -> set[str]:
    return {step.function for step in assignment.steps}


def refuse_strangers(before: SchoolClass, after: SchoolClass, delivery: Delivery) -> None:
    """A few new students are welcome, and so are many if most of the class comes with them."""
    if any(key in before.people.member_of for key in after.people.groups):
        return  # those whom the folder took for students turn out to be this class's groups
    # Once more without those whom only the roster lists, lest they outweigh the strangers.
    for accounts in (delivery.accounts, [sent.account for sent in delivery.sent]):
        members = {after.people.member_of.get(account.key): account for account in accounts}
        known = {
            account: [before.people.member_of.get(each.key) for each in member.accounts]
            for member, account in members.items()
            if member
            and account.person.names
            and member.lookalikes.isdisjoint(before.people.members)
        }
        strangers = [
            account.person.name
            for account, fits in known.items()
            if not any(
                _vouches(fit.person, account, after.people.member_of[account.key])
                for fit in fits
                if fit
            )
        ]
        people = [member.person for member in before.people.members.values()]
        refuse_many(strangers, len(known), people, before.out, delivery.assignment)


def _vouches(known: Person, account: Account, member: Member) -> bool:
    """Another school's id may be the same, so the names must agree, unless one is a group's."""
    if any(map(member.is_groups, member.accounts)):
        return True
    return not account.person.platform_id or known.is_anonymous or account.person.resembles(known)


def refuse_many(
    strangers: list[str], among: int, people: Sequence[Person], out: Path, assignment: str
) -> None:
    familiar, size = among - len(strangers), sum(bool(person.names) for person in people)
    are_many = len(strangers) >= max(2, min(_ALWAYS_A_CLASS, size / 2))
    if not (are_many and familiar < len(strangers) and familiar < size / 2):
        return
    names = {name for person in people for name in person.names}
    if 2 * len(names.intersection(strangers)) > len(strangers):
        raise UserError(
            f"These students had other ids in {assignment}, so this looks like the download of "
            f"another assignment. {_OVERRIDE}"
        )
    raise UserError(
        f"This looks like another class: {out} does not know {some_of(strangers)}. "
        f"Each class and year needs an output folder of its own. {_OVERRIDE}"
    )
