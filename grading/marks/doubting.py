"""Finds the doubts about a mark. To add one, yield it here, with a kind from doubt.py."""

from collections.abc import Iterator
from functools import cached_property

from grading.handins.starter import SIGNATURE
from grading.harness.text import some_of
from grading.record.attempts import STALE_TIME
from grading.record.coursework import Coursework, Student
from grading.record.entries import (
    CODE,
    Change,
    Claim,
    Delivery,
    Extensions,
    Options,
    Score,
    Settlement,
)
from grading.record.result import Result
from grading.record.teams import DRAFT, NEWER

from .doubt import Doubt
from .mark import Assessment


class Doubting:
    def __init__(self, coursework: Coursework) -> None:
        self._coursework = coursework

    def open_doubts(self, student: Student, counted: Assessment) -> list[Doubt]:
        found = [*_about_items(counted), *self._about_claims(student, counted)]
        if student.is_excused:
            found = [*self._about_excuse(student)]
        elif self._coursework.setup.is_entered:
            pass
        elif counted.attempt.handin.has_work:
            found += [*_about_files(student, counted), *self._about_lateness(student, counted)]
            found += self._about_who(student)
        elif counted.attempt.handin.missing and not counted.items[CODE].is_by_teacher:
            found += self._about_absence(student)
        settled = {each.doubt for each in student.all(Settlement)}
        return [doubt for doubt in found if doubt.key not in settled]

    @cached_property
    def loose_ends(self) -> list[str]:
        """What may be the work of anyone who has none, each with what to do about it."""
        students = self._coursework.students.values()
        alone = [each for each in students if each.standing and not each.partners]
        groups = [student.id for student in alone if _is_a_groups(student)]
        strangers = [s.id for s in alone if s.id not in groups and _is_a_strangers(s)]
        ends = {
            "is nobody's. Give it with --student, or delete it from the download and grade that "
            "again": _unplaced_files(self._coursework),
            "is the work of a group whose members are not known. Name them with --groups": groups,
            "is not on the roster. Use `celltower merge`, or add them to the roster": strangers,
        }
        return [f"{some_of(names)} {what}." for what, names in ends.items() if names]

    def _about_claims(self, student: Student, counted: Assessment) -> Iterator[Doubt]:
        """A later mark of the teacher's answers it."""
        match [each for each in student.entries if isinstance(each, Claim | Score)][-1:]:
            case [Claim(score=None) as claim] if counted.items[CODE].is_by_teacher:
                yield Doubt("edit", "They have a mark, but your newest table has none.", claim.id)
            case [Claim(score=str(score)) as claim] if score != f"{counted.score:g}":
                text = f"In grades.csv, which is made anew from the record, you wrote {score}."
                yield Doubt("edit", f"{text} The record has {counted.score:g}.", claim.id)

    def _about_excuse(self, student: Student) -> Iterator[Doubt]:
        marks = (e.id for e in student.all(Score) if e.score is not None)
        handins = (each.delivery.id for each in student.standing if each.delivery)
        if (newest := max([*marks, *handins], default="")) > student.excused_by:
            yield Doubt("excused", "They are excused, but a hand-in or a mark came later.", newest)

    def _about_who(self, student: Student) -> Iterator[Doubt]:
        for other in sorted(student.person.lookalikes & self._enrolled):
            yield Doubt("person", f"This may be the same person as {other}.", other)

    @cached_property
    def _enrolled(self) -> set[str]:
        return {each.person.id for each in self._coursework.students.values()}

    def _about_absence(self, student: Student) -> Iterator[Doubt]:
        """Where the work may be of someone who seems to have none. Then they get no zero."""
        for other in sorted(student.person.lookalikes):
            text = f"No hand-in was found, but they may be the same person as {other}."
            yield Doubt("person", text, other)
        places = self.loose_ends[:]
        if any(row.is_reopened for row in student.rows):
            places.append("their attempt was reopened, and the download lacks the one before.")
        if unread := [path for each in student.sent for path in each.handin.remarks.left_out]:
            places.append(f"{some_of(sorted(set(unread)))} was not graded.")
        if student.is_off_the_roster and not student.person.lookalikes:
            places.append("they are not on the roster. With a new name, use `celltower merge`.")
        yield from (Doubt("absent", f"No hand-in was found, but {each}", each) for each in places)

    def _about_lateness(self, student: Student, counted: Assessment) -> Iterator[Doubt]:
        coursework, attempt, late = self._coursework, counted.attempt, counted.lateness
        options, evidence = coursework.options, (attempt.work, late.share)
        if not (counted.earned or counted.pending):
            return
        is_marked_late = attempt.handin.marked_late or any(row.is_late for row in student.rows)
        if not coursework.deadline.share_per_day:
            is_unsaid = "late_penalty" not in options and options.get("deadline") != ""
            if coursework.term_has_penalty and is_unsaid and (late.seconds_late or is_marked_late):
                text = "This is late, and only other assignments have a --deadline and a "
                yield Doubt("rule", f"{text}--late-penalty.", evidence)
            return
        if late.due and attempt.delivery and attempt.delivery.is_before(late.due):
            return
        same = (e for e in student.attempts if e.work == attempt.work and e is not attempt)
        known = (e.handin for e in same if e.handin.firm_time and not e.has_guessed_time)
        if any(coursework.lateness(student, each).share == late.share < 1 for each in known):
            pass  # these files have been here before, with a time that gives the same
        elif attempt.has_guessed_time and late.share < 1:
            yield Doubt("time", STALE_TIME, evidence)
        elif late.needs_review or late.share == 1:
            yield Doubt("time", late.note, evidence)
        elif is_marked_late and not late.seconds_late and late.due == coursework.deadline.due:
            yield Doubt("rule", "The platform has this as late, but your --deadline not.", evidence)
        if late.share and student.lost_extension:
            text = "An earlier list of --extensions gave them more time, and the newest does not."
            yield Doubt("rule", text, (*evidence, student.lost_extension))
        for name in coursework.unused_extensions if late.share and not student.extension else ():
            text = f"This is late, and {name!r} in --extensions is nobody of this class."
            yield Doubt("rule", text, name)
        if not options.get("timezone"):
            yield from self._about_zone(student, counted)

    def _about_zone(self, student: Student, counted: Assessment) -> Iterator[Doubt]:
        """Format 3 did not store it, so only a penalty that has moved by itself shows it."""
        given = Options | Delivery | Extensions
        since = max(each.id for each in self._coursework.entries if isinstance(each, given))
        logged = (e.grounds for e in student.all(Change) if e.id > since)
        work, now = counted.attempt.work, f"{100 * counted.lateness.share:g}"
        if any(each and each.work == work and each.late_percent != now for each in logged):
            yield Doubt("rule", "The late penalty depends on the computer's --timezone.", now)


