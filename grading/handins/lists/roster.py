"""The class list: gives hand-ins their names and times, and shows who is missing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

from grading.harness.errors import UserError

from ..handin import Time
from ..identity import Identity
from ..moments import joined, read_moment
from ..name_columns import GROUP_HEADINGS, PERSON_HEADINGS, platform_of, read_people
from ..platforms import PLATFORMS
from ..platforms.base import RowStatus
from ..tables import Table, read_table, tidy

_HEADINGS = (
    PERSON_HEADINGS
    | GROUP_HEADINGS
    | {
        "time": "lastmodifiedsubmission|zuletztgeändertabgabe|(submitted|handedin)(at|on)?"
        "|abgegebenam",
        "submission day": "submissiondate|abgabedatum",
        "submission hour": "submissiontime|abgabezeit",
        "day": "date|datum",
        "hour": "time|(uhr)?zeit",
    }
)
ANONYMOUS = (
    "These hand-ins are anonymous, and the gradebook has no anonymous ids. Turn anonymous grading "
    "off, then download the hand-ins again and grade them into the same folder: your marks stay."
)


@dataclass(frozen=True)
class Listed:
    """One student's row."""

    identity: Identity
    time: Time | None  # of their newest hand-in
    group: str  # Moodle's
    status: RowStatus


@dataclass(frozen=True)
class Roster:
    path: Path
    platform: str
    rows: list[Listed]

    @classmethod
    def read(cls, path: Path, zone: tzinfo | None) -> "Roster":
        table = read_table(path, _HEADINGS)
        named = read_people(table) if table.columns.keys() & PERSON_HEADINGS else _bare_names(table)
        if not named:
            raise UserError(
                f"There are no students in {path}. It needs a heading row with Name "
                "(or First name and Last name), Email or Username, and a row per student."
            )
        platform, rows = platform_of(table), dict[Identity, Listed]()
        for number, identity in named.items():
            with table.at(number):
                row = _listed(table, table.rows[number], identity, platform, zone)
            known = rows.get(identity, row)  # a row that is repeated may lack what the first had
            rows[identity] = replace(
                row, time=row.time or known.time, group=row.group or known.group
            )
        return cls(path, platform, list(rows.values()))

    def check_ids(self, found: Iterable[tuple[str, str]]) -> None:
        """`found` has the platform and the id of each hand-in."""
        ids = {number for platform, number in found if platform in ("", self.platform)} - {""}
        listed = {row.identity.platform_id for row in self.rows} - {""}
        if ids and listed and ids.isdisjoint(listed) and not any(row.group for row in self.rows):
            if not any(map(str.isdecimal, ids)):
                raise UserError(f"{ANONYMOUS} To mark them first, leave out --roster.")
            raise UserError(
                f"No id in {self.path} belongs to a hand-in. Download the list of this very "
                "assignment: Moodle numbers the students anew for each."
            )


def _listed(
    table: Table, row: list[str], identity: Identity, platform: str, zone: tzinfo | None
) -> Listed:
    time = Time.read(written, zone) if (written := _written_time(table, row)) else None
    status = PLATFORMS[platform or "moodle"].status(table.cell(row, "status"))
    try:
        if status.extension:
            read_moment(status.extension, zone)
    except ValueError as error:
        raise ValueError(f"The extension {error}") from None
    return Listed(identity, time, table.cell(row, "group") if platform == "moodle" else "", status)


def _bare_names(table: Table) -> dict[int, Identity]:
    """A list with no heading is read if it has nothing but names."""
    names = {number: tidy(" ".join(row)) for number, row in table.rows.items()}
    if any(len(row) > 2 or "@" in "".join(row[1:]) for row in table.rows.values()):
        return {}
    return {number: Identity(name) for number, name in names.items()}


def _written_time(table: Table, row: list[str]) -> str:
    """From one column, or from two. A bare "Date" or "Time" counts only as the other half."""

    def first(*meanings: str) -> str:
        cells = (table.cell(row, meaning) for meaning in meanings)
        return next((cell for cell in cells if any(map(str.isdigit, cell))), "")

    if not first("time", "submission day", "submission hour"):
        return ""
    return joined(first("time", "submission day", "day"), first("submission hour", "hour"))
