"""A removal lasts: whatever an older copy or a later download brings, the person is left out.

A `Removal` holds digests, by which it knows the person again without naming them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from grading.handins.identity import Identity, spellings
from grading.support.files import short_digest

from ..entries import (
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
from .people import People, Person


def without_removed(entries: list[Entry]) -> tuple[list[Entry], People]:
    """The entries as they may be stored, and the people in them."""
    removals = standing_removals(entries)
    if not removals:
        return entries, People(entries)
    entries = _without(entries, {key for each in removals for key in each.keys}, removals)
    people = People(entries)
    returned = {
        account.key
        for person in people.by_id.values()
        if any(_has_returned(person, removal) for removal in removals)
        for account in person.accounts
    }
    if not returned:
        return entries, people
    return (entries := _without(entries, returned, removals)), People(entries)


def standing_removals(entries: Sequence[Entry]) -> list[Removal]:
    revoked = {entry.target for entry in entries if isinstance(entry, Revocation)}
    return [entry for entry in entries if isinstance(entry, Removal) and entry.id not in revoked]


def removal_of(who: str, entries: Sequence[Entry]) -> Removal | None:
    """By an id, a login, an address or a name."""
    traits = _traits(Identity(who.strip(), who.strip()))
    removals = standing_removals(entries)
    return next((each for each in removals if traits & {*each.traits, *each.ids}), None)


def traits_of(person: Person) -> set[str]:
    numbers = {
        short_digest("" if a.platform != "moodle" else a.assignment, a.platform, number)
        for a in person.accounts
        if (number := a.identity.platform_id) and a.platform
    }
    return numbers.union(_traits(person.identity), *(_traits(a.identity) for a in person.accounts))


def addresses_of(person: Person) -> set[str]:
    return {short_digest(a.identity.email.casefold()) for a in person.accounts if a.identity.email}


def _traits(identity: Identity) -> set[str]:
    names = (spelling for name in identity.names for spelling in spellings(name))
    return {
        short_digest(each.casefold()) for each in (identity.email, identity.login, *names) if each
    }


def _has_returned(person: Person, removal: Removal) -> bool:
    """Under an account that the removal could not know. Another address tells a namesake."""
    if person.since in removal.seen or traits_of(person).isdisjoint(removal.traits):
        return False
    addresses = addresses_of(person)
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
        old = handin.remarks
        notes, warnings, left_out = map(clean_all, (old.notes, old.warnings, old.left_out))
        remarks = replace(old, notes=notes, warnings=warnings, left_out=left_out)
        return replace(sent, handin=replace(handin, source=clean(handin.source), remarks=remarks))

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
                kept = (e for e in others if traits.isdisjoint(_traits(Identity(e.name, e.name))))
                return replace(entry, extensions=tuple(kept))
            case Options():
                values = {name: v if clean(v) == v else "?" for name, v in entry.values.items()}
                return replace(entry, values=values)
            case Merge():
                return entry if keys.isdisjoint((*entry.keep, *entry.other)) else None
            case Verdict() if entry.is_shared or entry.who not in keys:
                theirs = (r for r in removals if {entry.who, entry.author} & {*r.keys})
                heirs = (removal.heirs.get(entry.assignment) for removal in theirs)
                if heir := next(filter(None, heirs), None):  # it stays with the partners' work
                    who = "" if entry.who in keys else entry.who
                    author = heir if entry.author in keys else entry.author
                    return replace(entry, who=who, author=author)
            case Change() if entry.who not in keys:
                return replace(entry, why=clean(entry.why))
        return None if getattr(entry, "who", None) in keys else entry

    return list(filter(None, map(rest, entries)))
