"""The class, as a pure function of the entries: who works with whom, on what, and by when."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from grading.handins.people import Directory, Person
from grading.harness.errors import UserError

from .coursework import Coursework, Student
from .entries import MERGED, Change, Entry, Extensions, Flag, Verdict
from .people import Member
from .removal import without_removed
from .teams import Teams


class SchoolClass:
    def __init__(self, entries: Iterable[Entry], out: Path) -> None:
        """`out` only says where the hand-ins' files would be. Nothing is read."""
        self.out = out
        self.entries, self.people = without_removed(sorted(entries, key=lambda entry: entry.id))
        self.assignments: dict[str, Coursework] = {}
        for entry in (entry for entry in self.entries if entry.assignment):
            name = entry.assignment
            self.assignments.setdefault(name, Coursework(name, [])).entries.append(entry)
        for coursework in self.assignments.values():
            self._enrol(coursework)
            Teams(coursework, self.people, out).fill_in()
            self._extend(coursework)

    def take(self, entries: Sequence[Entry]) -> bool:
        """Add entries that leave people and hand-ins as they are. If any does not, return False."""
        for entry in entries:
            if not isinstance(entry, Verdict | Flag | Change):
                return False
            coursework = self.assignments.get(entry.assignment)
            member = self.people.member_of.get(entry.who)
            if not (coursework and member and coursework.student(member)):
                return False
        for entry in entries:
            for known in (self.entries, self.assignments[entry.assignment].entries):
                insort(known, entry, key=lambda each: each.id)
        return True

    def coursework(self, name: str | None) -> Coursework:
        """The named one, or the only one."""
        known = sorted(name for name, each in self.assignments.items() if each.students)
        if name not in known and (name or len(known) != 1):
            raise UserError(
                f"{self.out} holds marks for {', '.join(known)}. Choose one with --assignment."
            )
        return self.assignments[name or known[0]]

    def candidates(self, who: str, assignment: str = "") -> list[Member]:
        """Those whom the teacher may mean by an id, a login, an address or a name."""
        who, handles = who.strip(), self._handles
        ids = (
            handles.get(("", who))
            or handles.get(("", who.lower()))
            or handles.get((assignment, who))
            or handles.get((MERGED, who))
            or self._directory.resembling(Person(who))
        )
        return [self.people.members[each] for each in sorted(ids)]

    def find(self, who: str, assignment: str = "") -> Member | None:
        if len(fits := self.candidates(who, assignment)) > 1:
            ids = " or ".join(member.id for member in fits)
            raise UserError(f"{who!r} could be {ids}. Write one of these ids.")
        return next(iter(fits), None)

    def require(self, who: str, assignment: str = "") -> Member:
        if member := self.find(who, assignment):
            return member
        raise UserError(f"{self.nobody(who)} The ids are in {self.out / 'grades.csv'}.")

    def nobody(self, who: str) -> str:
        close = get_close_matches(who.replace(" ", "_"), list(self.people.members), 1, 0.7)
        return f"There is no student {who!r}." + (f" Did you mean {close[0]}?" if close else "")

    @cached_property
    def _directory(self) -> Directory:
        return Directory({key: member.person for key, member in self.people.members.items()})

    @cached_property
    def _handles(self) -> dict[tuple[str, str], set[str]]:
        """By assignment, for what holds in only one."""
        handles = defaultdict(set)
        for member in self.people.members.values():
            for account in member.accounts:
                for each in filter(None, (member.id, account.old_id_here)):
                    handles["", each].add(member.id)
                    handles["", each.lower()].add(member.id)
                for each in filter(None, (account.person.platform_id, account.person.folder)):
                    handles[account.assignment, each].add(member.id)
        for change in (e for e in self.entries if isinstance(e, Change) and e.what == MERGED):
            if owner := self.people.member_of.get(change.who):
                handles[MERGED, change.before].add(owner.id)
        return handles

    def _enrol(self, coursework: Coursework) -> None:
        """Those whom its entries name, and all who were in the class when it began."""
        name, entries, people = coursework.name, coursework.entries, self.people
        accounts = [account for entry in entries for account in entry.accounts]
        keys = {a.key for a in accounts} | {each.who for each in coursework.all(Verdict)}
        named = {people.member_of[key] for key in keys if key in people.member_of}
        begun = "" if any(a.old_id and a.assignment == name for a in accounts) else entries[0].id
        students = []
        for member in people.members.values():
            if member in named or member.since < begun:
                account = member.account_for(name)
                old = (a.old_id_here for a in member.accounts if a.assignment == name)
                own_id = next(filter(None, old), "")
                own_keys = {each.key for each in member.accounts}
                students.append(Student(own_id or member.id, member, account, own_keys))
        coursework.students = {each.id: each for each in sorted(students, key=lambda s: s.id)}

    def _extend(self, coursework: Coursework) -> None:
        for extension in [Extensions(), *coursework.all(Extensions)][-1].extensions:
            fits = self.candidates(extension.name, coursework.name) if extension.name else []
            member = fits[0] if len(fits) == 1 else self.people.member_of.get(extension.who)
            if member and (student := coursework.student(member)):
                student.extension = extension.until
