"""Who a table's rows are about, whatever its columns are called."""

import re

from grading.support.spreadsheet import defused

from .identity import Identity, spellings
from .tables import Table

_NAME_HEADINGS = {
    "name": "(full|display|student)?name|students?|vollständigername|anzeigename|namevorname"
    "|schüler(in)?(nen)?|lernender?|teilnehmer(in)?",
    "first name": "(first|given)names?|vornamen?|prénom",
    "last name": "(last|family|sur)name|(nach|familien)name|nom",
    "email": "e?mail(add?resse?)?",
}
PERSON_HEADINGS = _NAME_HEADINGS | {
    "id": "id|identifier|studentid|matrikel(nummer|nr)",
    "login": "(github|gitlab)(user(name)?)?|user(name)?|(sis)?login(id)?|(benutzer|anmelde)name"
    "|kürzel|folder|ordner",
}
GROUP_HEADINGS = {"group": "group|gruppe", "status": "status"}
_NO_STUDENTS = {"Total", "Student, Test", "Test Student"}  # the last two are Canvas's
_PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer(?:[/:*_]?in)?) ?(\d+)", re.I)


def read_people(table: Table) -> dict[int, Identity]:
    """By row number. Rows that are no student, such as a total, are left out."""
    is_canvas = platform_of(table) == "canvas"
    people = {number: read_person(table, row, is_canvas) for number, row in table.rows.items()}
    has_platform_ids = any(identity.platform_id for identity in people.values())
    return {
        number: identity
        for number, identity in people.items()
        if (identity.platform_id or not has_platform_ids)
        and spellings(identity.name)
        and identity.name not in _NO_STUDENTS
    }


def platform_of(table: Table) -> str:
    headings = [heading.strip().lower() for heading in table.header]
    if "section" in headings and headings[0] in ("student", "lastname"):
        return "canvas"
    ids = (table.cell(row, "id") for row in table.rows.values())
    return "moodle" if any(map(_PARTICIPANT.fullmatch, ids)) else ""


def read_person(table: Table, row: list[str], is_canvas: bool = False) -> Identity:
    number, email, login = (table.cell(row, meaning) for meaning in ("id", "email", "login"))
    name = _name(table, row) or login or email or number
    if participant := _PARTICIPANT.fullmatch(number):
        return Identity(name, email, participant[1], login)
    if is_canvas:
        return Identity(name, email, number, login)
    return Identity(name, email, "", login, number)


def with_names_defused(table: Table, row: list[str]) -> list[str]:
    """Students choose their names, and a spreadsheet must find no formula in one."""
    names = {table.columns.get(each) for each in _NAME_HEADINGS}
    return [defused(cell) if index in names else cell for index, cell in enumerate(row)]


def _name(table: Table, row: list[str]) -> str:
    name, first, last = (table.cell(row, key) for key in ("name", "first name", "last name"))
    if first and last:
        return f"{first} {last}"
    # Beside "Vorname", "Name" is the last name.
    return name if set(first.split()) < set(name.split()) else f"{first} {name or last}".strip()
