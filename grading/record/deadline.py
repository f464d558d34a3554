"""When work is due, and what being late costs."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from grading.handins.handin import Handin, Time
from grading.handins.moments import read_moment
from grading.harness.errors import UserError
from grading.harness.language import translatable

_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Lateness:
    share: float = 0  # of the marks earned, to deduct
    seconds_late: float = 0
    due: datetime | None = None  # with this student's extension
    note: str = ""  # for the teacher
    needs_review: bool = False
    sentences: tuple[str, ...] = ()  # the same for the student, each to be `spoken`


class Deadline:
    """Takes the options for late work as they were typed."""

    def __init__(
        self,
        deadline: str | None = None,
        timezone: str | None = None,
        late_penalty: str | None = None,
        grace: str | None = None,
    ) -> None:
        if not deadline and (late_penalty or grace):
            raise UserError(
                "--late-penalty, --grace and --extensions need a --deadline. Please add one."
            )
        self.grace_seconds = _grace(grace) if grace else 0
        self.zone = _zone(timezone) if timezone else None
        self.due = _due(deadline, self.zone) if deadline else None
        self.share_per_day = _penalty(late_penalty) if late_penalty else 0

    def lateness(self, handin: Handin, until: datetime | None = None) -> Lateness:
        """`until` is the student's extension."""
        if not self.due:
            note = translatable("The platform marks this as late.")
            return _noted(note) if handin.marked_late else Lateness()
        due = max(self.due, until or self.due)
        if not (handin.files or handin.digests or handin.refusal):
            return Lateness(due=due)
        if handin.time:
            return self._with_time(handin.time, bool(handin.commit), due)
        return self._without_time(handin, due)

    def _with_time(self, stated: Time, is_commit: bool, due: datetime) -> Lateness:
        time = stated.moment_in(self.zone)
        seconds = time.timestamp() - due.timestamp()
        days = self._days(seconds)
        note = f"Handed in {self._shown(time)}"
        told: list[str] = [translatable("Handed in {time}.", time=self._shown(time))]
        if stated.is_claim and is_commit:
            note += " (the commit's date, which is only the student's own claim)"
            told.append(translatable("That is the commit's date."))
        elif stated.is_claim:
            note += " (the file's date, which is only the student's own claim)"
            told.append(translatable("That is the file's date."))
        hour_matters = stated.is_day and self._days(seconds + _DAY - 1) > days
        if hour_matters:
            note += " (only the day is known, so its start counts)"
            told.append(translatable("Only the day is known, so its start counts."))
        how_late, verdict = _verdict(seconds, days)
        note += f", {how_late}"
        if due != self.due:
            note += f" with the extension to {self._shown(due)}"
            told.append(translatable("You have an extension to {time}.", time=self._shown(due)))
        # Copying a file can change its date, so the teacher should confirm such a penalty.
        by_file_date = bool(days) and stated.is_claim and not is_commit
        free = Lateness(0, max(0, seconds), due, note, by_file_date or hour_matters)
        return self._charged(free, days, *told, verdict)

    def _charged(self, free: Lateness, days: int, *told: str) -> Lateness:
        """With the penalty, which ends both the teacher's note and what the student is `told`."""
        share = min(1, round(days * self.share_per_day, 6))
        end, percent = ".", f"{100 * share:g}"
        if share:
            end = f": {percent} % of the marks are deducted."
            cost = translatable(
                "For that, {percent} % of the points are deducted.", percent=percent
            )
            told = (*told, cost)
        return replace(free, share=share, note=free.note + end, sentences=told)

    def _shown(self, time: datetime) -> str:
        return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M}"

    def _days(self, seconds_late: float) -> int:
        return math.ceil(seconds_late / _DAY) if seconds_late > self.grace_seconds else 0

    def _without_time(self, handin: Handin, due: datetime) -> Lateness:
        if handin.marked_late is False:
            return _noted(translatable("The platform marks this as on time."), due)
        if not handin.marked_late:
            note: str = translatable("The time of handing in is not known, so nothing is deducted.")
        elif due != self.due:
            note = translatable(
                "The platform marks this as late without saying how late; "
                "there is an extension, so nothing is deducted."
            )
        elif self.grace_seconds:
            note = translatable(
                "The platform marks this as late without saying how late; "
                "there is a grace period, so nothing is deducted."
            )
        else:
            one_day = translatable(
                "The platform marks this as late without saying how late, so one day is counted."
            )
            free = Lateness(due=due, note=one_day.removesuffix("."), needs_review=True)
            return self._charged(free, 1, one_day)
        return _noted(note, due, needs_review=True)


def _verdict(seconds_late: float, days: int) -> tuple[str, str]:
    """For the teacher, and for the student."""
    if days == 1:
        return "1 started day late", translatable("That counts as one day late.")
    if days:
        told = translatable("That counts as {days} days late.", days=days)
        return f"{days} started days late", told
    if seconds_late > 0:
        told = translatable("That is on time, within the grace period.")
        return "on time within the grace period", told
    return "on time", translatable("That is on time.")


def _noted(sentence: str, due: datetime | None = None, needs_review: bool = False) -> Lateness:
    """Nothing is deducted, and the teacher and the student read the same."""
    return Lateness(due=due, note=sentence, needs_review=needs_review, sentences=(sentence,))


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        city = name.lower().rpartition("/")[2].replace("ü", "u").replace(" ", "_")
        close = sorted(zone for zone in available_timezones() if zone.lower().endswith(f"/{city}"))
        example = close[0] if close else "Europe/Zurich"
        raise UserError(f"--timezone {name!r} is unknown. Write it like {example}.") from None


def _due(text: str, zone: tzinfo | None) -> datetime:
    try:
        return read_moment(text, zone)
    except ValueError as error:
        raise UserError(f"--deadline {error}") from None


def _penalty(percent: str) -> float:
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*%?\s*", percent.replace(",", "."))
    if not match or float(match[1]) > 100:
        raise UserError(f"--late-penalty {percent!r} must be a percentage from 0 to 100, like 10.")
    return float(match[1]) / 100


def _grace(text: str) -> float:
    match = re.fullmatch(r"\s*(\d{1,6})\s*(?:m|min|minutes?|(h|hours?))?\s*", text, re.I)
    if not match:
        raise UserError(f"--grace {text!r} must be whole minutes, like 15, or hours, like 2h.")
    return int(match[1]) * (3600 if match[2] else 60)
