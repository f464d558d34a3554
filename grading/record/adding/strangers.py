"""Refuses the download of another class, before anything has changed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from grading.handins.download import OVERRIDE
from grading.handins.identity import Identity
from grading.harness.errors import UserError
from grading.harness.text import some_of

from ..entries import Account, Delivery
from ..people.matching import resembles
from ..people.people import Person
from ..school_class import SchoolClass

_ALWAYS_A_CLASS = 5  # strangers


def refuse_strangers(before: SchoolClass, after: SchoolClass, delivery: Delivery) -> None:
    """A few new students are welcome, and so are many if most of the class comes with them."""
    if any(key in before.people.person_of for key in after.people.groups):
        return  # those whom the folder took for students turn out to be this class's groups
    # Once more without those whom only the roster lists, lest they outweigh the strangers.
    for accounts in (delivery.accounts, [sent.account for sent in delivery.sent]):
        persons = {after.people.person_of.get(account.key): account for account in accounts}
        known = {
            account: [before.people.person_of.get(each.key) for each in person.accounts]
            for person, account in persons.items()
            if person
            and account.identity.names
            and person.lookalikes.isdisjoint(before.people.by_id)
        }
        strangers = [
            account.identity.name
            for account, fits in known.items()
            if not any(
                _vouches(fit.identity, account, after.people.person_of[account.key])
                for fit in fits
                if fit
            )
        ]
        people = [person.identity for person in before.people.by_id.values()]
        _refuse_many(strangers, len(known), people, before.out, delivery.assignment)


def refuse_other_assignments(school: SchoolClass, delivery: Delivery) -> None:
    """Moodle numbers the students anew for each, so ids that another one has give a file away."""

    def ids(accounts: Iterable[Account]) -> set[tuple[str, str]]:
        identities = (each.identity for each in accounts if each.platform == "moodle")
        return {(each.platform_id, each.name) for each in identities if each.platform_id}

    known, given = school.people.accounts.values(), ids(delivery.accounts)
    names = sorted({each.assignment for each in known} | {delivery.assignment})
    fits = {name: len(given & ids(a for a in known if a.assignment == name)) for name in names}
    best = max(names, key=fits.__getitem__)
    has_own = any(
        each.platform == "moodle" for each in known if each.assignment == delivery.assignment
    )
    is_anothers = fits[best] > max(fits[delivery.assignment], len(given) / 2)
    if is_anothers and (has_own or not delivery.sent):
        raise UserError(
            f"These are the ids of {best}, so this looks like a file of that assignment, and "
            f"not of {delivery.assignment}. Take the one of the same class and assignment. "
            f"{OVERRIDE}"
        )


def _vouches(known: Identity, account: Account, person: Person) -> bool:
    """Another school's id may be the same, so the names must agree, unless one is a group's."""
    if any(map(person.is_groups, person.accounts)):
        return True
    return (
        not account.identity.platform_id or known.is_anonymous or resembles(account.identity, known)
    )


def _refuse_many(
    strangers: list[str], among: int, people: Sequence[Identity], out: Path, assignment: str
) -> None:
    familiar, size = among - len(strangers), sum(bool(identity.names) for identity in people)
    are_many = len(strangers) >= max(2, min(_ALWAYS_A_CLASS, size / 2))
    if not (are_many and familiar < len(strangers) and familiar < size / 2):
        return
    names = {name for identity in people for name in identity.names}
    if 2 * len(names.intersection(strangers)) > len(strangers):
        raise UserError(
            f"These students had other ids in {assignment}, so this looks like the download of "
            f"another assignment. {OVERRIDE}"
        )
    raise UserError(
        f"This looks like another class: {out} does not know {some_of(strangers)}. "
        f"Each class and year needs an output folder of its own. {OVERRIDE}"
    )
