"""The class, as a pure function of the entries: who works with whom, on what, and by when."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from grading.harness.errors import UserError

from .coursework import Coursework, Student
from .entries import AboutAMark, Absence, Entry, Extension, Extensions, Merge, Score, Verdict
from .people.directory import Directory
from .people.people import Person
from .people.removal import without_removed
from .renaming import with_new_names
from .teams import Teams


class SchoolClass:
    def __init__(self, entries: Iterable[Entry], out: Path) -> None:
        """`out` only says where the hand-ins' files would be. Nothing is read."""
        self.out = out
        ordered = sorted(entries, key=lambda entry: entry.id)
        self.entries, self.people = without_removed(with_new_names(ordered))
        self.assignments: dict[str, Coursework] = {}
        for entry in (entry for entry in self.entries if entry.assignment):
            name = entry.assignment
            self.assignments.setdefault(name, Coursework(name, [])).entries.append(entry)
        self.left = self._absent(entry for entry in self.entries if not entry.assignment)
        has_penalty = any(each.deadline.share_per_day for each in self.assignments.values())
        graded = [each for each in self.assignments.values() if not each.setup.is_entered]
        for coursework in self.assignments.values():
            coursework.term_has_penalty = has_penalty
            if graded and coursework.setup.is_entered:
                coursework.usual_language = graded[-1].language
            self._enrol(coursework)
            Teams(coursework, self.people, out).fill_in()
            _hand_out_entries(coursework)
            self._let_go(coursework)
            self._extend(coursework)

    def take(self, entries: Sequence[Entry]) -> bool:
        """Add entries that leave people and hand-ins as they are. If any does not, return False."""
        taken = []
        for entry in entries:
            coursework = self.assignments.get(entry.assignment)
            if not (coursework and isinstance(entry, AboutAMark)):
                return False
            if not (student := coursework.student(self.people.person_of.get(entry.who))):
                return False
            taken.append((entry, coursework, student))
        for entry, coursework, student in taken:
            for known in (self.entries, coursework.entries, student.entries):
                insort(known, entry, key=lambda each: each.id)
        return True

    def coursework(self, name: str | None) -> Coursework:
        """The named one, or the only one."""
        known = sorted(name for name, each in self.assignments.items() if each.students)
        if name not in known and (name or len(known) != 1):
            raise UserError(
                f"{self.out} holds marks for {', '.join(known)}. "
                f"Choose one{'' if name else ' with --assignment'}."
            )
        return self.assignments[name or known[0]]

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.people, self.entries)

    def _enrol(self, coursework: Coursework) -> None:
        """Those whom its entries name, and all who were in the class when it began."""
        name, entries, people = coursework.name, coursework.entries, self.people
        accounts = [account for entry in entries for account in entry.accounts]
        keys = {account.key for account in accounts}
        keys |= {entry.who for entry in entries if isinstance(entry, Verdict | Absence)}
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

    def _absent(self, entries: Iterable[Entry]) -> dict[Person, str]:
        """With the entry that says so. Who turns out to be somebody else too has not left."""
        said: dict[Person | None, str] = {}
        for entry in entries:
            if isinstance(entry, Absence):
                said[self.people.person_of.get(entry.who)] = entry.id if entry.is_set else ""
            elif isinstance(entry, Merge):
                said.pop(self.people.person_of.get(entry.keep[0]), None)
        return {person: entry for person, entry in said.items() if person and entry}

    def _let_go(self, coursework: Coursework) -> None:
        """Whoever has left stays only where they have work or a mark."""
        excused = self._absent(coursework.entries)
        for key, student in list(coursework.students.items()):
            student.excused_by = excused.get(student.person, "")
            if student.person in self.left and not (student.attempts or student.all(Score)):
                del coursework.students[key]
                for partner in filter(None, map(coursework.students.get, student.partners)):
                    partner.partners.remove(key)

    def _extend(self, coursework: Coursework) -> None:
        def granted(entries: Iterable[Extensions]) -> Iterator[tuple[Student | None, Extension]]:
            for each in (each for entry in entries for each in entry.extensions):
                fits = self.directory.candidates(each.name, coursework.name) if each.name else []
                person = fits[0] if len(fits) == 1 else self.people.person_of.get(each.who)
                yield coursework.student(person), each

        for student, extension in granted(coursework.lists(Extensions)):
            if student:
                student.extension = extension.until
        is_ended = not any(each.extensions for each in coursework.lists(Extensions))
        for student, extension in granted([] if is_ended else coursework.all(Extensions)):
            if student and not student.extension:
                student.lost_extension = extension.until
            elif not student and extension.name:
                coursework.unused_extensions.append(extension.name)


def _hand_out_entries(coursework: Coursework) -> None:
    owners = defaultdict(list)
    for student in coursework.students.values():
        for key in student.keys:
            owners[key].append(student)
    for entry in (each for each in coursework.entries if isinstance(each, AboutAMark)):
        for student in owners[entry.who]:
            student.entries.append(entry)
