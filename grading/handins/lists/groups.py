"""The teacher's table of pairs and groups."""

from collections import defaultdict
from pathlib import Path

from grading.harness.errors import UserError

from ..name_columns import PERSON_HEADINGS, read_people
from ..tables import letters, read_table, tidy

_MEMBER = r"(student|partner|member|mitglied|person|name|schüler)(in)?\d*"
_HEADINGS = PERSON_HEADINGS | {"group": "group|gruppe|team|pair|paar", "member": _MEMBER}

_NO_GROUP = ("", "0", "na", "none", "keine", "alone", "allein", "solo", "single", "einzel")


def read_groups(path: Path) -> dict[int, list[str]]:
    """By row. There is a row for each group; or one for each student, which names their group."""
    table = read_table(path, _HEADINGS)
    columns = table.headed(_MEMBER)
    groups: dict[int, list[str]] = defaultdict(list)
    if "group" in table.columns and len(columns) < 2:
        people, first_rows = read_people(table), dict[str, int]()
        for number, row in table.rows.items():
            identity, member = people.get(number), table.cell(row, "member")
            who = identity.email or identity.name if identity else member
            group = letters(table.cell(row, "group"))
            if who and group not in _NO_GROUP:
                groups[first_rows.setdefault(group, number)].append(who)
    else:
        for number, row in table.rows.items():
            cells = [row[i] for i in columns] if columns[1:] else row
            groups[number] = list(filter(letters, map(tidy, cells)))
    if not any(len(names) > 1 for names in groups.values()):
        raise UserError(
            f"{path} has no groups. Write a row for each, with its members; or a row for each "
            "student, under the headings Name and Group."
        )
    return {number: names for number, names in groups.items() if len(names) > 1}
