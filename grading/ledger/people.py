"""Who is who: accounts become people by the evidence of all entries, afresh each time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import combinations

from grading.files import short_digest
from grading.handins.handin import BY_HAND
from grading.handins.names import group_named, spellings, student_id, with_fingerprint
from grading.handins.people import Person, combined, differ, match
from grading.handins.platforms import PLATFORMS
from grading.handins.roster import is_folder_of

from .entries import Account, Delivery, Entry, Key, Merge, Removal

_WITH_GROUP_FILES = {name for name, platform in PLATFORMS.items() if platform.has_group_files}
_LASTING_IDS = {name for name, platform in PLATFORMS.items() if platform.has_lasting_ids}


@dataclass(eq=False)
class Profile:
    """Accounts that are taken for one person's, the one that says most about them last."""

    accounts: list[Account]

    @cached_property
    def person(self) -> Person:
        seen = [_with_bare_name(each) for each in self.accounts if not self.is_groups(each)]
        return reduce(combined, seen, Person(seen[0].name))

    def is_groups(self, account: Account) -> bool:
        """Whether it is a download's, with this person's id and none of their listed names."""
        if not (account.person.folder and account.platform in _WITH_GROUP_FILES):
            return False
        listed = [each.person for each in self.accounts if not each.person.folder]
        names = [name for person in listed for name in person.names]
        names += [name.encode("ascii", "ignore").decode() for name in names]  # as in a file name
        own = {spelling for name in account.person.names for spelling in spellings(name)}
        # A near miss is no match: groups are often named after their members.
        return bool(names and own) and all(own.isdisjoint(spellings(name)) for name in names)

    @property
    def key(self) -> Key:
        return self.accounts[0].key

    @property
    def old_id(self) -> str:
        return next((account.old_id for account in self.accounts if account.old_id), "")

    def add(self, other: "Profile") -> None:
        if not any(map(self.is_groups, other.accounts)):
            self.person = combined(self.person, other.person)
        self.accounts += other.accounts

    def seen_in(self, assignment: str, platform: str = "") -> Person:
        """With their id on this platform, and their folder in this assignment's download."""
        here, lasting, folder = "", "", ""
        for account in self.accounts:
            who = account.person
            if account.assignment == assignment:
                folder = who.folder or folder
                is_masked = here and who.is_anonymous and account.platform in _LASTING_IDS
                if (not platform or account.platform in ("", platform)) and not is_masked:
                    here = who.platform_id or here
            elif account.platform == platform in _LASTING_IDS and "anon_" not in who.folder[:5]:
                lasting = who.platform_id or lasting
        return replace(self.person, platform_id=here or lasting, folder=folder)


@dataclass(eq=False)
class Member(Profile):
    """One person of the class."""

    id: str = ""
    founder: Account | None = None  # the account that gave them their id
    since: str = ""  # the entry that first named them
    lookalikes: set[str] = field(default_factory=set)  # who may be the same person

    def account_for(self, assignment: str) -> Account:
        """By which an entry refers to them."""
        return next((a for a in self.accounts if a.assignment == assignment), self.accounts[0])


