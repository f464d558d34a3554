"""One person's history: how each mark adds up, and what changed it, in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from grading.marks.changes import LogRow
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.record.attempts import Attempt
from grading.record.coursework import Student
from grading.record.entries import (
    CODE,
    TOTAL,
    UNDATED,
    Comment,
    Entry,
    Item,
    Score,
    Settlement,
    Withdrawal,
)
from grading.record.people.people import Person
from grading.support.stamps import stamp

from .notebooks import Exercises, read_exercises, whole_title
from .rendering import templates

_CORRECTION = timedelta(minutes=1)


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

    def title(self, item: Item) -> str:
        if item == CODE:
            return "The work" if self.mark.is_entered else "The code"
        return whole_title(_exercises(self.scoring), item)

    def events(self) -> list[Event]:
        changes = map(self._change, _without_corrections(self.changes))
        events = [*map(self._handin, self.student.attempts), *self._withdrawals(), *changes]
        return sorted(events, key=lambda event: event.id)

    def _handin(self, attempt: Attempt) -> Event:
        handin, assessed = attempt.handin, self.scoring.assess(self.student, attempt)
        source = "the teacher" if handin.is_by_hand else handin.source
        lines = [
            f"{', '.join(handin.digests) or 'No files'}, from {source or 'an earlier download'}."
        ]
        if attempt.student != self.student.id:
            lines.append(f"It was handed in by {attempt.student}.")
        time = handin.moment_in(self.scoring.coursework.deadline.zone)
        lines += [assessed.lateness.note or (f"Handed in {time:%Y-%m-%d %H:%M}." if time else "")]
        if result := assessed.result:
            lines.append(f"Points from today's tests: {result.score:g}.")
        if assessed.penalty:
            lines.append(
                f"Being late costs {assessed.penalty:g} of the {assessed.earned:g} earned."
            )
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
        return (
            Event(entry, "Withdrawal", ["The teacher withdrew a hand-in."])
            for entry in own.values()
        )

    def _change(self, row: LogRow) -> Event:
        entry, _, what, before, after, why = row
        if isinstance(entry, Score):
            what, why = self.title(entry.item), ""
            said = f"gave {after} of {entry.maximum:g}" if after else "took back their mark"
            if before == after:
                said = f"looked again, and kept {after or 'the points from the tests'}"
            text = f"The teacher {said}." + (
                f" It was {before}." if before not in ("", after) else ""
            )
        elif isinstance(entry, Comment):
            what, why = self.title(entry.item), ""
            place = f" on line {entry.line.number} of {entry.line.file}" if entry.line else ""
            said = "kept the comment" if before == after else "commented"
            text = f"The teacher {said}{place}: “{entry.text}”"
            text = text if after else f"The teacher deleted a comment{place}."
        elif isinstance(entry, Settlement):
            text, why = "The teacher looked into it, and decided:", why.replace("Your", "The")
        elif what == TOTAL:
            what, text = "The mark", f"It became {_in_words(after)}."
            text += f" It was {_in_words(before)}." if before else ""
        else:
            text = f"{before or 'None'} became {after or 'none'}."
        # The log speaks to the teacher, and this page is read to the student.
        why = re.sub(
            r"\b([Yy])ou (?=marked|entered|gave)",
            lambda m: "The teacher " if m[1] == "Y" else "the teacher ",
            why,
        )
        why = why.replace("of yours", "by the teacher").replace(" with --student", "")
        return Event(entry.id, what[:1].upper() + what[1:], [text, why])


@lru_cache(maxsize=16)  # reading is slow, and each change to the folder makes a new Scoring
def _exercises(scoring: Scoring) -> Exercises:
    return read_exercises(scoring.results.out, scoring.coursework.name, as_spoken=True)


def _in_words(total: str) -> str:
    points, _, status = total.partition(", ")
    if status == "excused":
        return status
    return points if status in ("graded", "") else f"{points} (not final)"


def _without_corrections(rows: Sequence[LogRow]) -> list[LogRow]:
    """Typing leaves a row for each pause. Those that follow closely become one."""
    runs: dict[object, list[LogRow]] = {}
    for row in rows:
        entry = row.entry
        line = entry.line if isinstance(entry, Comment) else None
        run = runs.setdefault((row.what, line, row.why), [])
        is_next = run and row.before == run[-1].after and entry.time != UNDATED
        if is_next and entry.time - run[-1].entry.time < _CORRECTION:
            row = row._replace(before=run.pop().before)
            if row.before == row.after:
                continue
        run.append(row)
    return [row for run in runs.values() for row in run]


def page(person: Person, chapters: Sequence[Chapter]) -> str:
    title = f"History: {person.identity.name or person.id}"
    return templates.get_template("history.html").render(
        title=title, person=person, chapters=chapters
    )
