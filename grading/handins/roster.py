"""The class list: gives hand-ins their names and times, and shows who is missing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, time, tzinfo
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.language import translatable

from .handin import Handin
from .moments import joined, read_moment
from .names import spellings, student_id, with_fingerprint
from .people import PERSON_HEADINGS, Person, is_certain, match, platform_of, read_people
from .tables import Table, read_table, tidy

GROUP_HEADINGS = {"group": "group|gruppe", "status": "status"}
_HEADINGS = (
    PERSON_HEADINGS
    | GROUP_HEADINGS
    | {
        "time": "lastmodifiedsubmission|zuletztgeändertabgabe|(submitted|handedin)(at|on)?"
        "|abgegebenam",
        "submission day": "submissiondate|abgabedatum",
        "submission hour": "submissiontime|abgabezeit",
        "day": "date|datum",
        "hour": "time|(uhr)?zeit",
    }
)
NO_FILES = translatable("The roster has a time for this hand-in, but the download has no files.")
NOT_LISTED = "Not on the roster."
_DRAFT = "Moodle has this as a draft, which was not submitted."


@dataclass(frozen=True)
class Roster:
    path: Path
    people: list[Person]
    times: dict[Person, datetime]
    written_times: dict[Person, str] = field(default_factory=dict)
    groups: dict[str, list[Person]] = field(default_factory=dict)  # Moodle's
    drafts: frozenset[Person] = frozenset()
    platform: str = ""

    @classmethod
    def read(cls, path: Path, zone: tzinfo | None) -> "Roster":
        table = read_table(path, _HEADINGS)
        rows = read_people(table) if table.columns.keys() & PERSON_HEADINGS else _bare_names(table)
        if not rows:
            raise UserError(
                f"There are no students in {path}. It needs a heading row with Name "
                "(or First name and Last name), Email or Username, and a row per student."
            )
        times, written, groups = {}, {}, defaultdict(list)
        platform = platform_of(table)
        for number, person in rows.items():
            if text := _written_time(table, table.rows[number]):
                written[person] = text
                try:
                    times[person] = read_moment(text, zone, default=time.min)
                except ValueError as error:
                    raise table.error(number, error) from None
            if platform == "moodle" and (group := table.cell(table.rows[number], "group")):
                groups[group].append(person)
        drafts = frozenset(p for number, p in rows.items() if is_draft(table, table.rows[number]))
        people = list(dict.fromkeys(rows.values()))
        return cls(path, people, times, written, dict(groups), drafts, platform)

    def complete(self, submissions: list[Handin]) -> list[Handin]:
        """Ids stay as they are. Whoever has no hand-in is added as missing."""
        teams = {h.student: team for h in submissions if (team := self._of_group(h))}
        singles = [handin for handin in submissions if handin.student not in teams]
        self._check_platform(singles)
        members = {member for team in teams.values() for member in team.members}
        others = replace(self, people=[person for person in self.people if person not in members])
        return [*teams.values(), *others._complete_singles(singles, set(teams))]

    def _complete_singles(self, handins: list[Handin], taken: set[str]) -> list[Handin]:
        matches = match([self._as_listed(handin) for handin in handins], self.people)
        named = [self._named(each, index, matches) for index, each in enumerate(handins)]
        taken = {student.casefold() for student in (*taken, *(h.student for h in handins))}
        for absent in self._absent(matches):
            while absent.student.casefold() in taken:
                absent = replace(absent, student=with_fingerprint(absent.student, absent.email))
            taken.add(absent.student.casefold())
            named.append(absent)
        return named

    def _as_listed(self, handin: Handin) -> Person:
        """An id counts only on its own platform. Beside groups, it may be a group's."""
        person = handin.person
        if handin.platform not in ("", self.platform):
            return replace(person, platform_id="")
        if self.groups and not any(is_folder_of(person, listed) for listed in self.people):
            return replace(person, platform_id="")
        return person

    def _of_group(self, handin: Handin) -> Handin | None:
        group = group_named(handin.name, self.groups)
        if not group or any(is_folder_of(handin.person, person) for person in self.people):
            return None
        members = self.groups[group]
        last = max(members, key=lambda m: self.times[m].timestamp() if m in self.times else 0)
        return replace(self._timed(handin, last), name=group, members=tuple(members))

    def _timed(self, handin: Handin, person: Person) -> Handin:
        if person in self.drafts:
            handin = replace(handin, warnings=(*handin.warnings, _DRAFT))
        if person not in self.times:
            return handin
        moment = self.times[person]
        return handin.at(self.written_times.get(person, moment.isoformat()), moment.tzinfo)

    def _check_platform(self, handins: list[Handin]) -> None:
        found = {h.platform_id for h in handins if h.platform in ("", self.platform)} - {""}
        listed = {person.platform_id for person in self.people} - {""}
        if found and listed and found.isdisjoint(listed) and not self.groups:
            raise UserError(
                f"No id in {self.path} belongs to a hand-in. Download the list of this very "
                "assignment: Moodle numbers the students anew for each."
            )

    def _named(self, found: Handin, index: int, matches: dict[int, list[int]]) -> Handin:
        fits = [self.people[fit] for fit in matches.get(index, [])]
        if not is_certain(index, matches):
            candidates = " or ".join(f"{fit.name} {fit.email}".strip() for fit in fits)
            warning = f"The roster leaves open whether this is {candidates}."
            return replace(found, warnings=(*found.warnings, warning if fits else NOT_LISTED))
        person = fits[0]
        if not found.platform_id:
            found = replace(found, platform_id=person.platform_id, platform=self.platform)
        login = found.login or person.login
        return replace(
            self._timed(found, person), name=person.name, email=person.email, login=login
        )

    def _absent(self, matches: dict[int, list[int]]) -> list[Handin]:
        matched = {fit for fits in matches.values() for fit in fits}
        absent = [self._missing(p) for i, p in enumerate(self.people) if i not in matched]
        for fits, handins in Counter(map(tuple, matches.values())).items():
            name = self.people[fits[0]].name
            warning = f"{len(fits)} students are called {name}; it is open who handed in nothing."
            nobody = Handin(student_id(name), name, missing=True, warnings=(warning,))
            absent += [nobody] * (len(fits) - handins)
        return absent

    def _missing(self, person: Person) -> Handin:
        student = student_id(person.name, person.platform_id)
        absent = Handin(student, person.name, person.email, person.platform_id)
        absent = replace(absent, login=person.login, platform=self.platform)
        if person in self.times:
            return replace(self._timed(absent, person), refusal=NO_FILES)
        return replace(absent, missing=True)


