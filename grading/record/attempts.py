"""The hand-ins of a student or group, in order. Seeing an old one again changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise

from grading.handins.handin import Handin, Time
from grading.harness.language import translatable

from .entries import Delivery, Key, RosterRow, Withdrawal
from .people.people import Sender

CODE_FILE = "the code"  # format 1 did not note its name
TO_GO_BACK = "`celltower withdraw` goes back to the one before."
_NOTHING_WANTED = translatable("The newest hand-in holds none of the wanted files.")
STALE_TIME = "The files have changed, but the roster's time has not."


@dataclass(eq=False)
class Attempt:
    handin: Handin
    student: str  # the id of whoever handed it in, or a group's folder
    author: Key = ""  # their account
    delivery: Delivery | None = None  # that first brought it
    work: str = ""  # as it was delivered
    is_withdrawn: bool = False
    has_guessed_time: bool = False


@dataclass(frozen=True)
class Sighting:
    """A delivery has this sender's hand-in; or, without an `attempt`, a roster has their time."""

    id: str  # of the entry
    sender: Sender
    attempt: Attempt | None
    row: RosterRow | None = None
    is_old_row: bool = False  # from a roster that was given before


def attempts_of(events: Iterable[Sighting | Withdrawal], zone: tzinfo | None) -> list[Attempt]:
    """The oldest first, with the withdrawn ones."""
    senders: dict[Attempt, Sender] = {}
    for event in sorted(events, key=lambda event: event.id):
        attempts = list(senders)
        if isinstance(event, Withdrawal):
            for attempt in (each for each in attempts if each.work == event.work):
                attempt.is_withdrawn = True
        elif event.attempt is None:
            own = [a for a in attempts if senders[a] == event.sender and not a.handin.is_by_hand]
            for newest in _in_order(own, zone)[-1:]:
                _see_again(newest, timed(newest.handin, event.row, zone), zone)
        elif event.attempt.work and (new := _see(attempts, event, event.attempt, zone)):
            senders[new] = event.sender
    ordered = _in_order(list(senders), zone)
    for attempt in (each for each in ordered if not (each.handin.digests or each.handin.refusal)):
        attempt.handin = replace(attempt.handin, refusal=_NOTHING_WANTED)
    for before, attempt in pairwise(each for each in ordered if not each.is_withdrawn):
        attempt.handin = attempt.handin.with_warnings(*_doubts(attempt, before, zone))
    return ordered


def timed(handin: Handin, row: RosterRow | None, zone: tzinfo | None) -> Handin:
    return replace(handin, time=row.time_in(zone)) if row and row.time else handin


def is_after(one: Time | None, other: Time | None, zone: tzinfo | None) -> bool:
    """False if either is unknown."""
    if not (one and other):
        return False
    return one.moment_in(zone).timestamp() > other.moment_in(zone).timestamp()


def _see(
    attempts: list[Attempt], seen: Sighting, sent: Attempt, zone: tzinfo | None
) -> Attempt | None:
    """Return the attempt, if it is a new one."""
    twin = next((each for each in reversed(attempts) if each.work == sent.work), None)
    handin = sent.handin if twin and seen.is_old_row else timed(sent.handin, seen.row, zone)
    if twin and not _is_back(handin, twin, attempts, zone):
        _see_again(twin, handin, zone)
        return None
    new = replace(sent, handin=handin)
    is_stale = any(_has_same_time(new, each) for each in attempts)
    new.has_guessed_time = is_stale or bool(seen.is_old_row and handin.firm_time)
    return new


def _is_back(new: Handin, twin: Attempt, attempts: list[Attempt], zone: tzinfo | None) -> bool:
    """Whether files that count no more were handed in anew, and not just seen again."""
    standing = [each for each in _in_order(attempts, zone) if not each.is_withdrawn]
    if twin in standing[-1:]:
        return False
    current, old = standing[-1].handin if standing else Handin(), twin.handin
    if new.digests and not current.digests and not twin.is_withdrawn:
        return True
    if new.is_by_hand:
        return twin.is_withdrawn or bool(new.firm_time and not _is_same(new.time, old.time))
    is_newest = is_after(new.time, current.time, zone) or not current.digests
    return bool(new.firm_time or new.commit) and is_after(new.time, old.time, zone) and is_newest


def _see_again(attempt: Attempt, new: Handin, zone: tzinfo | None) -> None:
    """The same files were there at the earliest firm time. The teacher can correct their own."""
    known = attempt.handin
    is_open = not known.firm_time or attempt.has_guessed_time
    is_corrected = new.is_by_hand and known.is_by_hand
    is_better = is_open or is_corrected or is_after(known.time, new.time, zone)
    if new.firm_time and is_better and not _is_same(new.time, known.time):
        attempt.handin, attempt.has_guessed_time = new, False
    elif known.digests != new.digests:  # format 1 kept neither the files nor the code's name
        attempt.handin = replace(known, files=new.files, digests=new.digests, source=new.source)


def _in_order(attempts: Sequence[Attempt], zone: tzinfo | None) -> list[Attempt]:
    """By time where that is known, else as they came. The teacher's own word replaces any."""
    ordered: list[Attempt] = []
    for new in attempts:
        replaces_own = new.handin.is_by_hand or new.has_guessed_time
        later = (
            index
            for index, other in enumerate(ordered)
            if is_after(other.handin.time, new.handin.time, zone)
            and not (replaces_own and new.student == other.student)
        )
        ordered.insert(next(later, len(ordered)), new)
    return ordered


def _is_same(one: Time | None, other: Time | None) -> bool:
    return bool(one and other and one.moment == other.moment)


def _has_same_time(one: Attempt, other: Attempt) -> bool:
    """By the roster."""
    is_own = one.student == other.student and not one.handin.is_by_hand
    return is_own and _is_same(one.handin.firm_time, other.handin.time)


def _doubts(attempt: Attempt, earlier: Attempt, zone: tzinfo | None) -> list[str]:
    new, before = attempt.handin, earlier.handin
    if not before.digests:
        return []
    if not new.digests:
        return [TO_GO_BACK]
    doubts = []
    if earlier.student != attempt.student:
        if not (new.firm_time and before.firm_time):  # else the newest is known
            doubts.append(f"Two members of the group handed in different files. {TO_GO_BACK}")
    elif _has_same_time(attempt, earlier):
        doubts.append(STALE_TIME)
    elif before.is_by_hand and not new.is_by_hand and not is_after(new.time, before.time, zone):
        doubts.append(f"This replaces files that you added with --student. {TO_GO_BACK}")
    if lacking := sorted(before.digests.keys() - new.digests.keys() - {CODE_FILE}):
        doubts.append(f"The hand-in before this one also had {', '.join(lacking)}.")
    return doubts
