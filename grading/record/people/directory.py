"""Whom the teacher means by an id, a login, an address or a name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from grading.handins.identity import Identity
from grading.harness.errors import UserError

from ..entries import MERGED, Change, Entry
from .matching import Index
from .people import People, Person
from .removal import removal_of


class Directory:
    def __init__(self, people: People, entries: Sequence[Entry]) -> None:
        self._people, self._entries = people.by_id, entries
        self._index = Index({key: person.identity for key, person in people.by_id.items()})
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._in_assignment: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._merged: dict[str, set[str]] = defaultdict(set)
        for person in people.by_id.values():
            for account in person.accounts:
                for each in filter(None, (person.id, account.student_id)):
                    self._ids[each].add(person.id)
                    self._ids[each.lower()].add(person.id)
                for each in filter(None, (account.identity.platform_id, account.identity.folder)):
                    self._in_assignment[account.assignment, each].add(person.id)
        for change in (e for e in entries if isinstance(e, Change) and e.what == MERGED):
            if owner := people.person_of.get(change.who):
                self._merged[change.before].add(owner.id)

    def candidates(self, who: str, assignment: str = "") -> list[Person]:
        who = who.strip()
        ids = (
            self._ids.get(who)
            or self._ids.get(who.lower())
            or self._in_assignment.get((assignment, who))
            or self._merged.get(who)
            or self._index.resembling(Identity(who))
        )
        return [self._people[each] for each in sorted(ids)]

    def find(self, who: str, assignment: str = "") -> Person | None:
        if len(fits := self.candidates(who, assignment)) > 1:
            raise _ambiguous(who, fits)
        return next(iter(fits), None)

    def require(self, who: str, assignment: str = "") -> Person:
        if person := self.find(who, assignment):
            return person
        raise UserError(f"{self.nobody(who)} The ids are in grades.csv.")

    def in_row(self, row: Identity) -> Person | None:
        """None if they were removed. The columns of a row must not name different people."""
        handles = [each for each in (row.email, row.login, row.name) if each]
        if any(map(self.is_removed, handles)):
            return None
        if not (fits := [set(found) for each in handles if (found := self.candidates(each))]):
            raise UserError(f"{self.misspelt(row.name) or self.nobody(row.name)} Correct the row.")
        if len(both := set.intersection(*fits)) != 1:
            raise _ambiguous(row.name, [*(both or set.union(*fits))])
        person = both.pop()
        if "@" in row.email and person.identity.email and not self.candidates(row.email):
            raise UserError(
                f"{person.id} has the address {person.identity.email}. Correct the row."
            )
        return person

    def is_removed(self, who: str) -> bool:
        return bool(removal_of(who, self._entries)) and not self.candidates(who)

    def nobody(self, who: str) -> str:
        close = get_close_matches(who.replace(" ", "_"), list(self._people), 1, 0.7)
        return _there_is_no(who, close)

    def misspelt(self, who: str) -> str:
        """Like `nobody`, but empty unless a name, an address or a login is a letter or two off."""
        known = {
            text.casefold(): text
            for identity in (person.identity for person in self._people.values())
            for name in (*identity.names, " ".join(reversed(identity.name.split())))
            for text in (name, identity.email, identity.login)
            if text
            and re.sub(r"\D", "", text) == re.sub(r"\D", "", who)  # else it is another person
        }
        cutoff = max(0.6, 1 - (1.01 + len(who) // 12) / max(len(who), 1))
        close = [known[each] for each in get_close_matches(who.casefold(), known, 1, cutoff)]
        return _there_is_no(who, close) if close else ""


def _there_is_no(who: str, close: list[str]) -> str:
    return f"There is no student {who!r}." + (f" Did you mean {close[0]}?" if close else "")


def _ambiguous(who: str, fits: list[Person]) -> UserError:
    ids = " or ".join(sorted(person.id for person in fits))
    return UserError(f"{who!r} could be {ids}. Write one of these ids.")
