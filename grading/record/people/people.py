"""Who is who: accounts become people by the evidence of all entries, afresh each time."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import combinations
from typing import NamedTuple

from grading.handins.handin import BY_HAND
from grading.handins.identity import Identity, group_named, spellings, student_id, with_fingerprint
from grading.handins.platforms import PLATFORMS
from grading.support.files import short_digest

from ..entries import Account, Delivery, Entry, Key, Merge, Removal
from .matching import combined, differ, is_folder_of, match

_WITH_GROUP_FILES = {name for name, platform in PLATFORMS.items() if platform.has_group_files}
_LASTING_IDS = {name for name, platform in PLATFORMS.items() if platform.has_lasting_ids}


@dataclass(eq=False)
class Person:
    accounts: list[Account]  # the one that says most about them last
    id: str = ""
    since: str = ""  # the entry that first named them
    lookalikes: set[str] = field(default_factory=set)  # who may be the same person

    @cached_property
    def identity(self) -> Identity:
        seen = [_with_bare_name(each) for each in self.accounts if not self.is_groups(each)]
        return reduce(combined, seen, Identity(seen[0].name))

    def is_groups(self, account: Account) -> bool:
        """Whether it is a download's, with this person's id and none of their listed names."""
        if not (account.identity.folder and account.platform in _WITH_GROUP_FILES):
            return False
        listed = [each.identity for each in self.accounts if not each.identity.folder]
        names = [name for identity in listed for name in identity.names]
        names += [name.encode("ascii", "ignore").decode() for name in names]  # as in a file name
        own = {spelling for name in account.identity.names for spelling in spellings(name)}
        # A near miss is no match: groups are often named after their members.
        return bool(names and own) and all(own.isdisjoint(spellings(name)) for name in names)

    @property
    def key(self) -> Key:
        return self.accounts[0].key

    @property
    def known_id(self) -> str:
        return next((account.person_id for account in self.accounts if account.person_id), "")

    def add(self, other: "Person") -> None:
        if not any(map(self.is_groups, other.accounts)):
            self.identity = combined(self.identity, other.identity)
        self.accounts += other.accounts

    def account_for(self, assignment: str) -> Account:
        """By which an entry refers to them."""
        return next((a for a in self.accounts if a.assignment == assignment), self.accounts[0])

    def seen_in(self, assignment: str, platform: str = "") -> Identity:
        """With their id on this platform, and their folder in this assignment's download."""
        here, lasting, folder = "", "", ""
        for account in self.accounts:
            who = account.identity
            if account.assignment == assignment:
                folder = who.folder or folder
                is_masked = here and who.is_anonymous and account.platform in _LASTING_IDS
                if (not platform or account.platform in ("", platform)) and not is_masked:
                    here = who.platform_id or here
            elif account.platform == platform in _LASTING_IDS and "anon_" not in who.folder[:5]:
                lasting = who.platform_id or lasting
        return replace(self.identity, platform_id=here or lasting, folder=folder)


class Sender(NamedTuple):
    """Who hands in, in one assignment: a person, by one of their accounts, or a Moodle group."""

    key: Key = ""
    group: str = ""