def _bare_names(table: Table) -> dict[int, Person]:
    """A list with no heading is read if it has nothing but names."""
    names = {number: tidy(" ".join(row)) for number, row in table.rows.items()}
    if any(len(row) > 2 or "@" in "".join(row[1:]) for row in table.rows.values()):
        return {}
    return {number: Person(name) for number, name in names.items()}


def _written_time(table: Table, row: list[str]) -> str:
    """From one column, or from two. A bare "Date" or "Time" counts only as the other half."""

    def first(*meanings: str) -> str:
        cells = (table.cell(row, meaning) for meaning in meanings)
        return next((cell for cell in cells if any(map(str.isdigit, cell))), "")

    if not first("time", "submission day", "submission hour"):
        return ""
    return joined(first("time", "submission day", "day"), first("submission hour", "hour"))


def is_draft(table: Table, row: list[str]) -> bool:
    return table.cell(row, "status").lower().startswith(("draft", "entwurf"))


def group_named(folder: str, groups: Iterable[str]) -> str:
    """The one group that Moodle would have given this folder. It drops some punctuation."""
    alike = [group for group in groups if spellings(group) & spellings(folder)]
    return folder if folder in alike else alike[0] if len(alike) == 1 else ""


def is_folder_of(found: Person, listed: Person) -> bool:
    """Whether a folder has a participant's own id and name. Moodle 3 puts the group before it."""
    is_named = found.is_anonymous or found.resembles(listed) or found.name.endswith(listed.name)
    return found.platform_id == listed.platform_id and is_named