class People:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.accounts: dict[Key, Account] = {}  # in the order in which they first appeared
        self.groups: dict[Key, str] = {}  # accounts that are a Moodle group's, with its name
        self.participants: dict[Key, Key] = {}  # the same for a person's accounts in one assignment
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
        people: list[Profile] = []
        for assignment in dict.fromkeys(account.assignment for account in self.accounts.values()):
            self._join(
                self._participants(assignment, by_assignment[assignment]), people, assignment
            )
        self.members = self._members(entries)
        self.member_of = {
            a.key: member for member in self.members.values() for a in member.accounts
        }
        self._find_lookalikes()

    def _participants(self, assignment: str, entries: list[Entry]) -> list[Profile]:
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

        known: list[Profile] = []
        for batch in ([account for account in own if account.old_id], *rosters, *downloads, own):
            accounts = {a.key: a for a in batch if a.key not in self.groups}
            if batch is own:  # what is left was typed
                accounts = {k: a for k, a in accounts.items() if k not in self.participants}
            if accounts.keys() - self.participants.keys():
                found = [Profile([account]) for account in accounts.values()]
                is_download = any(batch is each for each in downloads)
                self._join(found, known, assignment, newest if is_download else set(), doubtful_ids)
                self.participants |= {a.key: each.key for each in known for a in each.accounts}
        return known

    def _unmask(self, deliveries: list[Delivery]) -> None:
        """Where anonymous ids are of their own kind, the same files tell whose they were."""
        senders = defaultdict(set)
        for sent in (sent for each in deliveries for sent in each.sent if sent.handin.digests):
            if sent.account.platform in _LASTING_IDS:
                senders[sent.handin.work].add(sent.account)
        for accounts in (accounts for accounts in senders.values() if len(accounts) == 2):
            named, hidden = sorted(accounts, key=lambda account: account.person.is_anonymous)
            if hidden.person.is_anonymous and not named.person.is_anonymous:
                self._unite(hidden.key, named.key)

    def _find_groups(self, deliveries: list[Delivery], downloads: list[list[Account]]) -> set[Key]:
        """Return the accounts whose id may be a group's, though no group has their name."""
        rows = [row for delivery in deliveries for row in delivery.roster]
        if not (names := {row.group for row in rows} - {""}):
            return set()
        current = set({row.account.person.platform_id: row.group for row in rows}.values()) - {""}
        listed = defaultdict(list)
        for row in rows:
            listed[row.account.person.platform_id].append(row.account.person)
        doubtful = set()
        for account in {account.key: account for batch in downloads for account in batch}.values():
            who = account.person
            if not (account.old_id or any(is_folder_of(who, p) for p in listed[who.platform_id])):
                if group := group_named(who.name, current) or group_named(who.name, names):
                    self.groups[account.key] = group
                doubtful.add(account.key)
        return doubtful

    def _join(
        self,
        found: list[Profile],
        known: list[Profile],
        assignment: str,
        roster: Iterable[Key] = (),
        doubtful_ids: Iterable[Key] = (),
    ) -> None:
        """Add each to the known profile that it certainly is, or else as a new one."""
        roster, doubtful_ids = set(roster), set(doubtful_ids)
        platform = next((a.platform for each in found for a in each.accounts if a.platform), "")
        seen = [each.seen_in(assignment, platform) for each in found]
        matches = match(
            [
                replace(person, platform_id="") if each.key in doubtful_ids else person
                for each, person in zip(found, seen, strict=True)
            ],
            [each.seen_in(assignment, platform) for each in known],
            whole_names=not roster,
        )
        fits = {index: [known[fit] for fit in each] for index, each in matches.items()}
        claims = defaultdict(set)
        for index, profiles in fits.items():
            listed = [each for each in profiles if any(a.key in roster for a in each.accounts)]
            profiles[:] = listed or profiles
            for profile in profiles:
                claims[profile].add(self._root(found[index].key))

        placed = {account.key for each in known for account in each.accounts}
        by_old_id = {each.old_id: each for each in known}
        for index, new in enumerate(found):
            candidates = fits.get(index, [])
            rivals = set().union(*(claims[each] for each in candidates))
            is_one = len({self._root(each.key) for each in candidates}) == 1
            if new.key in placed:
                continue
            if new.old_id and (new.old_id in by_old_id or not _is_revealed(new)):
                home = by_old_id.get(new.old_id)
            elif is_one and len(rivals) <= len(candidates):
                home = candidates[0]
            else:
                home = None
                self._doubts += [(new.key, each.key) for each in candidates]
            if home:
                self._unite(home.key, new.key)
                home.add(new)
            else:
                known.append(home := Profile([*new.accounts]))
            by_old_id[new.old_id] = home

    def _root(self, key: Key) -> Key:
        while key in self._parents:
            key = self._parents[key]
        return key

    def _unite(self, first: Key, *others: Key) -> None:
        for root in {self._root(other) for other in others} - {self._root(first)}:
            self._parents[root] = self._root(first)

    def _members(self, entries: Sequence[Entry]) -> dict[str, Member]:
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
        members = []
        for accounts in by_root.values():
            founder = min(accounts, key=lambda account: account.key in merged)
            since = self._since[accounts[0].key]
            accounts.sort(
                key=lambda a: (a.key not in merged, listed_at.get(a.key, self._since[a.key]))
            )
            members.append(Member(accounts, founder=founder, since=since))
        _give_ids(members, {i for each in entries if isinstance(each, Removal) for i in each.ids})
        return {member.id: member for member in members}

    def _find_lookalikes(self) -> None:
        sharing = defaultdict(list)
        for member in self.members.values():
            person = member.person
            for shared in {person.email.casefold()}.union(*map(spellings, person.names)) - {""}:
                sharing[shared].append(member)
        pairs = {pair for members in sharing.values() for pair in combinations(members, 2)}
        pairs |= {(self.member_of[one], self.member_of[other]) for one, other in self._doubts}
        for one, other in pairs:
            if one is not other and not _are_told_apart(one, other):
                one.lookalikes.add(other.id)
                other.lookalikes.add(one.id)


def _give_ids(members: list[Member], removed: set[str]) -> None:
    """Each gets the id of their first account, unless somebody had that before them."""
    accounts = [account for member in members for account in member.accounts]
    taken = {old.casefold() for a in accounts for old in (a.old_id, a.old_id_here)}
    given = set()
    for member in members:
        founder = member.founder or member.accounts[0]
        who = founder.person
        wish = founder.old_id or who.folder or student_id(who.name, who.platform_id)
        while wish in given or (
            not founder.old_id
            and (wish.casefold() in taken or short_digest(wish.casefold()) in removed)
        ):
            wish = with_fingerprint(wish, founder.key)
        member.id = wish
        given.add(wish)
        taken.add(wish.casefold())


def _with_bare_name(account: Account) -> Person:
    """A clone is often named after both the student and the assignment: a1-login."""
    who, name = account.person, re.escape(account.assignment)
    bare = re.sub(rf"^{name}[-_ ]|[-_ ]{name}$", "", who.name, flags=re.I)
    return replace(who, aliases=(*who.aliases, bare)) if bare != who.name else who


def _is_revealed(profile: Profile) -> bool:
    """Whether blind marking has ended for someone whom an earlier format had without a name."""
    return profile.accounts[0].person.is_anonymous and not profile.person.is_anonymous


def _are_told_apart(one: Member, other: Member) -> bool:
    """Whether one assignment has both, with ids, logins or addresses that differ."""

    def took(member: Member) -> set[str]:
        return {a.assignment for a in member.accounts if a.person.folder or not a.old_id}

    for assignment in took(one) & took(other):
        both = one.seen_in(assignment), other.seen_in(assignment)
        if differ(*both):
            return True
    return False