class People:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.accounts: dict[Key, Account] = {}  # in the order in which they first appeared
        self.groups: dict[Key, str] = {}  # accounts that are a Moodle group's, with its name
        self._senders: dict[Key, Key] = {}  # the same for a person's accounts in one assignment
        self._since: dict[Key, str] = {}
        self._parents: dict[Key, Key] = {}
        self._doubts: list[tuple[Key, Key]] = []

        by_assignment = defaultdict(list)
        for entry in entries:
            for account in entry.accounts:
                self.accounts.setdefault(account.key, account)
                self._since.setdefault(account.key, entry.id)
            if entry.accounts:
                by_assignment[entry.assignment].append(entry)
            if isinstance(entry, Merge):
                self._unite(*entry.keep, *entry.other)
        people: list[Person] = []
        for assignment in dict.fromkeys(account.assignment for account in self.accounts.values()):
            self._join(self._within(assignment, by_assignment[assignment]), people, assignment)
        self.by_id = self._by_id(entries)
        self.person_of = {a.key: person for person in self.by_id.values() for a in person.accounts}
        self._find_lookalikes()

    def sender(self, key: Key) -> Sender:
        group = self.groups.get(key)
        return Sender(group=group) if group else Sender(self._senders.get(key, key))

    def _within(self, assignment: str, entries: list[Entry]) -> list[Person]:
        """Rosters come before downloads, whenever they were given, since they tell more."""
        deliveries = [entry for entry in entries if isinstance(entry, Delivery)]
        rosters = [[row.account for row in each.roster] for each in deliveries if each.roster]
        downloads = [
            [s.account for s in each.sent] for each in deliveries if each.source != BY_HAND
        ]
        own = [account for account in self.accounts.values() if account.assignment == assignment]
        self._unmask(deliveries)
        doubtful_ids = self._find_groups(deliveries, downloads)
        newest = {account.key for account in rosters[-1]} if rosters else set()

        known: list[Person] = []
        for batch in ([account for account in own if account.person_id], *rosters, *downloads, own):
            accounts = {a.key: a for a in batch if a.key not in self.groups}
            if batch is own:  # what is left was typed
                accounts = {k: a for k, a in accounts.items() if k not in self._senders}
            if accounts.keys() - self._senders.keys():
                found = [Person([account]) for account in accounts.values()]
                is_download = any(batch is each for each in downloads)
                self._join(found, known, assignment, newest if is_download else set(), doubtful_ids)
                self._senders |= {a.key: each.key for each in known for a in each.accounts}
        return known

    def _unmask(self, deliveries: list[Delivery]) -> None:
        """Where anonymous ids are of their own kind, the same files tell whose they were."""
        senders = defaultdict(set)
        for sent in (sent for each in deliveries for sent in each.sent if sent.handin.digests):
            if sent.account.platform in _LASTING_IDS:
                senders[sent.handin.work].add(sent.account)
        for accounts in (accounts for accounts in senders.values() if len(accounts) == 2):
            named, hidden = sorted(accounts, key=lambda account: account.identity.is_anonymous)
            if hidden.identity.is_anonymous and not named.identity.is_anonymous:
                self._unite(hidden.key, named.key)

    def _find_groups(self, deliveries: list[Delivery], downloads: list[list[Account]]) -> set[Key]:
        """Return the accounts whose id may be a group's, though no group has their name."""
        rows = [row for delivery in deliveries for row in delivery.roster]
        if not (names := {row.group for row in rows} - {""}):
            return set()
        current = set({row.account.identity.platform_id: row.group for row in rows}.values()) - {""}
        listed = defaultdict(list)
        for row in rows:
            listed[row.account.identity.platform_id].append(row.account.identity)
        doubtful = set()
        for account in {account.key: account for batch in downloads for account in batch}.values():
            who = account.identity
            is_listed = any(is_folder_of(who, each) for each in listed[who.platform_id])
            if not (account.person_id or is_listed):
                if group := group_named(who.name, current) or group_named(who.name, names):
                    self.groups[account.key] = group
                doubtful.add(account.key)
        return doubtful

    def _join(
        self,
        found: list[Person],
        known: list[Person],
        assignment: str,
        roster: Collection[Key] = (),
        doubtful_ids: Collection[Key] = (),
    ) -> None:
        """Add each to the known person that it certainly is, or else as a new one."""
        platform = next((a.platform for each in found for a in each.accounts if a.platform), "")
        seen = [each.seen_in(assignment, platform) for each in found]
        matches = match(
            [
                replace(identity, platform_id="") if each.key in doubtful_ids else identity
                for each, identity in zip(found, seen, strict=True)
            ],
            [each.seen_in(assignment, platform) for each in known],
            whole_names=not roster,
        )
        fits = {index: [known[fit] for fit in each] for index, each in matches.items()}
        claims = defaultdict(set)
        for index, persons in fits.items():
            listed = [each for each in persons if any(a.key in roster for a in each.accounts)]
            persons[:] = listed or persons
            for person in persons:
                claims[person].add(self._root(found[index].key))

        placed = {account.key for each in known for account in each.accounts}
        by_id = {each.known_id: each for each in known}
        for index, new in enumerate(found):
            candidates = fits.get(index, [])
            rivals = set().union(*(claims[each] for each in candidates))
            is_one = len({self._root(each.key) for each in candidates}) == 1
            if new.key in placed:
                continue
            if new.known_id and (new.known_id in by_id or not _is_revealed(new)):
                home = by_id.get(new.known_id)
            elif is_one and len(rivals) <= len(candidates):
                home = candidates[0]
            else:
                home = None
                self._doubts += [(new.key, each.key) for each in candidates]
            if home:
                self._unite(home.key, new.key)
                home.add(new)
            else:
                known.append(home := Person([*new.accounts]))
            by_id[new.known_id] = home

    def _root(self, key: Key) -> Key:
        while key in self._parents:
            key = self._parents[key]
        return key

    def _unite(self, first: Key, *others: Key) -> None:
        for root in {self._root(other) for other in others} - {self._root(first)}:
            self._parents[root] = self._root(first)

    def _by_id(self, entries: Sequence[Entry]) -> dict[str, Person]:
        merged = {key for entry in entries if isinstance(entry, Merge) for key in entry.other}
        listed_at = {
            row.account.key: entry.id
            for entry in entries
            if isinstance(entry, Delivery)
            for row in entry.roster
        }
        by_root = defaultdict(list)
        for key, account in self.accounts.items():
            if key not in self.groups:
                by_root[self._root(key)].append(account)
        founders = {}
        for accounts in by_root.values():
            founder = min(accounts, key=lambda account: account.key in merged)
            since = self._since[accounts[0].key]
            accounts.sort(
                key=lambda a: (a.key not in merged, listed_at.get(a.key, self._since[a.key]))
            )
            founders[Person(accounts, since=since)] = founder
        _give_ids(founders, {i for each in entries if isinstance(each, Removal) for i in each.ids})
        return {person.id: person for person in founders}

    def _find_lookalikes(self) -> None:
        sharing = defaultdict(list)
        for person in self.by_id.values():
            identity = person.identity
            for shared in {identity.email.casefold()}.union(*map(spellings, identity.names)) - {""}:
                sharing[shared].append(person)
        pairs = {pair for people in sharing.values() for pair in combinations(people, 2)}
        pairs |= {(self.person_of[one], self.person_of[other]) for one, other in self._doubts}
        for one, other in pairs:
            if one is not other and not _are_told_apart(one, other):
                one.lookalikes.add(other.id)
                other.lookalikes.add(one.id)


