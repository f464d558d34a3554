"""One person's history: each hand-in, result, deduction and mark, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from grading.files import short_digest
from grading.handins.handin import BY_HAND
from grading.ledger.attempts import Attempt
from grading.ledger.coursework import Student
from grading.ledger.entries import UNDATED, Entry, Withdrawal
from grading.ledger.people import Member
from grading.marks.changes import MIGRATED, TOTAL
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring

from .rendering import templates

FOLDER = "history"


class Event(NamedTuple):
    id: str  # of its entry
    what: str
    lines: list[str]

    @property
    def time(self) -> datetime | None:
        time = Entry(id=self.id).time if self.id else UNDATED
        return None if time == UNDATED else time.astimezone()


@dataclass
class Chapter:
    """One assignment's part."""

    scoring: Scoring
    student: Student
    mark: Mark
    changes: list[tuple[Entry, list[str]]]

    @property
    def stamp(self) -> str:
        attempts = [
            (a.id, a.work, a.handin.withdrawn, a.handin.time) for a in self.student.attempts
        ]
        changes = [(entry.id, row) for entry, row in self.changes]
        return short_digest(self.mark.stamp, attempts, changes, self.scoring.coursework.title)

    def events(self) -> list[Event]:
        events = [*map(self._handin, self.student.attempts), *self._withdrawals(), *self._marks()]
        return sorted(events, key=lambda event: event.id)

    def _handin(self, attempt: Attempt) -> Event:
        handin, outcome = attempt.handin, self.scoring.outcome(self.student, attempt)
        source = "you, with --student" if handin.source == BY_HAND else handin.source
        lines = [
            f"{', '.join(handin.digests) or 'No files'}, from {source or 'an earlier download'}."
        ]
        if handin.student != self.student.id:
            lines.append(f"It was handed in by {handin.student}.")
        time = handin.time_in(self.scoring.coursework.deadline.zone)
        lines += [outcome.lateness.note or (f"Handed in {time:%Y-%m-%d %H:%M}." if time else "")]
        if result := outcome.result:
            lines.append(
                f"Today's tests give it {result.score:g}, of which the code {result.code.score:g}."
            )
        if outcome.penalty:
            lines.append(f"That is {outcome.penalty:g} off {outcome.earned:g}, with your marks.")
        counts = self.mark.handin is handin
        what = (
            "Hand-in that counts"
            if counts
            else "Withdrawn hand-in"
            if handin.withdrawn
            else "Hand-in"
        )
        # The time of a migration says nothing about when the hand-in came.
        entry = "" if MIGRATED in attempt.id else attempt.id
        return Event(entry, what, list(filter(None, [*lines, handin.refusal])))

    def _withdrawals(self) -> Iterator[Event]:
        withdrawals = self.scoring.coursework.all(Withdrawal)
        own = {each.work: each.id for each in withdrawals if each.who in self.student.team_keys}
        return (Event(entry, "Withdrawal", ["You withdrew a hand-in."]) for entry in own.values())

    def _marks(self) -> Iterator[Event]:
        for entry, (what, before, after, why) in self.changes:
            change = f"{before} → {after or 'none'}" if before and before != after else after
            what = "Total" if what == TOTAL else what.replace("code/code", "the code")
            yield Event(entry.id, what[:1].upper() + what[1:], [change, why])


def page(member: Member, chapters: Sequence[Chapter]) -> str:
    title = f"History: {member.person.name or member.id}"
    return templates.get_template("history.html").render(
        title=title, member=member, chapters=chapters
    )
