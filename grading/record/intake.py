"""Adds a download, a roster or one student's files to the record."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from grading.handins.choosing import some_of
from grading.handins.handin import BY_HAND, Handin
from grading.handins.names import student_id
from grading.handins.roster import NOT_LISTED, Roster
from grading.harness.errors import UserError
from grading.harness.language import translatable

from . import corrections, identity, versions, wrong_download
from .record import Record, Round
from .storage import anonymous


def add_download(
    record: Record, round: Round, found: Sequence[Handin], zone: tzinfo | None, force: bool = False
) -> None:
    """Unless `force` is set, a class of strangers is refused before anything changes."""
    found = [_with_known_members(record, round, handin) for handin in found]
    groups = [handin for handin in found if handin.members]
    singles = [handin for handin in found if not handin.members]
    singles += [member for group in groups for member in _members(group)]
    folders = {place.folder for _, _, place in record.students()}
    marks = {group.student: corrections.dissolve(record, round, group.student) for group in groups}
    known = identity.recognise(record, round, singles)
    if not force and folders.isdisjoint(marks):
        wrong_download.refuse_strangers(record, round, singles, known)
        # Once more without those whom only the roster lists, lest they outweigh the strangers.
        present = [i for i, h in enumerate(singles) if h.source and h.source != BY_HAND]
        wrong_download.refuse_strangers(
            record, round, [singles[i] for i in present], [known[i] for i in present]
        )

    before = dict(record.people)
    students = {
        handin.student: identity.admit(record, round, handin, person)
        for handin, person in zip(singles, known, strict=True)
    }
    for group in groups:
        members = [students[member.student] for member in _members(group)]
        _set_members(round, group.student, members)
        for member in members:
            corrections.take_over(record, round, member, marks[group.student])
    for handin in found:
        _add(record, round, handin, students.get(handin.student, handin.student), zone)
    corrections.unmask(record, before)
    for person in record.people.keys() - round.groups.keys():
        identity.enrol(round, person)
    if before and (new := sorted(record.people.keys() - before.keys())):
        record.notices.append(
            f"New to the class: {some_of(new)}. If you know one of them under another name, "
            "say so with `celltower merge`."
        )


def add_roster(
    record: Record, round: Round, roster: Roster, zone: tzinfo | None, force: bool = False
) -> None:
    """Without a download: the kept hand-ins learn their names, and times that they lack."""
    kept = []
    for student, place in round.students.items():
        handin, person = round.handin(student), record.people[place.person]
        if handin.student == student and not handin.missing:
            named = replace(handin, name=person.name, email=person.email, login=person.login)
            on_platform = replace(named, platform=place.platform, platform_id=place.platform_id)
            kept.append(replace(on_platform, student=place.folder or student))
    by_hand = {handin.student: handin for handin in kept if handin.source == BY_HAND}
    found = [
        replace(h, time=by_hand[h.student].time) if h.student in by_hand else h
        for h in roster.complete(kept)
    ]
    add_download(record, round, found, zone, force)


def add_by_hand(
    record: Record, round: Round, who: str, handin: Handin, zone: tzinfo | None, force: bool = False
) -> None:
    """Files that the hand-in lacks are taken from the one before."""
    person = identity.find(record, who, round)
    if person is None:
        if round.settings.get("roster") and not force:
            raise UserError(
                f"{identity.nobody(record, who)} To add them to the class, use --force."
            )
        if record.people:
            record.notices.append(f"{identity.nobody(record, who)} They are new to the class.")
        email = who if "@" in who else ""
        student = identity.admit(record, round, Handin(student_id(who), who, email), None)
    else:
        student = identity.enrol(round, person)
    seen = [h for h in round.handins_of(student) if handin.digests.items() <= h.digests.items()]
    _add(record, round, _completed(handin, (seen or [round.handin(student)])[-1]), student, zone)
    if partners := round.partners(student):
        record.notices.append(f"{student}: The hand-in counts for {', '.join(partners)} too.")


def _completed(handin: Handin, before: Handin) -> Handin:
    lacking = sorted(before.digests.keys() - handin.digests.keys())
    if not lacking:
        return handin
    if not before.is_kept:
        raise UserError(
            f"The earlier hand-in also had {', '.join(lacking)}, of which this folder has no copy. "
            "Grade the download once more, then add these files."
        )
    return replace(
        handin,
        files=before.files | handin.files,
        digests=before.digests | handin.digests,
        notes=(
            *handin.notes,
            translatable("From your earlier hand-in: {files}.", files=", ".join(lacking)),
        ),
    )


def _add(record: Record, round: Round, handin: Handin, owner: str, zone: tzinfo | None) -> None:
    if owner in round.students and handin.source != BY_HAND:
        round.students[owner].warnings = (NOT_LISTED,) if NOT_LISTED in handin.warnings else ()
    warnings = tuple(warning for warning in handin.warnings if warning != NOT_LISTED)
    if notice := versions.add(round, replace(anonymous(handin, owner), warnings=warnings), zone):
        record.notices.append(f"{owner}: {notice}")
    for student in round.groups.get(owner, [owner]) if handin.origin else ():
        if not (notice and round.students[student].origin):  # an older upload's name is of no use
            round.students[student].origin = handin.origin


def _members(group: Handin) -> list[Handin]:
    return [
        Handin(
            student_id(person.name, person.platform_id),
            *(person.name, person.email, person.platform_id),
            login=person.login,
            platform=group.platform,
        )
        for person in group.members
    ]


def _with_known_members(record: Record, round: Round, handin: Handin) -> Handin:
    """Without the worksheet, a group's folder looks like a student's."""
    if handin.members or handin.student not in round.groups:
        return handin
    people = (round.students[student].person for student in round.groups[handin.student])
    members = tuple(identity.as_known(record, round, person) for person in people)
    return replace(handin, members=members)


def _set_members(round: Round, group: str, members: list[str]) -> None:
    for others in round.groups.values():
        others[:] = [student for student in others if student not in members]
    round.groups[group] = members
