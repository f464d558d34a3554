"""Who works with whom in one assignment, and what each team handed in."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from grading.handins.handin import Handin
from grading.harness.language import translatable

from .attempts import Attempt, Sighting, attempts_of, is_after, timed
from .coursework import Coursework, Student
from .entries import Delivery, Groups, Options, RosterRow, Withdrawal
from .layout import kept_files
from .people.people import People, Person, Sender

NO_FILES = translatable("The roster has a time for this hand-in, but the download has no files.")
NOT_LISTED = "Not on the roster."
NEWER = "The roster has a newer hand-in than this folder."
DRAFT = "Moodle has this as a draft, which was not submitted."


class Teams:
    def __init__(self, coursework: Coursework, people: People, out: Path) -> None:
        self._coursework, self._people, self._out = coursework, people, out
        self._sightings: dict[Sender, list[Sighting]] = defaultdict(list)
        self._rows: dict[Sender, RosterRow] = {}  # the newest
        self._group_of: dict[Person, str] = {}
        for entry in coursework.entries:
            if isinstance(entry, Delivery):
                self._read(entry)
            elif isinstance(entry, Options) and entry.values.get("roster") == "":
                self._rows.clear()

    def fill_in(self) -> None:
        """Give each student their partners, the team's hand-ins and any warnings."""
        zone, withdrawals = self._coursework.deadline.zone, defaultdict(list)
        for withdrawal in self._coursework.all(Withdrawal):
            withdrawals[withdrawal.who].append(withdrawal)
        for team in self._teams():
            senders = {student: self._senders(student) for student in team}
            for student, own in senders.items():
                student.sightings = [seen for each in own for seen in self._sightings[each]]
                student.keys |= {attempt.author for attempt in student.sent}
            keys = {key for student in team for key in student.keys}
            everyone = list(dict.fromkeys(sender for own in senders.values() for sender in own))
            sightings = [seen for each in everyone for seen in self._sightings[each]]
            withdrawn = [each for key in sorted(keys) for each in withdrawals.get(key, [])]
            attempts = attempts_of([*sightings, *withdrawn], zone)
            attempts = attempts or self._without_files(team, senders, withdrawn)
            for student in team:
                student.team_keys, student.attempts = keys, attempts
                student.partners = [other.id for other in team if other is not student]
                rows = (self._rows.get(each) for each in senders[student] if not each.group)
                student.rows = list(filter(None, rows))
                listed = [self._rows[each] for each in senders[student] if each in self._rows]
                student.is_off_the_roster = bool(self._rows) and not listed
                student.warnings = self._warnings(student, listed)

    def _senders(self, student: Student) -> list[Sender]:
        own = dict.fromkeys(self._people.sender(account.key) for account in student.person.accounts)
        group = self._group_of.get(student.person)
        return [*own, Sender(group=group)] if group else [*own]

    def _read(self, delivery: Delivery) -> None:
        rows: dict[Sender, RosterRow] = {}
        for row in sorted(delivery.roster, key=lambda r: r.time.isoformat() if r.time else ""):
            rows[self._people.sender(row.account.key)] = row
            if row.account.platform == "moodle" or row.group:
                self._group_of[self._people.person_of[row.account.key]] = row.group
            if row.group:
                rows[Sender(group=row.group)] = row
        for sent in delivery.sent:
            key, sender = sent.account.key, self._people.sender(sent.account.key)
            student = self._coursework.student(self._people.person_of.get(key))
            handin = replace(
                sent.handin,
                source=sent.handin.source or delivery.source,
                files=kept_files(self._out, self._coursework.name, sent.handin),
            )
            has_own_time = handin.firm_time or handin.is_by_hand
            timing = None if has_own_time else rows.get(sender) or self._rows.get(sender)
            is_old = bool(timing) and sender not in rows
            owner = student.id if student else sent.account.identity.folder
            attempt = Attempt(handin, owner, key, delivery, handin.work, sent.is_withdrawn)
            self._sightings[sender].append(Sighting(delivery.id, sender, attempt, timing, is_old))
        if delivery.is_roster_alone:
            rows = {who: row for who, row in rows.items() if not self._is_outdated(who, row)}
            for sender, row in rows.items():
                self._sightings[sender].append(Sighting(delivery.id, sender, None, row=row))
        self._rows |= rows

    def _is_outdated(self, sender: Sender, row: RosterRow) -> bool:
        """A platform's times only rise, so this is from a worksheet older than the last."""
        last = self._rows.get(sender, row).time_in(UTC)
        return bool(row.account.platform) and is_after(last, row.time_in(UTC), UTC)

    def _teams(self) -> list[list[Student]]:
        coursework, moodles = self._coursework, defaultdict(list)
        for person, group in self._group_of.items():
            if group and any(seen.attempt for seen in self._sightings[Sender(group=group)]):
                moodles[group].append(person)
        declared: list[list[Person]] = []
        for entry in coursework.lists(Groups):  # whoever is in two lists stays in the later group
            known = self._people.person_of
            groups = [[known[a.key] for a in group if a.key in known] for group in entry.groups]
            moved = {person for group in groups for person in group}
            declared = [[each for each in old if each not in moved] for old in declared] + groups
        teams = {student: [student] for student in coursework.students.values()}
        for persons in (*moodles.values(), *declared):
            students = filter(None, map(coursework.student, persons))
            team = sorted({other for each in students for other in teams[each]}, key=lambda s: s.id)
            teams |= dict.fromkeys(team, team)
        return [team for student, team in teams.items() if student is team[0]]

    def _without_files(
        self, team: list[Student], senders: dict[Student, list[Sender]], withdrawn: list[Withdrawal]
    ) -> list[Attempt]:
        """By the roster, someone may have handed in what no download has."""
        for student in team:
            for sender in senders[student]:
                if (row := self._rows.get(sender)) and row.time:
                    handin = timed(Handin(refusal=NO_FILES), row, self._coursework.deadline.zone)
                    author = student.account.key
                    return [Attempt(handin, student.id, author, None, handin.work, bool(withdrawn))]
        return []

    def _warnings(self, student: Student, rows: list[RosterRow]) -> list[str]:
        zone = self._coursework.deadline.zone
        warnings = [NOT_LISTED] if student.is_unlisted else []
        if student.standing and any(row.is_draft for row in rows):
            warnings.append(DRAFT)
        if student.standing and any(row.is_reopened for row in rows):
            warnings.append("A new attempt is open on the platform. The one before counts.")
        handins = [
            timed(seen.attempt.handin, seen.row, zone)
            for seen in student.sightings
            if seen.attempt and seen.attempt.work
        ]
        handins += [attempt.handin for attempt in student.attempts]
        known = [handin.time for handin in handins if handin.firm_time]
        times = (row.time_in(zone) for row in rows)
        if known and any(all(is_after(time, each, zone) for each in known) for time in times):
            warnings.append(NEWER)
        return warnings
