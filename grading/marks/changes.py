"""What has changed in the marks, and why: for changes.csv, and for the end of each command."""

from collections.abc import Iterable, Iterator, Mapping

from grading.files import short_digest
from grading.handins.handin import BY_HAND
from grading.ledger.entries import Change, Comment, Entry, Score
from grading.ledger.state import SchoolClass

from . import lines
from .cells import CODE_CELL, shown
from .mark import Mark

TOTAL = "total"
MIGRATED = "-old"  # in the id of an entry from an earlier format, whose log has a row for it

Grounds = dict[str, str]  # a mark, and in brief all that it rests on
Totals = dict[str, dict[str, Grounds]]  # by assignment and student


def grounds_of(mark: Mark) -> Grounds:
    own = [(key, shown(c.own), c.text) for key, c in mark.cells.items() if c.scores or c.comments]
    return {
        "mark": f"{mark.score:g} of {mark.max_score:g}, {mark.status}",
        "hand-in": mark.work,
        "points": f"{mark.max_score:g}",
        "late": f"{100 * mark.lateness.share:g}",
        "tests": f"{mark.result.score:g}" if mark.result else "",
        "own": short_digest(own, mark.doubts),
        "group": short_digest(mark.partners),
    }


def logged_totals(school: SchoolClass) -> Totals:
    totals: Totals = {}
    for coursework in school.assignments.values():
        for change in (each for each in coursework.all(Change) if each.grounds):
            member = school.people.member_of.get(change.who)
            if member and (student := coursework.student(member)):
                totals.setdefault(coursework.name, {})[student.id] = change.grounds
    return totals


def new_totals(school: SchoolClass, marks: Iterable[Mark]) -> Iterator[Change]:
    """An entry for each total that is not the one last logged."""
    logged = logged_totals(school)
    for mark in (mark for mark in marks if mark.status != "unfinished"):
        old, new = logged.get(mark.assignment, {}).get(mark.student, {}), grounds_of(mark)
        if old != new:
            who, before = mark.cells[CODE_CELL].subject.who, old.get("mark", "")
            why = _why(mark, old, new) if before != new["mark"] else ""
            yield Change(who, TOTAL, before, new["mark"], why, new, assignment=mark.assignment)


def changed_marks(told: Totals, marks: Iterable[Mark]) -> tuple[list[str], Totals]:
    """A line for each final mark that is not as the teacher was told, and what they know then."""
    changes, now = [], Totals()
    for mark in marks:
        old, new = told.get(mark.assignment, {}).get(mark.student, {}), grounds_of(mark)
        before = old.get("held") or old.get("mark", "none")
        after, why = new["mark"], _why(mark, old, new)
        if mark.status == "unfinished":  # what counts later is what changed since it was final
            new, why = old | {"held": after}, "It is held back until `grade` has finished."
        elif "held" in old:
            before = old["mark"] if old.get("mark", after) != after else before
            why = "It is no longer held back." if old.get("mark") == after else why
        now.setdefault(mark.assignment, {})[mark.student] = new
        if before != after and (_is_final(before) or _is_final(after)):
            changes.append(f"{mark.assignment} {mark.student}: {before} -> {after}. {why}")
    changes += [
        f"{name} {student}: {old['mark']} -> none. They are no longer in the class under this id."
        for name, students in told.items()
        for student, old in students.items()
        if student not in now.get(name, {}) and _is_final(old.get("mark", ""))
    ]
    return [change.replace(", graded", "") for change in changes], now


def _is_final(mark: str) -> bool:
    return mark.endswith("graded")


def _why(mark: Mark, old: Grounds, new: Grounds) -> str:
    changed = {key for key in new if old.get(key, new[key]) != new[key]}
    reasons = ["The group changed."] if "group" in changed else []
    if "hand-in" in changed or "mark" not in old:
        reasons.append(_origin(mark))
    if "points" in changed:
        reasons.append("The points of the assignment changed.")
    elif "tests" in changed and "hand-in" not in changed:
        reasons.append("The same work was graded anew, after a change to the tests or the seed.")
    if old.get("late", "0") != new["late"]:
        reasons.append(f"The late penalty went from {old.get('late', 0)} % to {new['late']} %.")
    is_marked = any(cell.is_by_teacher for cell in mark.cells.values())
    if "own" in changed or (is_marked and old and "own" not in old and not reasons):
        reasons.append("A mark of yours needs another look." if mark.doubts else "You marked it.")
    return " ".join(reasons) or _origin(mark)


def _origin(mark: Mark) -> str:
    handin = mark.handin
    if handin.missing:
        return "You entered it." if mark.status == "graded" else "No hand-in counts."
    if handin.refusal:
        return "The hand-in that counts could not be read."
    if handin.source == BY_HAND:
        return "The files that you gave with --student count."
    return f"The hand-in from {handin.source or 'an earlier download'} counts."


def log(school: SchoolClass) -> Iterator[tuple[Entry, str, list[str]]]:
    """Each change to a mark: its entry, the student's id, and what, from, to and why."""
    by_id = {entry.id: entry for entry in school.entries}
    ids = {
        (coursework.name, key): student.id
        for coursework in school.assignments.values()
        for student in coursework.students.values()
        for key in student.keys
    }
    for entry in school.entries:
        if isinstance(entry, Change) and (entry.before != entry.after or entry.why):
            row = [entry.what, entry.before, entry.after, entry.why]
        elif isinstance(entry, Score | Comment) and MIGRATED not in entry.id:
            row = _verdict_row(entry, by_id)
        else:
            continue
        if student := ids.get((entry.assignment, entry.who)):
            yield entry, student, row


def _verdict_row(verdict: Score | Comment, by_id: Mapping[str, Entry]) -> list[str]:
    def value(entry: Entry | None) -> str:
        if isinstance(entry, Comment):
            return entry.text and lines.as_text(entry.line, entry.text)
        return shown(entry) if isinstance(entry, Score) else ""

    before = " / ".join(dict.fromkeys(value(by_id.get(old)) for old in verdict.replaces))
    what = verdict.cell if isinstance(verdict, Score) else f"comment on {verdict.cell}"
    why = "You confirmed it." if before == value(verdict) else "You entered it."
    return [what, before, value(verdict), why]
