"""The class, as a pure function of the entries: who works with whom, on what, and by when."""

from bisect import insort
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from grading.harness.errors import UserError

from .coursework import Coursework, Student
from .entries import Change, Entry, Extensions, Flag, Verdict
from .people.directory import Directory
from .people.removal import without_removed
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
            person = self.people.person_of.get(entry.who)
            if not (coursework and person and coursework.student(person)):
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

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.people, self.entries)

    def _enrol(self, coursework: Coursework) -> None:
        """Those whom its entries name, and all who were in the class when it began."""
        name, entries, people = coursework.name, coursework.entries, self.people
        accounts = [account for entry in entries for account in entry.accounts]
        keys = {a.key for a in accounts} | {each.who for each in coursework.all(Verdict)}
        named = {people.person_of[key] for key in keys if key in people.person_of}
        begun = "" if any(a.person_id and a.assignment == name for a in accounts) else entries[0].id
        students = []
        for person in people.by_id.values():
            if person in named or person.since < begun:
                account = person.account_for(name)
                ids = (a.student_id for a in person.accounts if a.assignment == name)
                own_id = next(filter(None, ids), "")
                own_keys = {each.key for each in person.accounts}
                students.append(Student(own_id or person.id, person, account, own_keys))
        coursework.students = {each.id: each for each in sorted(students, key=lambda s: s.id)}

    def _extend(self, coursework: Coursework) -> None:
        for extension in [Extensions(), *coursework.all(Extensions)][-1].extensions:
            fits = (
                self.directory.candidates(extension.name, coursework.name) if extension.name else []
            )
            person = fits[0] if len(fits) == 1 else self.people.person_of.get(extension.who)
            if person and (student := coursework.student(person)):
                student.extension = extension.until
