"""The pairs and groups that the teacher declares in a CSV file."""

import re
from collections import defaultdict
from pathlib import Path

from grading.handins.handin import Handin
from grading.handins.names import student_id
from grading.handins.people import PERSON_HEADINGS, read_people
from grading.handins.tables import Table, read_table, tidy
from grading.harness.errors import UserError

from . import identity
from .record import Record, Round

_MEMBER = r"(student|partner|member|mitglied|person|name|schüler)(in)?\d*"
_HEADINGS = PERSON_HEADINGS | {"group": "group|gruppe|team|pair|paar", "member": _MEMBER}


def declare_groups(record: Record, round: Round, file: Path | None) -> None:
    """They replace those from before. A partner who is not known yet joins the class."""
    round.declared_groups = []
    for number, names in _rows(read_table(file, _HEADINGS)).items() if file else ():
        place = f"{file}, row {number}"
        try:
            people = [identity.find(record, name, round) for name in names]
        except UserError as error:
            raise UserError(f"{place}: {error}") from None
        if not any(people):
            record.notices.append(f"{place} is ignored: the class has no {' or '.join(names)}.")
            continue
        members = []
        for name, person in zip(names, people, strict=True):
            if person is None:
                record.notices.append(f"{place}: {identity.nobody(record, name)} They were added.")
            student = identity.enrol(round, person) if person else _added(record, round, name)
            if round.team(student) != {student}:
                raise UserError(f"{place}: {name} is in two groups. Keep one.")
            members.append(student)
        round.declared_groups.append(members)


def _added(record: Record, round: Round, name: str) -> str:
    handin = Handin(student_id(name), name, name if "@" in name else "")
    return identity.admit(record, round, handin, None)


def _rows(table: Table) -> dict[int, list[str]]:
    """A row for each group; or a row for each student, with a column that names the group."""
    columns = [i for i, cell in enumerate(table.header) if re.fullmatch(_MEMBER, _letters(cell))]
    if "group" in table.columns and len(columns) < 2:
        people, groups = read_people(table), defaultdict(list)
        first_rows: dict[str, int] = {}
        for number, row in table.rows.items():
            person, member = people.get(number), table.cell(row, "member")
            who = person.email or person.name if person else member
            if who and (group := table.cell(row, "group")):
                groups[first_rows.setdefault(group, number)].append(who)
        return dict(groups)
    rows = {
        number: [row[i] for i in columns] if columns[1:] else row
        for number, row in table.rows.items()
    }
    names = {number: list(filter(None, map(tidy, row))) for number, row in rows.items()}
    if not any(len(row) > 1 for row in names.values()):
        raise UserError(f"{table.path} has no groups. Write a row for each, with its members.")
    return {number: row for number, row in names.items() if len(row) > 1}


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())
