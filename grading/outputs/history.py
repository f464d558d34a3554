"""One person's history: each hand-in, result, deduction and mark, in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from grading.marks.changes import LogRow
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.record.attempts import Attempt
from grading.record.coursework import Student
from grading.record.entries import CODE, UNDATED, Entry, Withdrawal
from grading.record.format import item_name
from grading.record.people.people import Person
from grading.support.stamps import stamp

from .rendering import templates


class Event(NamedTuple):
    id: str  # of its entry
    what: str
    lines: list[str]
    counts: bool = False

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
    changes: list[LogRow]

    @property
    def stamp(self) -> str:
        attempts = [
            (a.delivery and a.delivery.id, a.work, a.is_withdrawn, a.handin.time)
            for a in self.student.attempts
        ]
        changes = [(row.entry.id, row[1:]) for row in self.changes]
        return stamp(self.mark.stamp, attempts, changes, self.scoring.coursework.title)

    def events(self) -> list[Event]:
        events = [*map(self._handin, self.student.attempts), *self._withdrawals(), *self._marks()]
        return sorted(events, key=lambda event: event.id)

    def _handin(self, attempt: Attempt) -> Event:
        handin, assessed = attempt.handin, self.scoring.assess(self.student, attempt)
        source = "you, with --student" if handin.is_by_hand else handin.source
        lines = [
            f"{', '.join(handin.digests) or 'No files'}, from {source or 'an earlier download'}."
        ]
        if attempt.student != self.student.id:
            lines.append(f"It was handed in by {attempt.student}.")
        time = handin.moment_in(self.scoring.coursework.deadline.zone)
        lines += [assessed.lateness.note or (f"Handed in {time:%Y-%m-%d %H:%M}." if time else "")]
        if result := assessed.result:
            lines.append(
                f"Today's tests give it {result.score:g}, of which the code {result.code.score:g}."
            )
        if assessed.penalty:
            lines.append(f"That is {assessed.penalty:g} off {assessed.earned:g}, with your marks.")
        counts = attempt is self.mark.counted.attempt
        what = "Withdrawn hand-in" if attempt.is_withdrawn else "Hand-in"
        entry = (
            attempt.delivery.id if attempt.delivery and not attempt.delivery.is_inherited else ""
        )
        lines = list(filter(None, [*lines, handin.refusal]))
        return Event(entry, "Hand-in that counts" if counts else what, lines, counts)

    def _withdrawals(self) -> Iterator[Event]:
        withdrawals = self.scoring.coursework.all(Withdrawal)
        own = {each.work: each.id for each in withdrawals if each.who in self.student.team_keys}
        return (Event(entry, "Withdrawal", ["You withdrew a hand-in."]) for entry in own.values())

    def _marks(self) -> Iterator[Event]:
        for entry, _, what, before, after, why in self.changes:
            change = f"{before} → {after or 'none'}" if before and before != after else after
            what = what.replace(item_name(CODE), "the code")
            yield Event(entry.id, what[:1].upper() + what[1:], [change, why])


def page(person: Person, chapters: Sequence[Chapter]) -> str:
    title = f"History: {person.identity.name or person.id}"
    return templates.get_template("history.html").render(
        title=title, person=person, chapters=chapters
    )
