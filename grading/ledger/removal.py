"""A removal lasts: whatever an older copy or a later download brings, the person is left out.

A `Removal` holds digests, by which it knows the person again without naming them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from grading.files import short_digest
from grading.handins.names import spellings
from grading.handins.people import Person

from .entries import (
    Change,
    Delivery,
    Entry,
    Extensions,
    Groups,
    Key,
    Merge,
    Options,
    Removal,
    Revocation,
    Sent,
    Verdict,
)
from .people import Member, People


def without_removed(entries: list[Entry]) -> tuple[list[Entry], People]:
    """The entries as they may be stored, and the people in them."""
    removals = standing_removals(entries)
    if not removals:
        return entries, People(entries)
    entries = _without(entries, {key for each in removals for key in each.keys}, removals)
    people = People(entries)
    returned = {
        account.key
        for member in people.members.values()
        if any(_has_returned(member, removal) for removal in removals)
        for account in member.accounts
    }
    if not returned:
        return entries, people
    return (entries := _without(entries, returned, removals)), People(entries)


def standing_removals(entries: Sequence[Entry]) -> list[Removal]:
    revoked = {entry.target for entry in entries if isinstance(entry, Revocation)}
    return [entry for entry in entries if isinstance(entry, Removal) and entry.id not in revoked]


def removal_of(who: str, entries: Sequence[Entry]) -> Removal | None:
    """By an id, a login, an address or a name."""
    traits = _traits(Person(who.strip(), who.strip()))
    removals = standing_removals(entries)
    return next((each for each in removals if traits & {*each.traits, *each.ids}), None)


def traits_of(member: Member) -> set[str]:
    numbers = {
        short_digest("" if a.platform != "moodle" else a.assignment, a.platform, number)
        for a in member.accounts
        if (number := a.person.platform_id) and a.platform
    }
    return numbers.union(*(_traits(each) for each in (member.person, *_persons(member))))


def addresses_of(member: Member) -> set[str]:
    return {short_digest(each.email.casefold()) for each in _persons(member) if each.email}


def _persons(member: Member) -> list[Person]:
    return [account.person for account in member.accounts]


def _traits(person: Person) -> set[str]:
    names = (spelling for name in person.names for spelling in spellings(name))
    return {short_digest(each.casefold()) for each in (person.email, person.login, *names) if each}


def _has_returned(member: Member, removal: Removal) -> bool:
    """Under an account that the removal could not know. Another address tells a namesake."""
    if member.since in removal.seen or traits_of(member).isdisjoint(removal.traits):
        return False
    addresses = addresses_of(member)
    return not (addresses and removal.addresses and addresses.isdisjoint(removal.addresses))


def _without(entries: Iterable[Entry], keys: set[Key], removals: list[Removal]) -> list[Entry]:
    texts = {text for removal in removals for text in removal.texts}
    traits = {trait for removal in removals for trait in (*removal.traits, *removal.ids)}

    def clean(text: Any) -> Any:
        return "" if text and short_digest(text) in texts else text

    def clean_all(many: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(clean, many))

    def clean_sent(sent: Sent) -> Sent:
        handin = sent.handin
        if not texts:
            return sent
        lists = {
            name: clean_all(getattr(handin, name)) for name in ("notes", "warnings", "left_out")
        }
        changes: dict[str, Any] = lists | {"source": clean(handin.source)}
        return replace(sent, handin=replace(handin, **changes))

    def rest(entry: Entry) -> Entry | None:
        match entry:
            case Delivery():
                sent = tuple(clean_sent(s) for s in entry.sent if s.account.key not in keys)
                roster = tuple(row for row in entry.roster if row.account.key not in keys)
                unplaced = {path: each for path, each in entry.unplaced.items() if clean(path)}
                source = clean(entry.source)
                return replace(entry, sent=sent, roster=roster, source=source, unplaced=unplaced)
            case Groups():
                groups = (tuple(a for a in group if a.key not in keys) for group in entry.groups)
                return replace(entry, groups=tuple(filter(None, groups)))
            case Extensions():
                others = (e for e in entry.extensions if e.who not in keys)
                kept = (e for e in others if traits.isdisjoint(_traits(Person(e.name, e.name))))
                return replace(entry, extensions=tuple(kept))
            case Options():
                values = {name: v if clean(v) == v else "?" for name, v in entry.values.items()}
                return replace(entry, values=values)
            case Merge():
                return entry if keys.isdisjoint((*entry.keep, *entry.other)) else None
            case Verdict() if entry.is_shared or entry.who not in keys:
                heirs = (
                    r.heirs.get(entry.assignment)
                    for r in removals
                    if {entry.who, entry.author} & {*r.keys}
                )
                if heir := next(filter(None, heirs), None):  # it stays with the partners' work
                    who = "" if entry.who in keys else entry.who
                    return replace(
                        entry, who=who, author=heir if entry.author in keys else entry.author
                    )
            case Change() if entry.who not in keys:
                return replace(entry, why=clean(entry.why))
        return None if getattr(entry, "who", None) in keys else entry

    return list(filter(None, map(rest, entries)))
