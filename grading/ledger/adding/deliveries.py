"""A download, a roster, or one student's files."""

from dataclasses import replace
from datetime import tzinfo
from typing import Any, cast

from grading.handins import Download
from grading.handins.choosing import some_of
from grading.handins.handin import BY_HAND, Handin
from grading.handins.names import student_id
from grading.handins.people import Person
from grading.handins.platforms import PLATFORMS
from grading.handins.platforms.base import Status
from grading.handins.roster import Roster
from grading.harness.errors import UserError
from grading.harness.language import translatable

from ..attempts import TO_GO_BACK, is_after, timed
from ..coursework import Student
from ..draft import Draft
from ..entries import Account, Delivery, Removal, Revocation, RosterRow, Sent, Withdrawal
from ..removal import removal_of, standing_removals, without_removed
from ..state import SchoolClass
from ..storage import kept_files
from .wrong_download import refuse_strangers


def add_download(
    draft: Draft,
    assignment: str,
    download: Download,
    roster: Roster | None,
    before: SchoolClass,
    force: bool = False,
) -> None:
    """There may be no hand-ins, or no roster. `before` is the class as the command found it."""
    found = download.handins
    if roster:
        here = (a for a in before.people.accounts.values() if a.assignment == assignment)
        ids = [(h.platform, h.platform_id) for h in found]
        roster.check_ids(
            ids or [(a.platform, a.person.platform_id) for a in here if a.person.folder]
        )
    sent = tuple(
        _sent(draft, Account(assignment, h.person, h.platform), assignment, h) for h in found
    )
    rows = roster_rows(roster, assignment) if roster else ()
    source = found[0].source if found else roster.path.name if roster else ""
    delivery = Delivery(source, sent, rows, not found, download.unplaced, assignment=assignment)
    named, delivery = delivery.accounts, _without_removed_people(draft, delivery, before)
    *earlier, last = [Delivery(), *_history(before, assignment)]
    if (
        delivery.sent
        and not _is_same(last, delivery)
        and any(_is_same(e, delivery) for e in earlier)
    ):
        delivery = replace(delivery, roster=())  # an old download's must not undo a newer one
    _add(draft, delivery, before)

    after = draft.school
    if not force:
        refuse_strangers(before, after, delivery)
    if gone := [a.person.name for a in named if a.key not in after.people.accounts]:
        draft.notices.append(
            f"Left out, since you removed them: {some_of(list(dict.fromkeys(gone)))}. "
            "To take one back, give their files with --student and --force."
        )
    if not after.assignments[assignment].options.get("roster"):
        platforms = (PLATFORMS[name] for name in sorted({h.platform for h in found} - {""}))
        draft.notices += [each.without_roster for each in platforms if each.without_roster]
    members = after.people.members.values()
    new = [m.id for m in members if not any(a.key in before.people.accounts for a in m.accounts)]
    if new and before.people.members:
        draft.notices.append(
            f"New to the class: {some_of(sorted(new))}. If you know one of them under another "
            "name, say so with `celltower merge`."
        )


def add_by_hand(
    draft: Draft, assignment: str, who: str, handin: Handin, force: bool = False
) -> None:
    """Files that the hand-in lacks are taken from the one before."""
    school = draft.school
    coursework = school.assignments[assignment]
    if member := school.find(who, assignment):
        account = member.account_for(assignment)
        if student := coursework.student(member):
            handin = _completed(handin, student)
    else:
        account = _newcomer(draft, assignment, who, force)
    sent = _sent(draft, account, assignment, handin)
    _add(draft, Delivery(BY_HAND, (sent,), assignment=assignment), school)
    member = draft.school.people.member_of[account.key]
    if (student := draft.school.assignments[assignment].student(member)) and student.partners:
        partners = ", ".join(student.partners)
        draft.notices.append(f"{student.id}: The hand-in counts for {partners} too.")


def typed_account(assignment: str, who: str) -> Account:
    return Account(assignment, Person(who, who if "@" in who else "", folder=student_id(who)))


def roster_rows(roster: Roster, assignment: str) -> tuple[RosterRow, ...]:
    groups = {person: group for group, people in roster.groups.items() for person in people}
    rows = []
    for person in roster.people:
        row = RosterRow(Account(assignment, person, roster.platform), group=groups.get(person, ""))
        status = roster.statuses.get(person, Status(person in roster.drafts))
        if (written := roster.written_times.get(person)) and not status.is_reopened:
            row = with_time_of(row, Handin("").at(written, None))
        rows.append(replace(row, **vars(status)))
    return tuple(rows)


