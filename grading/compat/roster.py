"""A download, with a roster's names and times on its hand-ins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from grading.handins.choosing import Identify
from grading.handins.collecting import read_handins
from grading.handins.handin import Handin
from grading.handins.names import group_named, student_id, with_fingerprint
from grading.handins.people import Person, is_certain, match
from grading.handins.roster import DRAFT, NO_FILES, NOT_LISTED, Roster, is_folder_of
from grading.handins.starter import NO_STARTER, Starter


def collect(
    source: Path,
    wanted: Sequence[str],
    staging: Path,
    roster: Path | None = None,
    zone: tzinfo | None = None,
    identify: Identify | None = None,
    starter: Starter = NO_STARTER,
) -> list[Handin]:
    class_list = Roster.read(roster, zone) if roster else None
    found = read_handins(source, wanted, staging, zone, identify, starter).handins
    return sorted(complete(class_list, found) if class_list else found, key=lambda h: h.student)


def complete(self: Roster, submissions: list[Handin]) -> list[Handin]:
    """Ids stay as they are. Whoever has no hand-in is added as missing."""
    teams = {h.student: team for h in submissions if (team := _of_group(self, h))}
    singles = [handin for handin in submissions if handin.student not in teams]
    self.check_ids((handin.platform, handin.platform_id) for handin in singles)
    members = {member for team in teams.values() for member in team.members}
    others = replace(self, people=[person for person in self.people if person not in members])
    return [*teams.values(), *_complete_singles(others, singles, set(teams))]


def _complete_singles(self: Roster, handins: list[Handin], taken: set[str]) -> list[Handin]:
    matches = match([_as_listed(self, handin) for handin in handins], self.people)
    named = [_named(self, each, index, matches) for index, each in enumerate(handins)]
    taken = {student.casefold() for student in (*taken, *(h.student for h in handins))}
    for absent in _absent(self, matches):
        while absent.student.casefold() in taken:
            absent = replace(absent, student=with_fingerprint(absent.student, absent.email))
        taken.add(absent.student.casefold())
        named.append(absent)
    return named


def _as_listed(self: Roster, handin: Handin) -> Person:
    """An id counts only on its own platform. Beside groups, it may be a group's."""
    person = handin.person
    if handin.platform not in ("", self.platform):
        return replace(person, platform_id="")
    if self.groups and not any(is_folder_of(person, listed) for listed in self.people):
        return replace(person, platform_id="")
    return person


def _of_group(self: Roster, handin: Handin) -> Handin | None:
    group = group_named(handin.name, self.groups)
    if not group or any(is_folder_of(handin.person, person) for person in self.people):
        return None
    members = self.groups[group]
    last = max(members, key=lambda m: self.times[m].timestamp() if m in self.times else 0)
    return replace(_timed(self, handin, last), name=group, members=tuple(members))


def _timed(self: Roster, handin: Handin, person: Person) -> Handin:
    if person in self.drafts:
        handin = replace(handin, warnings=(*handin.warnings, DRAFT))
    if person not in self.times:
        return handin
    moment = self.times[person]
    return handin.at(self.written_times.get(person, moment.isoformat()), moment.tzinfo)


def _named(self: Roster, found: Handin, index: int, matches: dict[int, list[int]]) -> Handin:
    fits = [self.people[fit] for fit in matches.get(index, [])]
    if not is_certain(index, matches):
        candidates = " or ".join(f"{fit.name} {fit.email}".strip() for fit in fits)
        warning = f"The roster leaves open whether this is {candidates}."
        return replace(found, warnings=(*found.warnings, warning if fits else NOT_LISTED))
    person = fits[0]
    if not found.platform_id:
        found = replace(found, platform_id=person.platform_id, platform=self.platform)
    login = found.login or person.login
    return replace(_timed(self, found, person), name=person.name, email=person.email, login=login)


def _absent(self: Roster, matches: dict[int, list[int]]) -> list[Handin]:
    matched = {fit for fits in matches.values() for fit in fits}
    absent = [_missing(self, p) for i, p in enumerate(self.people) if i not in matched]
    for fits, handins in Counter(map(tuple, matches.values())).items():
        name = self.people[fits[0]].name
        warning = f"{len(fits)} students are called {name}; it is open who handed in nothing."
        nobody = Handin(student_id(name), name, missing=True, warnings=(warning,))
        absent += [nobody] * (len(fits) - handins)
    return absent


def _missing(self: Roster, person: Person) -> Handin:
    student = student_id(person.name, person.platform_id)
    absent = Handin(student, person.name, person.email, person.platform_id)
    absent = replace(absent, login=person.login, platform=self.platform)
    if person in self.times:
        return replace(_timed(self, absent, person), refusal=NO_FILES)
    return replace(absent, missing=True)
