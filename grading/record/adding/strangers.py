"""Refuses the download of another class, before anything has changed."""

from collections.abc import Iterable

from grading.handins.download import OVERRIDE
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
        named = {
            person: account
            for person, account in persons.items()
            if person and account.identity.names
            if person.lookalikes.isdisjoint(before.people.by_id)
        }
        strangers = [a.identity.name for p, a in named.items() if not _is_known(p, a, before)]
        _refuse_many(strangers, len(named), before, delivery.assignment)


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


def _is_known(person: Person, account: Account, before: SchoolClass) -> bool:
    """Another school's id may be the same, so the names must agree, unless one is a group's."""
    fits = filter(None, (before.people.person_of.get(each.key) for each in person.accounts))
    who = account.identity
    is_enough = not who.platform_id or any(map(person.is_groups, person.accounts))
    return any(
        is_enough or fit.identity.is_anonymous or resembles(who, fit.identity) for fit in fits
    )


def _refuse_many(strangers: list[str], among: int, before: SchoolClass, assignment: str) -> None:
    people = [person.identity for person in before.people.by_id.values()]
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
        f"This looks like another class: {before.out} does not know {some_of(strangers)}. "
        f"Each class and year needs an output folder of its own. {OVERRIDE}"
    )
