"""Finds the marks that have changed since they were last logged, and says why."""

from collections.abc import Sequence

from grading.files import digest
from grading.gradebook.marks import Mark
from grading.handins.handin import BY_HAND
from grading.record import log
from grading.record.record import Record, Round


def log_changes(record: Record, round: Round, marks: Sequence[Mark]) -> bool:
    """Return whether anything has changed that the pages show."""
    has_changed = False
    for mark in (mark for mark in marks if mark.status != "unfinished"):
        place = round.students[mark.student]
        own = sorted((cell, *own.content) for cell, own in place.own_marks.items())
        old = place.logged
        new = {
            "mark": f"{mark.score:g} of {mark.max_score:g}, {mark.status}",
            "hand-in": _short(sorted(mark.handin.digests.values()), mark.handin.refusal),
            "points": f"{mark.max_score:g}",
            "late": f"{100 * mark.lateness.share:g}",
            "tests": f"{mark.result.score:g}" if mark.result else "",
            "own": _short(own, mark.doubts),
            "name": _short(mark.name, mark.warnings),
        }
        if old.get("mark") != new["mark"]:
            why = " ".join(_reasons(mark, old, new))
            log.note(
                record, round.name, mark.student, "total", old.get("mark", ""), new["mark"], why
            )
        has_changed |= old != new
        place.logged = new
    return has_changed


def _reasons(mark: Mark, old: dict[str, str], new: dict[str, str]) -> list[str]:
    changed = {key for key in new if old.get(key) != new[key]}
    reasons = []
    if "hand-in" in changed:
        reasons.append(_origin(mark))
    if old and "points" in changed:
        reasons.append("The points of the assignment changed.")
    elif "tests" in changed and "hand-in" not in changed:
        reasons.append("The same work was graded anew, after a change to the tests or the seed.")
    if old.get("late", "0") != new["late"]:
        reasons.append(f"The late penalty went from {old.get('late', 0)} % to {new['late']} %.")
    if old and "own" in changed:
        reasons.append("A mark of yours needs another look." if mark.doubts else "You marked it.")
    return reasons


def _origin(mark: Mark) -> str:
    handin = mark.handin
    if not handin.has_work:
        return handin.refusal or "No hand-in counts."
    if handin.source == BY_HAND:
        return "The files that you gave with --student count."
    return f"The hand-in from {handin.source or 'an earlier download'} counts."


def _short(*values: object) -> str:
    return digest(ascii(values).encode())[:8]
