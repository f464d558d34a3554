"""The teacher's lists of groups and of extensions. Each replaces the one before."""

import re
from difflib import get_close_matches
from pathlib import Path

from grading.handins.extensions import read_extensions
from grading.handins.groups import read_groups
from grading.harness.errors import UserError

from ..draft import Draft
from ..entries import Account, Extension, Extensions, Groups
from ..people import Member
from ..removal import removal_of
from ..state import SchoolClass
from .deliveries import typed_account


def add_groups(draft: Draft, assignment: str, file: Path | None, force: bool = False) -> None:
    """Without a roster, a partner who is not known yet joins the class."""
    school = draft.school
    coursework = school.assignments[assignment]
    groups, grouped = [], set[Member | Account]()
    for number, names in read_groups(file).items() if file else ():
        place = f"{file}, row {number}"
        members = {
            name: member
            for name in names
            if (member := _find(school, name, assignment, place, force))
            or not removal_of(name, school.entries)
        }
        if not any(members.values()):
            draft.notices.append(f"{place} is ignored: the class has no {' or '.join(names)}.")
            continue
        group = []
        for name, member in members.items():
            if not member and coursework.options.get("roster") and not force:
                raise UserError(f"{place}: {school.nobody(name)} To add them, use --force.")
            if not member:
                draft.notices.append(f"{place}: {school.nobody(name)} They were added.")
            account = member.account_for(assignment) if member else typed_account(assignment, name)
            student = coursework.student(member) if member else None
            is_in_moodles = student and not student.keys.isdisjoint(school.people.groups)
            if (member or account) in grouped or is_in_moodles:
                raise UserError(f"{place}: {name} is in two groups. Keep one.")
            grouped.add(member or account)
            group.append(account)
        groups.append(tuple(group))
    if file and not groups:
        raise UserError(f"{file} names nobody of this class. Give a row for each of its groups.")
    entry = Groups(tuple(groups), assignment=assignment)
    if entry != [Groups(assignment=assignment), *coursework.all(Groups)][-1]:
        draft.add([entry])


def add_extensions(draft: Draft, assignment: str, file: Path | None, force: bool = False) -> None:
    """A row that names nobody counts as soon as somebody of that name is there."""
    school = draft.school
    coursework = school.assignments[assignment]
    due, zone = coursework.deadline.due, coursework.deadline.zone
    if file and not due:
        raise UserError("--extensions needs a --deadline. Please add one.")
    extensions = []
    for row in sorted(
        read_extensions(file, due, zone) if file and due else [], key=lambda r: r.until
    ):
        if member := _find(school, row.who, assignment, row.place, force):
            extensions.append(Extension(row.text, member.account_for(assignment).key))
        elif not removal_of(row.who, school.entries):
            extensions.append(Extension(row.text, name=row.who))
            draft.notices.append(f"{row.place} is ignored. {school.nobody(row.who)}")
    entry = Extensions(tuple(extensions), assignment=assignment)
    if entry != [Extensions(assignment=assignment), *coursework.all(Extensions)][-1]:
        draft.add([entry])


def _find(school: SchoolClass, who: str, assignment: str, place: str, force: bool) -> Member | None:
    try:
        member = school.find(who, assignment)
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
    if member or force or removal_of(who, school.entries):
        return member
    if likely := misspelt(school, who):
        raise UserError(
            f"{place}: There is no student {who!r}. Did you mean {likely}? "
            "Correct the row; or, if it is somebody else, add --force."
        )
    return None


def misspelt(school: SchoolClass, who: str) -> str:
    """The name, address or login that is a letter or two off. Another number is another person."""
    known = {
        text.casefold(): text
        for person in (member.person for member in school.people.members.values())
        for name in (*person.names, " ".join(reversed(person.name.split())))
        for text in (name, person.email, person.login)
        if text and re.sub(r"\D", "", text) == re.sub(r"\D", "", who)
    }
    cutoff = max(0.6, 1 - (1.01 + len(who) // 12) / max(len(who), 1))
    return next((known[each] for each in get_close_matches(who.casefold(), known, 1, cutoff)), "")