def _give_ids(founders: dict[Person, Account], removed: set[str]) -> None:
    """Each gets the id of their first account, unless somebody had that before them."""
    accounts = [account for person in founders for account in person.accounts]
    taken = {old.casefold() for a in accounts for old in (a.person_id, a.student_id)}
    given = set()
    for person, founder in founders.items():
        who = founder.identity
        wish = founder.person_id or who.folder or student_id(who.name, who.platform_id)
        while wish in given or (
            not founder.person_id
            and (wish.casefold() in taken or short_digest(wish.casefold()) in removed)
        ):
            wish = with_fingerprint(wish, founder.key)
        person.id = wish
        given.add(wish)
        taken.add(wish.casefold())


def _with_bare_name(account: Account) -> Identity:
    """A clone is often named after both the student and the assignment: a1-login."""
    who, name = account.identity, re.escape(account.assignment)
    bare = re.sub(rf"^{name}[-_ ]|[-_ ]{name}$", "", who.name, flags=re.I)
    return replace(who, aliases=(*who.aliases, bare)) if bare != who.name else who


def _is_revealed(person: Person) -> bool:
    """Whether blind marking has ended for someone whose id was given without a name."""
    return person.accounts[0].identity.is_anonymous and not person.identity.is_anonymous


def _are_told_apart(one: Person, other: Person) -> bool:
    """Whether one assignment has both, with ids, logins or addresses that differ."""

    def took(person: Person) -> set[str]:
        return {a.assignment for a in person.accounts if a.identity.folder or not a.person_id}

    return any(differ(one.seen_in(each), other.seen_in(each)) for each in took(one) & took(other))