def _about_items(counted: Assessment) -> Iterator[Doubt]:
    unconfirmed = counted.result.doubts if counted.result else {}
    for item, each in counted.items.items():
        if each.doubt:
            can_stand = not each.conflict and (each.own.score or 0) <= (each.maximum or 0)
            yield Doubt("changed" if can_stand else "conflict", each.doubt, item=item)
        elif item in unconfirmed and not each.is_by_teacher:
            yield Doubt("witness", unconfirmed[item], (counted.attempt.work, *item), item)


def _about_files(student: Student, counted: Assessment) -> Iterator[Doubt]:
    """Other files matter only if these leave points open."""
    attempt, code = counted.attempt, counted.items[CODE]
    remarks, work = attempt.handin.remarks, attempt.work
    for kind, warning in (("draft", DRAFT), ("newer", NEWER)):
        if warning in student.warnings:
            yield Doubt(kind, warning, (work, kind == "newer" and str(student.rows)))
    if remarks.has_other_name:
        yield Doubt("files", f"The site made this for another name, which is in {SIGNATURE}.", work)
    awaits_mark = counted.result and code.score is None
    if not (
        code.is_by_teacher or awaits_mark or code.score or (counted.earned and not code.maximum)
    ):
        if (remarks.left_out or remarks.has_unopened) and not counted.earned:
            text = "It earns nothing, but has files that could not be graded."
            yield Doubt("files", text, work, CODE)
        elif remarks.is_pasted:
            text = "The code earns nothing, but was pasted as text, perhaps with other words "
            yield Doubt("files", f"{text}around it.", work, CODE)
    is_open = counted.result and lacks_points(counted.result) and not code.is_by_teacher
    for warning in (each for each in remarks.warnings if each not in (STALE_TIME, DRAFT)):
        if is_open or warning.endswith("Check that id."):
            yield Doubt("files", warning, work)


def lacks_points(result: Result) -> bool:
    """A bonus makes up for nothing here, and an answer that waits for its mark lacks nothing."""
    return any(step.status != "passed" for step in result.code.steps if not step.bonus) or any(
        notebook.status != "passed" or len(notebook.to_mark) < len(notebook.written)
        for notebook in result.notebooks
    )


def _unplaced_files(coursework: Coursework) -> list[str]:
    """Those of each download's last reading that have not become somebody's since."""
    deliveries = coursework.all(Delivery)
    placed = {d for each in deliveries for sent in each.sent for d in sent.handin.digests.values()}
    newest = {each.source: each.unplaced for each in deliveries if each.sent}
    return sorted({p for files in newest.values() for p, d in files.items() if d not in placed})


def _is_a_groups(student: Student) -> bool:
    newest = student.standing[-1]
    own = (account for account in student.person.accounts if account.key == newest.author)
    return newest.handin.remarks.is_group or any(map(student.person.is_groups, own))


def _is_a_strangers(student: Student) -> bool:
    """A platform's id tells that they are nobody else."""
    has_id = any(a.identity.platform_id.isdecimal() for a in student.person.accounts)
    return student.is_unlisted and not has_id
