"""What has changed in the marks, and why: for changes.csv, and for the end of each command."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from grading.record.entries import TOTAL, Change, Comment, Entry, Grounds, Score, Settlement, Total
from grading.record.format import item_name
from grading.record.line_comments import as_text
from grading.record.school_class import SchoolClass
from grading.record.verdicts import shown
from grading.support.files import short_digest

from .doubt import KINDS
from .mark import Mark

Totals = dict[str, dict[str, Grounds]]  # by assignment and student


class LogRow(NamedTuple):
    entry: Entry
    student: str
    what: str
    before: str
    after: str
    why: str


def logged_totals(school: SchoolClass) -> Totals:
    totals: Totals = {}
    for coursework in school.assignments.values():
        for change in coursework.all(Change):
            student = coursework.student(school.people.person_of.get(change.who))
            if change.grounds and student:
                totals.setdefault(coursework.name, {})[student.id] = change.grounds
    return totals


def new_totals(school: SchoolClass, marks: Iterable[Mark]) -> Iterator[Change]:
    """An entry for each total that is not the one last logged."""
    logged = logged_totals(school)
    for mark in (mark for mark in marks if mark.status != "unfinished"):
        old, new = logged.get(mark.assignment, {}).get(mark.student, Grounds()), _grounds(mark)
        if old != new:
            why = _why(mark, old, new) if old.total != new.total else ""
            row = TOTAL, str(old.total or ""), str(new.total), why
            yield Change(mark.code.subject.who, *row, new, assignment=mark.assignment)


def changed_marks(told: Totals, marks: Iterable[Mark]) -> tuple[list[str], Totals]:
    """A line for each final mark that is not as the teacher was told, and what they know then."""
    changes, now = [], Totals()
    for mark in marks:
        old, new = told.get(mark.assignment, {}).get(mark.student, Grounds()), _grounds(mark)
        before, after, why = old.held or old.total, new.total, _why(mark, old, new)
        if mark.status == "unfinished":  # what counts later is what changed since it was final
            new, why = replace(old, held=after), "It is held back until `grade` has finished."
        elif old.held and old.total == after:
            why = "It is no longer held back."
        elif old.held:
            before = old.total or before
        now.setdefault(mark.assignment, {})[mark.student] = new
        if before != after and any(each.is_final for each in (before, after) if each):
            changes.append(_line(mark.assignment, mark.student, before, after, why))
    changes += [
        _line(name, student, old.total, None, "They are no longer in the class under this id.")
        for name, students in told.items()
        for student, old in students.items()
        if student not in now.get(name, {}) and old.total and old.total.is_final
    ]
    return changes, now


def log(school: SchoolClass) -> Iterator[LogRow]:
    """Each change to a mark."""
    by_id = {entry.id: entry for entry in school.entries}
    ids = {
        (coursework.name, key): student.id
        for coursework in school.assignments.values()
        for student in coursework.students.values()
        for key in student.keys
    }
    for entry in school.entries:
        if isinstance(entry, Change) and (entry.before != entry.after or entry.why):
            row = entry.what, entry.before, entry.after, entry.why
        elif isinstance(entry, Score | Comment) and not entry.is_inherited:
            row = _verdict_row(entry, by_id)
        elif isinstance(entry, Settlement):
            row = "doubt", entry.about, "settled", KINDS[entry.about].as_it_is
        else:
            continue
        if student := ids.get((entry.assignment, entry.who)):
            yield LogRow(entry, student, *row)


def _grounds(mark: Mark) -> Grounds:
    """The ledger holds these digests, so what goes into them must keep its form."""
    marked = (each for each in mark.items.values() if each.scores or each.comments)
    verdicts = [(item_name(each.item), shown(each.own), each.text) for each in marked]
    doubts = [f"{item_name(item)}: {why}" for item, why in mark.item_doubts.items()]
    return Grounds(
        total=Total(f"{mark.score:g} of {mark.max_score:g}", mark.status),
        work=mark.counted.attempt.work,
        maximum=f"{mark.max_score:g}",
        late_percent=f"{100 * mark.lateness.share:g}",
        automatic=f"{mark.result.score:g}" if mark.result else "",
        verdicts=short_digest(verdicts, doubts),
        partners=short_digest(mark.partners),
    )


def _line(
    assignment: str, student: str, before: Total | None, after: Total | None, why: str
) -> str:
    old, new = (t.points if t and t.is_final else t or "none" for t in (before, after))
    return f"{assignment} {student}: {old} -> {new}. {why}"


def _why(mark: Mark, old: Grounds, new: Grounds) -> str:
    def changed(before: str | None, now: str | None) -> bool:
        return before not in (None, now)

    reasons = ["The group changed."] if changed(old.partners, new.partners) else []
    if changed(old.work, new.work) or not old.total:
        reasons.append(_origin(mark))
    if changed(old.maximum, new.maximum):
        reasons.append("The points of the assignment changed.")
    elif old.total and old.total.status == "error":
        reasons.append("The grader had failed on it.")
    elif changed(old.automatic, new.automatic) and not changed(old.work, new.work):
        reasons.append("The same work was graded anew, after a change to the tests or the seed.")
    if (late := old.late_percent or "0") != new.late_percent:
        reasons.append(f"The late penalty went from {late} % to {new.late_percent} %.")
    is_marked = any(item.is_by_teacher for item in mark.items.values())
    may_be_new = is_marked and old.total and old.verdicts is None and not reasons
    if changed(old.verdicts, new.verdicts) or may_be_new:
        reasons.append("It needs another look." if mark.doubts else "You marked it.")
    statuses = [each.total.status for each in (old, new) if each.total]
    if "excused" in statuses:
        reasons = ["They are excused." if mark.status == "excused" else "They are not excused."]
    elif "review" in statuses and not reasons:
        reasons = ["It is in doubt." if mark.doubts else "The doubt is settled."]
    return " ".join(reasons) or _origin(mark)


def _origin(mark: Mark) -> str:
    handin = mark.handin
    if handin.missing:
        return "You entered it." if mark.status == "graded" else "No hand-in counts."
    if handin.refusal:
        return "The hand-in that counts could not be read."
    if handin.is_by_hand:
        return "The files that you gave with --student count."
    return f"The hand-in from {handin.source or 'an earlier download'} counts."


def _verdict_row(verdict: Score | Comment, by_id: Mapping[str, Entry]) -> tuple[str, str, str, str]:
    def value(entry: Entry | None) -> str:
        if isinstance(entry, Comment):
            return entry.text and as_text(entry.line, entry.text)
        return shown(entry) if isinstance(entry, Score) else ""

    before = " / ".join(dict.fromkeys(value(by_id.get(old)) for old in verdict.replaces))
    item = item_name(verdict.item)
    why = "You confirmed it." if before == value(verdict) else "You entered it."
    return item if isinstance(verdict, Score) else f"comment on {item}", before, value(verdict), why
