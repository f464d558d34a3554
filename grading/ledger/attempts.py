"""The hand-ins of a student or group, in order. Seeing an old one again changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise

from grading.handins.handin import BY_HAND, Handin
from grading.handins.moments import in_zone
from grading.harness.language import translatable

from .entries import Key, RosterRow, Withdrawal

TO_GO_BACK = "`celltower withdraw` goes back to the one before."
_NOTHING_WANTED = translatable("The newest hand-in holds none of the wanted files.")
_STALE_TIME = (
    "The files have changed, but the roster's time has not. Download the worksheet again, "
    "and give it with --roster."
)


@dataclass(frozen=True)
class Sighting:
    """A delivery has this sender's hand-in; or, if `handin` is None, a roster has their time."""

    id: str  # of the entry
    sender: str
    handin: Handin | None
    author: Key = ""
    row: RosterRow | None = None
    is_old_row: bool = False  # from a roster that was given before


@dataclass(eq=False)
class Attempt:
    handin: Handin
    sender: str
    author: Key
    id: str  # of the entry that brought it
    work: str  # as it was delivered
    has_guessed_time: bool = False


def attempts_of(events: Iterable[Sighting | Withdrawal], zone: tzinfo | None) -> list[Attempt]:
    """The oldest first, with the withdrawn ones."""
    attempts: list[Attempt] = []
    for event in sorted(events, key=lambda event: event.id):
        if isinstance(event, Withdrawal):
            for attempt in (each for each in attempts if each.work == event.work):
                attempt.handin = replace(attempt.handin, withdrawn=True)
        elif event.handin is None:
            own = [a for a in attempts if a.sender == event.sender and a.handin.source != BY_HAND]
            for newest in _in_order(own, zone)[-1:]:
                _see_again(newest, timed(newest.handin, event.row, zone), zone)
        elif event.handin.work:
            _see(attempts, event, event.handin, zone)
    ordered = _in_order(attempts, zone)
    for attempt in (each for each in ordered if not (each.handin.digests or each.handin.refusal)):
        attempt.handin = replace(attempt.handin, refusal=_NOTHING_WANTED)
    standing = [attempt for attempt in ordered if not attempt.handin.withdrawn]
    for before, attempt in pairwise(standing):
        attempt.handin = _with_doubts(attempt.handin, before.handin, zone)
    return ordered


def timed(handin: Handin, row: RosterRow | None, zone: tzinfo | None) -> Handin:
    if not row or not row.time:
        return handin
    is_local = not row.time.tzinfo
    return replace(
        handin,
        time=in_zone(row.time, zone) if is_local else row.time,
        time_is_local=is_local,
        time_is_claim=False,
        time_is_day=row.time_is_day,
    )


def is_after(one: Handin, other: Handin, zone: tzinfo | None) -> bool:
    """False if either time is unknown."""
    mine, theirs = one.time_in(zone), other.time_in(zone)
    return bool(mine and theirs and mine.timestamp() > theirs.timestamp())


def _see(attempts: list[Attempt], seen: Sighting, new: Handin, zone: tzinfo | None) -> None:
    twin = next((each for each in reversed(attempts) if each.work == new.work), None)
    if not (twin and seen.is_old_row):
        new = timed(new, seen.row, zone)
    if twin and not _is_back(new, twin, attempts, zone):
        _see_again(twin, new, zone)
        return
    is_stale = any(_has_same_time(new, each.handin) for each in attempts)
    is_guess = is_stale or (seen.is_old_row and new.has_firm_time)
    attempts.append(Attempt(new, seen.sender, seen.author, seen.id, new.work, is_guess))


def _is_back(new: Handin, twin: Attempt, attempts: list[Attempt], zone: tzinfo | None) -> bool:
    """Whether files that count no more were handed in anew, and not just seen again."""
    standing = [each for each in _in_order(attempts, zone) if not each.handin.withdrawn]
    current, old = standing[-1].handin if standing else Handin(""), twin.handin
    if current is old:
        return False
    if new.digests and not current.digests and not old.withdrawn:
        return True
    if new.source == BY_HAND:
        return old.withdrawn or (new.has_firm_time and new.time != old.time)
    is_dated = new.has_firm_time or bool(new.commit)
    is_newest = is_after(new, current, zone) or not current.digests
    return is_dated and is_after(new, old, zone) and is_newest


def _see_again(attempt: Attempt, new: Handin, zone: tzinfo | None) -> None:
    """The same files were there at the earliest firm time. The teacher can correct their own."""
    known = attempt.handin
    is_open = not known.has_firm_time or attempt.has_guessed_time
    is_better = is_open or new.source == known.source == BY_HAND or is_after(known, new, zone)
    if new.has_firm_time and is_better and new.time != known.time:
        attempt.handin = replace(new, student=known.student, withdrawn=known.withdrawn)
        attempt.has_guessed_time = False
    elif known.digests != new.digests:  # format 1 kept neither the files nor the code's name
        attempt.handin = replace(known, files=new.files, digests=new.digests, source=new.source)


def _in_order(attempts: Sequence[Attempt], zone: tzinfo | None) -> list[Attempt]:
    """By time where that is known, else as they came. The teacher's own word replaces any."""
    ordered: list[Attempt] = []
    for attempt in attempts:
        new = attempt.handin
        replaces_own = new.source == BY_HAND or attempt.has_guessed_time
        later = (
            index
            for index, other in enumerate(each.handin for each in ordered)
            if is_after(other, new, zone) and not (replaces_own and new.student == other.student)
        )
        ordered.insert(next(later, len(ordered)), attempt)
    return ordered


def _has_same_time(one: Handin, other: Handin) -> bool:
    is_from_roster = one.has_firm_time and one.source != BY_HAND
    return is_from_roster and (one.student, one.time) == (other.student, other.time)


def _with_doubts(new: Handin, before: Handin, zone: tzinfo | None) -> Handin:
    if not before.digests:
        return new
    if not new.digests:
        return replace(new, warnings=(*new.warnings, TO_GO_BACK))
    doubts = []
    if before.student != new.student:
        doubts.append(f"Two members of the group handed in different files. {TO_GO_BACK}")
    elif _has_same_time(new, before):
        doubts.append(_STALE_TIME)
    elif before.source == BY_HAND != new.source and not is_after(new, before, zone):
        doubts.append(f"This replaces files that you added with --student. {TO_GO_BACK}")
    if lacking := sorted(before.digests.keys() - new.digests.keys()):
        doubts.append(f"The hand-in before this one also had {', '.join(lacking)}.")
    return replace(new, warnings=(*new.warnings, *doubts))
