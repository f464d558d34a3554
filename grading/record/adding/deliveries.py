"""A download, a roster, or one student's files."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from typing import cast

from grading.handins.download import Download
from grading.handins.handin import BY_HAND, Handin
from grading.handins.identity import Identity, student_id
from grading.handins.lists.roster import Roster
from grading.handins.platforms import PLATFORMS
from grading.harness.errors import UserError
from grading.harness.language import translatable
from grading.harness.text import some_of

from ..attempts import TO_GO_BACK, is_after, timed
from ..coursework import Student
from ..draft import Draft
from ..entries import Account, Delivery, Removal, Revocation, RosterRow, Sent, Withdrawal
from ..layout import kept_files
from ..people.removal import removal_of, standing_removals, without_removed
from ..school_class import SchoolClass
from .strangers import refuse_other_assignments, refuse_strangers


def add_download(
    draft: Draft,
    assignment: str,
    download: Download,
    roster: Roster | None,
    before: SchoolClass,
    force: bool = False,
) -> None:
    """There may be no hand-ins, or no roster. `before` is the class as the command found it."""
    found = download.received
    if roster:
        here = (a for a in before.people.accounts.values() if a.assignment == assignment)
        ids = [(each.platform, each.identity.platform_id) for each in found]
        roster.check_ids(
            ids or [(a.platform, a.identity.platform_id) for a in here if a.identity.folder]
        )
    sent = tuple(
        _sent(draft, Account(assignment, each.identity, each.platform), assignment, each.handin)
        for each in found
    )
    rows = tuple(_roster_rows(roster, assignment)) if roster else ()
    source = found[0].handin.source if found else roster.path.name if roster else ""
    delivery = Delivery(source, sent, rows, not found, download.unplaced, assignment=assignment)
    if not force:
        refuse_other_assignments(before, delivery)
    named, delivery = delivery.accounts, _without_removed_people(draft, delivery, before)
    *earlier, last = [Delivery(), *_history(before, assignment)]
    is_old = not _is_same(last, delivery) and any(_is_same(each, delivery) for each in earlier)
    if delivery.sent and is_old:
        delivery = replace(delivery, roster=())  # an old download's must not undo a newer one
    _add(draft, delivery, before)

    after = draft.school
    if not force:
        refuse_strangers(before, after, delivery)
    if gone := [a.identity.name for a in named if a.key not in after.people.accounts]:
        draft.notices.append(
            f"Left out, since you removed them: {some_of(list(dict.fromkeys(gone)))}. "
            "To take one back, give their files with --student and --force."
        )
    if not after.assignments[assignment].options.get("roster"):
        platforms = (PLATFORMS[name] for name in sorted({each.platform for each in found} - {""}))
        draft.notices += [each.without_roster for each in platforms if each.without_roster]
    people = after.people.by_id.values()
    new = [p.id for p in people if not any(a.key in before.people.accounts for a in p.accounts)]
    if new and before.people.by_id:
        draft.notices.append(
            f"New to the class: {some_of(sorted(new))}. If you know one of them under another "
            "name, say so with `celltower merge`."
        )


def add_by_hand(
    draft: Draft, assignment: str, who: str, handin: Handin, force: bool = False
) -> None:
    """Files that the hand-in lacks are taken from the one before."""
    school = draft.school
    if person := school.directory.find(who, assignment):
        account = person.account_for(assignment)
        if student := school.assignments[assignment].student(person):
            handin = _completed(handin, student)
    else:
        account = _newcomer(draft, assignment, who, force)
    sent = _sent(draft, account, assignment, handin)
    _add(draft, Delivery(BY_HAND, (sent,), assignment=assignment), school)
    person = draft.school.people.person_of[account.key]
    if (student := draft.school.assignments[assignment].student(person)) and student.partners:
        partners = ", ".join(student.partners)
        draft.notices.append(f"{student.id}: The hand-in counts for {partners} too.")


def typed_account(assignment: str, who: str) -> Account:
    return Account(assignment, Identity(who, who if "@" in who else "", folder=student_id(who)))


def _roster_rows(roster: Roster, assignment: str) -> Iterator[RosterRow]:
    for listed in roster.rows:
        account = Account(assignment, listed.identity, roster.platform)
        row = RosterRow(account, group=listed.group, **vars(listed.status))
        yield row if listed.status.is_reopened else row.at(listed.time)


def _sent(draft: Draft, account: Account, assignment: str, handin: Handin) -> Sent:
    for name, path in kept_files(draft.out, assignment, handin).items():
        draft.copies[path] = handin.files[name]
    return Sent(account, replace(handin, files={}, source=""))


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
    rows = {draft.school.people.person_of.get(row.account.key): row for row in delivery.roster}
    for sent in delivery.sent:
        if (student := students.get(sent.account.key)) and sent.handin.work:
            handin = timed(sent.handin, rows.get(student.person), coursework.deadline.zone)
            if notice := _why_it_does_not_count(handin, student, coursework.deadline.zone):
                draft.notices.append(f"{student.id}: {notice}")


def _why_it_does_not_count(handin: Handin, student: Student, zone: tzinfo | None) -> str:
    twin = [attempt for attempt in student.attempts if attempt.work == handin.work][-1]
    if twin.is_withdrawn:
        return "This hand-in was withdrawn, and stays so. --student brings it back."
    newest = student.standing[-1]
    if twin is newest:
        is_later = is_after(handin.firm_time, twin.handin.time, zone)
        return "The same files were there earlier, so the earlier time counts." if is_later else ""
    if twin.student != newest.student:
        return ""
    return f"This is an earlier hand-in, so it does not replace the newest. {TO_GO_BACK}"


def _newcomer(draft: Draft, assignment: str, who: str, force: bool) -> Account:
    school = draft.school
    if removal := removal_of(who, school.entries):
        if not force:
            raise UserError(f"You removed {who!r}. To take them back into the class, use --force.")
        draft.add([Revocation(removal.id)])
    elif school.assignments[assignment].options.get("roster") and not force:
        raise UserError(f"{school.directory.nobody(who)} To add them to the class, use --force.")
    elif school.people.by_id:
        draft.notices.append(f"{school.directory.nobody(who)} They are new to the class.")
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
        remarks=replace(handin.remarks, notes=(*handin.remarks.notes, note)),
    )
