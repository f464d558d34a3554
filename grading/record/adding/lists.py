"""The teacher's lists of groups and of extensions. A file replaces what it said before."""

from dataclasses import replace
from pathlib import Path

from grading.handins.lists.extensions import read_extensions
from grading.handins.lists.groups import read_groups
from grading.harness.errors import UserError
from grading.support.files import short_digest

from ..coursework import Listing
from ..draft import Draft
from ..entries import Account, Extension, Extensions, Groups, Options
from ..people.people import Person
from ..people.removal import removal_of
from ..school_class import SchoolClass
from .deliveries import typed_account


def add_groups(draft: Draft, assignment: str, file: Path | None, force: bool = False) -> None:
    """Without a roster, a partner who is not known yet joins the class."""
    school = draft.school
    coursework = school.assignments[assignment]
    groups, grouped = [], set[Person | Account]()
    for number, names in read_groups(file).items() if file else ():
        place = f"{file}, row {number}"
        persons = {
            name: person
            for name in names
            if (person := _find(school, name, assignment, place, force))
            or not removal_of(name, school.entries)
        }
        if not any(persons.values()):
            said = f"{place}: the class has no {' or '.join(names)}."
            if persons and not force:
                raise UserError(f"{said} Correct the row; or, to leave it out, add --force.")
            draft.notices.append(f"{said} The row is ignored.")
            continue
        group = []
        for name, person in persons.items():
            if not person:
                said = f"{place}: {school.directory.nobody(name)}"
                if coursework.options.get("roster") and not force:
                    raise UserError(f"{said} To add them, use --force.")
                draft.notices.append(f"{said} They were added.")
            account = person.account_for(assignment) if person else typed_account(assignment, name)
            student = coursework.student(person)
            is_in_moodles = student and not student.keys.isdisjoint(school.people.groups)
            if (person or account) in grouped or is_in_moodles:
                raise UserError(f"{place}: {name} is in two groups. Keep one.")
            grouped.add(person or account)
            group.append(account)
        groups.append(tuple(group))
    if file and not groups:
        raise UserError(f"{file} names nobody of this class. Give a row for each of its groups.")
    _add(draft, Groups(tuple(groups), assignment=assignment), file)


def add_extensions(draft: Draft, assignment: str, file: Path | None, force: bool = False) -> None:
    """A row that names nobody counts as soon as somebody of that name is there."""
    school = draft.school
    coursework = school.assignments[assignment]
    due, zone = coursework.deadline.due, coursework.deadline.zone
    if file and not due:
        raise UserError("--extensions needs a --deadline. Please add one.")
    extensions = []
    rows = read_extensions(file, due, zone) if file and due else []
    for row in sorted(rows, key=lambda row: row.until):
        if person := _find(school, row.who, assignment, row.place, force):
            extensions.append(Extension(row.text, person.account_for(assignment).key))
        elif not removal_of(row.who, school.entries):
            extensions.append(Extension(row.text, name=row.who))
            draft.notices.append(f"{row.place} is ignored. {school.directory.nobody(row.who)}")
    if file and not extensions and not coursework.all(Extensions):
        raise UserError(f"There is no extension in {file}. Give a row for each, and save the file.")
    _add(draft, Extensions(tuple(extensions), assignment=assignment), file)


def _add(draft: Draft, entry: Listing, file: Path | None) -> None:
    coursework, kind = draft.school.assignments[entry.assignment], type(entry)
    option = kind.__name__.lower()
    known: list[Listing] = coursework.lists(kind)
    # Format 3 noted no source. Its list is from the file that the options then named.
    first = next((each for each in known if not each.source), None)
    before = (each for each in coursework.all(Options) if first and each.id < first.id)
    paths = [each.values[option] for each in before if option in each.values]
    if file and paths[-1:] != [str(file)]:
        entry = replace(entry, source=short_digest(str(file)))
    if entry != [kind(assignment=entry.assignment), *known][-1]:
        draft.add([entry])


def _find(school: SchoolClass, who: str, assignment: str, place: str, force: bool) -> Person | None:
    try:
        person = school.directory.find(who, assignment)
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
    if person or force or removal_of(who, school.entries):
        return person
    if doubt := school.directory.misspelt(who):
        raise UserError(
            f"{place}: {doubt} Correct the row; or, if it is somebody else, add --force."
        )
    return None