def with_time_of(row: RosterRow, handin: Handin) -> RosterRow:
    time = handin.time.replace(tzinfo=None) if handin.time and handin.time_is_local else handin.time
    return replace(row, time=time, time_is_day=handin.time_is_day)


def without_names(handin: Handin) -> Handin:
    """As an entry holds it. The account says whose it is, and the digests where its files are."""
    names = ("student", "name", "email", "login", "platform", "platform_id")
    nobody: dict[str, Any] = dict.fromkeys(names, "")
    return replace(handin, files={}, members=(), file_names=(), **nobody)


def _sent(draft: Draft, account: Account, assignment: str, handin: Handin) -> Sent:
    for name, path in kept_files(draft.out, assignment, handin).items():
        draft.copies[path] = handin.files[name]
    return Sent(account, replace(without_names(handin), source=""))


def _without_removed_people(draft: Draft, delivery: Delivery, school: SchoolClass) -> Delivery:
    """It may also show that an account from before is a removed person's."""
    if not standing_removals(school.entries):
        return delivery
    entries, people = without_removed([*school.entries, delivery])
    if keys := sorted(school.people.accounts.keys() - people.accounts.keys()):
        draft.add([Removal(tuple(keys))])
    return cast(Delivery, entries[-1])


def _history(school: SchoolClass, assignment: str) -> list[Delivery | Withdrawal]:
    entries = school.assignments[assignment].entries if assignment in school.assignments else []
    return [entry for entry in entries if isinstance(entry, Delivery | Withdrawal)]


def _is_same(known: Delivery | Withdrawal, new: Delivery) -> bool:
    return isinstance(known, Delivery) and replace(known, source=new.source) == new


def _add(draft: Draft, delivery: Delivery, before: SchoolClass) -> None:
    name = delivery.assignment
    if not any(_is_same(last, delivery) for last in _history(before, name)[-1:]):
        draft.add([delivery])
    coursework = draft.school.assignments[name]
    students = {key: student for student in coursework.students.values() for key in student.keys}
    rows = {draft.school.people.member_of.get(row.account.key): row for row in delivery.roster}
    for sent in delivery.sent:
        if (student := students.get(sent.account.key)) and sent.handin.work:
            handin = timed(sent.handin, rows.get(student.member), coursework.deadline.zone)
            if notice := _why_it_does_not_count(handin, student, coursework.deadline.zone):
                draft.notices.append(f"{student.id}: {notice}")


def _why_it_does_not_count(handin: Handin, student: Student, zone: tzinfo | None) -> str:
    twin = [attempt for attempt in student.attempts if attempt.work == handin.work][-1]
    if twin.handin.withdrawn:
        return "This hand-in was withdrawn, and stays so. --student brings it back."
    newest = student.standing[-1]
    if twin is newest:
        is_later = handin.has_firm_time and is_after(handin, twin.handin, zone)
        return "The same files were there earlier, so the earlier time counts." if is_later else ""
    if twin.handin.student != newest.handin.student:
        return ""
    return f"This is an earlier hand-in, so it does not replace the newest. {TO_GO_BACK}"


def _newcomer(draft: Draft, assignment: str, who: str, force: bool) -> Account:
    school = draft.school
    if removal := removal_of(who, school.entries):
        if not force:
            raise UserError(f"You removed {who!r}. To take them back into the class, use --force.")
        draft.add([Revocation(removal.id)])
    elif school.assignments[assignment].options.get("roster") and not force:
        raise UserError(f"{school.nobody(who)} To add them to the class, use --force.")
    elif school.people.members:
        draft.notices.append(f"{school.nobody(who)} They are new to the class.")
    return typed_account(assignment, who)


def _completed(handin: Handin, student: Student) -> Handin:
    known = [attempt.handin for attempt in student.attempts]
    seen = [each for each in known if handin.digests.items() <= each.digests.items()]
    before = (seen or [attempt.handin for attempt in student.standing] or [handin])[-1]
    if not (lacking := sorted(before.digests.keys() - handin.digests.keys())):
        return handin
    if not before.is_kept:
        raise UserError(
            f"The earlier hand-in also had {', '.join(lacking)}, of which this folder has no copy. "
            "Grade the download once more, then add these files."
        )
    note = translatable("From your earlier hand-in: {files}.", files=", ".join(lacking))
    return replace(
        handin,
        files=before.files | handin.files,
        digests=before.digests | handin.digests,
        notes=(*handin.notes, note),
    )
