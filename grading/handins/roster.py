"""The class list: gives hand-ins their names and times, and shows who is missing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time, tzinfo
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.language import translatable

from .moments import joined, read_moment
from .names import spellings
from .people import PERSON_HEADINGS, Person, platform_of, read_people
from .tables import Table, read_table, tidy

GROUP_HEADINGS = {"group": "group|gruppe", "status": "status"}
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
        drafts = frozenset(p for number, p in rows.items() if is_draft(table, table.rows[number]))
        people = list(dict.fromkeys(rows.values()))
        return cls(path, people, times, written, dict(groups), drafts, platform)

    def check_ids(self, found: Iterable[tuple[str, str]]) -> None:
        """`found` has the platform and the id of each hand-in."""
        ids = {number for platform, number in found if platform in ("", self.platform)} - {""}
        listed = {person.platform_id for person in self.people} - {""}
        if ids and listed and ids.isdisjoint(listed) and not self.groups:
            raise UserError(
                f"No id in {self.path} belongs to a hand-in. Download the list of this very "
                "assignment: Moodle numbers the students anew for each."
            )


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


def is_draft(table: Table, row: list[str]) -> bool:
    return table.cell(row, "status").lower().startswith(("draft", "entwurf"))


def group_named(folder: str, groups: Iterable[str]) -> str:
    """The one group that Moodle would have given this folder. It drops some punctuation."""
    alike = [group for group in groups if spellings(group) & spellings(folder)]
    return folder if folder in alike else alike[0] if len(alike) == 1 else ""


def is_folder_of(found: Person, listed: Person) -> bool:
    """Whether a folder has a participant's own id and name. Moodle 3 puts the group before it."""
    is_named = found.is_anonymous or found.resembles(listed) or found.name.endswith(listed.name)
    return found.platform_id == listed.platform_id and is_named
