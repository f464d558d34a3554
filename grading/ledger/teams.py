"""Who works with whom in one assignment, and what each team handed in."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from grading.handins.handin import BY_HAND, Handin
from grading.handins.roster import DRAFT, NO_FILES, NOT_LISTED

from .attempts import Attempt, Sighting, attempts_of, is_after, timed
from .coursework import Coursework, Student
from .entries import Delivery, Groups, Key, Options, RosterRow, Withdrawal
from .people import Member, People
from .storage import kept_files


class Teams:
    """A sender is a participant of the platform, or one of Moodle's groups."""

    def __init__(self, coursework: Coursework, people: People, out: Path) -> None:
        self._coursework, self._people, self._out = coursework, people, out
        self._sightings: dict[str, list[Sighting]] = defaultdict(list)  # by sender
        self._rows: dict[str, RosterRow] = {}  # the newest, by sender
        self._group_of: dict[Member, str] = {}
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
                student.sightings = [seen for each in own for seen in self._sightings.get(each, [])]
                student.keys |= {seen.author for seen in student.sightings if seen.author}
            keys = {key for student in team for key in student.keys}
            everyone = list(dict.fromkeys(sender for own in senders.values() for sender in own))
            sightings = [seen for each in everyone for seen in self._sightings.get(each, [])]
            withdrawn = [each for key in sorted(keys) for each in withdrawals.get(key, [])]
            attempts = attempts_of([*sightings, *withdrawn], zone)
            attempts = attempts or self._without_files(team, senders, withdrawn)
            for student in team:
                student.team_keys, student.attempts = keys, attempts
                student.partners = [other.id for other in team if other is not student]
                rows = (self._rows.get(each) for each in senders[student] if "group " not in each)
                student.rows = list(filter(None, rows))
                student.warnings = self._warnings(student, senders[student])

    def _sender(self, key: Key) -> str:
        group = self._people.groups.get(key)
        return f"group {group}" if group else self._people.participants.get(key, key)

    def _senders(self, student: Student) -> list[str]:
        own = dict.fromkeys(self._sender(account.key) for account in student.member.accounts)
        group = self._group_of.get(student.member)
        return [*own, f"group {group}"] if group else [*own]

    def _read(self, delivery: Delivery) -> None:
        rows: dict[str, RosterRow] = {}
        for row in sorted(
            delivery.roster, key=lambda row: row.time.isoformat() if row.time else ""
        ):
            rows[self._sender(row.account.key)] = row
            if row.account.platform == "moodle" or row.group:
                self._group_of[self._people.member_of[row.account.key]] = row.group
            if row.group:
                rows[f"group {row.group}"] = row
        for sent in delivery.sent:
            key, sender = sent.account.key, self._sender(sent.account.key)
            member = self._people.member_of.get(key)
            student = self._coursework.student(member) if member else None
            handin = replace(
                sent.handin,
                student=student.id if student else sent.account.person.folder,
                source=sent.handin.source or delivery.source,
                files=kept_files(self._out, self._coursework.name, sent.handin),
            )
            has_own_time = handin.has_firm_time or handin.source == BY_HAND
            timing = None if has_own_time else rows.get(sender) or self._rows.get(sender)
            is_old = bool(timing) and sender not in rows
            self._sightings[sender].append(
                Sighting(delivery.id, sender, handin, key, timing, is_old)
            )
        if delivery.is_roster_alone:
            rows = {
                sender: row for sender, row in rows.items() if not self._is_outdated(sender, row)
            }
        for sender, row in rows.items() if delivery.is_roster_alone else ():
            self._sightings[sender].append(Sighting(delivery.id, sender, None, row=row))
        self._rows |= rows

    def _is_outdated(self, sender: str, row: RosterRow) -> bool:
        """A platform's times only rise, so this is from a worksheet older than the last."""
        mine, last = (timed(Handin(""), each, UTC) for each in (row, self._rows.get(sender)))
        return bool(row.account.platform) and is_after(last, mine, UTC)

    def _teams(self) -> list[list[Student]]:
        coursework, moodles = self._coursework, defaultdict(list)
        for member, group in self._group_of.items():
            if group and self._sightings_with_files(f"group {group}"):
                moodles[group].append(member)
        declared = [
            [self._people.member_of[a.key] for a in group if a.key in self._people.member_of]
            for group in [Groups(), *coursework.all(Groups)][-1].groups
        ]
        teams = {student: [student] for student in coursework.students.values()}
        for members in (*moodles.values(), *declared):
            students = filter(None, map(coursework.student, members))
            team = sorted({other for each in students for other in teams[each]}, key=lambda s: s.id)
            teams |= dict.fromkeys(team, team)
        return [team for student, team in teams.items() if student is team[0]]

    def _sightings_with_files(self, sender: str) -> list[Sighting]:
        return [seen for seen in self._sightings.get(sender, []) if seen.handin]

    def _without_files(
        self, team: list[Student], senders: dict[Student, list[str]], withdrawn: list[Withdrawal]
    ) -> list[Attempt]:
        """By the roster, someone may have handed in what no download has."""
        for student in team:
            for sender in senders[student]:
                if (row := self._rows.get(sender)) and row.time:
                    handin = Handin(student.id, refusal=NO_FILES, withdrawn=bool(withdrawn))
                    handin = timed(handin, row, self._coursework.deadline.zone)
                    return [Attempt(handin, sender, student.account.key, "", handin.work)]
        return []

    def _warnings(self, student: Student, senders: list[str]) -> list[str]:
        zone, warnings = self._coursework.deadline.zone, []
        rows = [self._rows[sender] for sender in senders if sender in self._rows]
        handins = [seen.handin for seen in student.sightings if seen.handin]
        if self._rows and not rows and any(handin.source != BY_HAND for handin in handins):
            warnings.append(NOT_LISTED)
        if student.standing and any(row.is_draft for row in rows):
            warnings.append(DRAFT)
        if student.standing and any(row.is_reopened for row in rows):
            warnings.append("A new attempt is open on the platform. The one before counts.")
        known = [
            timed(seen.handin, seen.row, zone)
            for seen in student.sightings
            if seen.handin and seen.handin.work
        ]
        known = [
            each for each in (*known, *(a.handin for a in student.attempts)) if each.has_firm_time
        ]
        if known and any(
            all(is_after(timed(Handin(""), row, zone), each, zone) for each in known)
            for row in rows
        ):
            warnings.append("The roster has a newer hand-in than this folder. Download it.")
        return warnings + [
            f"This may be the same person as {other}. If so, say it with `celltower merge`."
            for other in sorted(student.member.lookalikes)
        ]
