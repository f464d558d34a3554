"""Which of a student's hand-ins counts: the newest. Seeing an old one again changes nothing."""

from dataclasses import replace
from datetime import tzinfo

from grading.handins.handin import BY_HAND, Handin
from grading.handins.roster import NO_FILES
from grading.harness.errors import UserError
from grading.harness.language import translatable

from .record import Round

_STALE_TIME = (
    "The files have changed, but the roster's time has not. Download the worksheet again, "
    "and give it with --roster."
)
_TO_GO_BACK = "`celltower withdraw` goes back to the one before."


def add(round: Round, new: Handin, zone: tzinfo | None) -> str:
    """Put the hand-in in its place. Return what the teacher should know, if anything."""
    known = [handin for handin in round.handins_of(new.student) if handin.digests]
    if not new.digests:
        return _add_without_files(round, new, known, zone)
    round.handins[:] = [h for h in round.handins if h.digests or h.student != new.student]
    current = round.handin(new.student)
    twin = next((handin for handin in reversed(known) if handin.digests == new.digests), None)
    if twin is None:
        return _add_unseen(round, new, current, zone)
    if twin is not current and _is_back(new, twin, current, zone):
        round.handins.append(new)
        return ""
    round.handins[_place(round, twin)] = seen_again = _seen_again(twin, new, zone)
    if twin is current:
        is_later = new.has_firm_time and _is_after(new, seen_again, zone)
        return "The same files were there earlier, so the earlier time counts." if is_later else ""
    if twin.withdrawn:
        return "This hand-in was withdrawn, and stays so. --student brings it back."
    is_by_partner = twin.student != current.student
    return "" if is_by_partner else f"This is an earlier hand-in, so nothing changes. {_TO_GO_BACK}"


def withdraw(round: Round, student: str) -> None:
    """It stays known, so that the same download does not bring it back."""
    current = round.handin(student)
    if current.missing and not current.digests:
        raise UserError(f"{student} has no hand-in for {round.name} that could be withdrawn.")
    round.handins[_place(round, current)] = replace(current, withdrawn=True)


def _add_without_files(round: Round, new: Handin, known: list[Handin], zone: tzinfo | None) -> str:
    """Such a hand-in says how things stand, and gives way to the next word on the student."""
    current = round.handin(new.student)
    if new.missing and not (current.missing and new.warnings):
        return ""
    if new.refusal == NO_FILES and (known or not current.missing):
        is_newer = current.has_firm_time and _is_after(new, current, zone)
        return "The roster has a newer hand-in than this folder. Download it." if is_newer else ""
    earlier = [h for h in round.handins if h.student == new.student and not h.digests]
    if any((h.refusal, h.warnings) == (new.refusal, new.warnings) for h in earlier):
        return ""
    if current.has_work and current.digests:
        if _is_after(current, new, zone):
            return "An older hand-in has nothing to grade. The newer one counts."
        refusal = new.refusal or translatable("The newest hand-in holds none of the wanted files.")
        new = replace(new, refusal=refusal, warnings=(*new.warnings, _TO_GO_BACK))
    round.handins[:] = [h for h in round.handins if h not in earlier] + [new]
    return ""


def _add_unseen(round: Round, new: Handin, current: Handin, zone: tzinfo | None) -> str:
    if current.digests and new.source != BY_HAND and _is_after(current, new, zone):
        round.handins.insert(_place(round, current), new)
        return f"This hand-in is older than the one that counts. {_TO_GO_BACK}"
    doubts = []
    if current.digests and current.student != new.student:
        doubts.append(f"Two members of the group handed in different files. {_TO_GO_BACK}")
    elif current.digests and not _is_after(new, current, zone):
        if new.has_firm_time and new.time == current.time and new.source != BY_HAND:
            doubts.append(_STALE_TIME)
        elif current.source == BY_HAND != new.source:
            doubts.append(f"This replaces files that you added with --student. {_TO_GO_BACK}")
    if lacking := sorted(current.digests.keys() - new.digests.keys()):
        doubts.append(f"The hand-in before this one also had {', '.join(lacking)}.")
    round.handins.append(replace(new, warnings=(*new.warnings, *doubts)))
    return ""


def _is_back(new: Handin, twin: Handin, current: Handin, zone: tzinfo | None) -> bool:
    """Whether files that count no more were handed in anew, and not just seen again."""
    if not current.digests and not twin.withdrawn:
        return True
    if new.source == BY_HAND:
        return twin.withdrawn or (new.has_firm_time and new.time != twin.time)
    is_dated = new.has_firm_time or bool(new.commit)
    is_newest = _is_after(new, current, zone) or not current.digests
    return is_dated and _is_after(new, twin, zone) and is_newest


def _seen_again(known: Handin, new: Handin, zone: tzinfo | None) -> Handin:
    """The same files were there at the earliest time that is firm, or when the teacher says."""
    is_open = not known.has_firm_time or _STALE_TIME in known.warnings
    is_better = is_open or new.source == BY_HAND or _is_after(known, new, zone)
    if new.has_firm_time and is_better and new.time != known.time:
        warnings = tuple(warning for warning in new.warnings if warning != _STALE_TIME)
        return replace(new, student=known.student, withdrawn=known.withdrawn, warnings=warnings)
    if not known.files:  # format 1 kept none
        return replace(
            known, files=new.files, missing=False, source=new.source, warnings=new.warnings
        )
    return known if known.is_kept else replace(known, files=new.files)


def _is_after(one: Handin, other: Handin, zone: tzinfo | None) -> bool:
    """False if either time is unknown."""
    mine, theirs = one.time_in(zone), other.time_in(zone)
    return bool(mine and theirs and mine.timestamp() > theirs.timestamp())


def _place(round: Round, handin: Handin) -> int:
    return next(index for index, other in enumerate(round.handins) if other is handin)
