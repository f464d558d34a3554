"""The class list: gives hand-ins their names and times, and shows who is missing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.language import translatable

from .moments import joined, read_moment
from .people import GROUP_HEADINGS, PERSON_HEADINGS, Person, platform_of, read_people
from .platforms import PLATFORMS
from .platforms.base import Status
from .tables import Table, read_table, tidy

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
NO_FILES = translatable("The roster has a time for this hand-in, but the download has no files.")
ANONYMOUS = (
    "These hand-ins are anonymous, and the gradebook has no anonymous ids. Turn anonymous grading "
    "off, then download the hand-ins again and grade them into the same folder: your marks stay."
)
NOT_LISTED = "Not on the roster."
DRAFT = "Moodle has this as a draft, which was not submitted."


@dataclass(frozen=True)
class Roster:
    path: Path
    people: list[Person]
    times: dict[Person, datetime]
    written_times: dict[Person, str] = field(default_factory=dict)
    groups: dict[str, list[Person]] = field(default_factory=dict)  # Moodle's
    drafts: frozenset[Person] = frozenset()
    platform: str = ""
    statuses: dict[Person, Status] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, zone: tzinfo | None) -> "Roster":
        table = read_table(path, _HEADINGS)
        rows = read_people(table) if table.columns.keys() & PERSON_HEADINGS else _bare_names(table)
        if not rows:
            raise UserError(
                f"There are no students in {path}. It needs a heading row with Name "
                "(or First name and Last name), Email or Username, and a row per student."
            )
        times, written, groups = {}, {}, defaultdict(list)
        platform = platform_of(table)
        for number, person in rows.items():
            if text := _written_time(table, table.rows[number]):
                written[person] = text
                try:
                    times[person] = read_moment(text, zone, default=time.min)
                except ValueError as error:
                    raise table.error(number, error) from None
            if platform == "moodle" and (group := table.cell(table.rows[number], "group")):
                groups[group].append(person)
        statuses = _statuses(table, rows, platform or "moodle", zone)
        drafts = frozenset(person for person, status in statuses.items() if status.is_draft)
        people = list(dict.fromkeys(rows.values()))
        return cls(path, people, times, written, dict(groups), drafts, platform, statuses)

    def check_ids(self, found: Iterable[tuple[str, str]]) -> None:
        """`found` has the platform and the id of each hand-in."""
        ids = {number for platform, number in found if platform in ("", self.platform)} - {""}
        listed = {person.platform_id for person in self.people} - {""}
        if ids and listed and ids.isdisjoint(listed) and not self.groups:
            if not any(map(str.isdecimal, ids)):
                raise UserError(f"{ANONYMOUS} To mark them first, leave out --roster.")
            raise UserError(
                f"No id in {self.path} belongs to a hand-in. Download the list of this very "
                "assignment: Moodle numbers the students anew for each."
            )


def _statuses(
    table: Table, rows: dict[int, Person], platform: str, zone: tzinfo | None
) -> dict[Person, Status]:
    statuses = {}
    for number, person in rows.items():
        statuses[person] = PLATFORMS[platform].status(table.cell(table.rows[number], "status"))
        try:
            if until := statuses[person].extension:
                read_moment(until, zone)
        except ValueError as error:
            raise table.error(number, f"The extension {error}") from None
    return statuses


def _bare_names(table: Table) -> dict[int, Person]:
    """A list with no heading is read if it has nothing but names."""
    names = {number: tidy(" ".join(row)) for number, row in table.rows.items()}
    if any(len(row) > 2 or "@" in "".join(row[1:]) for row in table.rows.values()):
        return {}
    return {number: Person(name) for number, name in names.items()}


def _written_time(table: Table, row: list[str]) -> str:
    """From one column, or from two. A bare "Date" or "Time" counts only as the other half."""

    def first(*meanings: str) -> str:
        cells = (table.cell(row, meaning) for meaning in meanings)
        return next((cell for cell in cells if any(map(str.isdigit, cell))), "")

    if not first("time", "submission day", "submission hour"):
        return ""
    return joined(first("time", "submission day", "day"), first("submission hour", "hour"))


def is_folder_of(found: Person, listed: Person) -> bool:
    """Whether a folder has a participant's own id and name. Moodle 3 puts the group before it."""
    is_named = found.is_anonymous or found.resembles(listed) or found.name.endswith(listed.name)
    return found.platform_id == listed.platform_id and is_named
