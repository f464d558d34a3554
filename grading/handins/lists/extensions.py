"""The teacher's list of students who have more time."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from grading.harness.errors import UserError

from ..moments import in_zone, joined, read_moment
from ..name_columns import PERSON_HEADINGS, read_people
from ..tables import Table, read_table, tidy

_DATE = "deadline|due(date)?|until|date"
_HEADINGS = PERSON_HEADINGS | {
    "until": f"(new|extended)({_DATE}|to)|extension(days|until|to)?|(extra)?days|neuefrist"
    "|verlängerung(bis)?|verlängertbis|tage",
    "date": f"{_DATE}|frist|bis|datum",  # beside the others, it may be the old deadline
    "days": "(extension|extra)?days|tage",
    "hour": "time|(uhr)?zeit",
}
_DAY_AND_MONTH = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0?[1-9]|1[0-2])")
_DAYS = re.compile(r"\+?(\d{1,3}(?:[.,]\d\d?)?) ?(?:d|days?|tage?)?", re.I)


@dataclass(frozen=True)
class Grant:
    who: str
    until: datetime
    place: str  # in the file, for messages
    text: str  # as `read_until` reads it


def read_extensions(path: Path, due: datetime, zone: tzinfo | None) -> list[Grant]:
    table = read_table(path, _HEADINGS)
    extensions = []
    for number, (who, text) in _pairs(table).items():
        with table.at(number):
            if not who or not text:
                raise ValueError("Give a student, then a new deadline or a number of days.")
            until = read_until(text, due, zone)
            if until < due:
                raise ValueError(f"{text!r} is before the deadline. Give a later date.")
            extensions.append(Grant(who, until, f"{path}, row {number}", text))
    return extensions


def _pairs(table: Table) -> dict[int, tuple[str, str]]:
    if "date" in table.columns and "until" not in table.columns:
        dates = [table.header[index] for index in table.headed(_HEADINGS["date"])]
        if dates[1:]:
            raise UserError(
                f"{table.path} has {' and '.join(map(repr, dates))}. Call one 'New deadline'."
            )
        table = replace(table, columns=table.columns | {"until": table.columns["date"]})
    if "until" not in table.columns or not table.columns.keys() & PERSON_HEADINGS:
        cells = {number: [*map(tidy, row), "", ""] for number, row in table.rows.items()}
        return {n: (row[0], _with_hour(row[1], row[2])) for n, row in cells.items()}
    who = {n: p.email or p.platform_id or p.name for n, p in read_people(table).items()}
    is_days = table.columns.get("days") == table.columns["until"]
    return {
        number: (who.get(number, ""), _with_hour(text, table.cell(row, "hour"), is_days))
        for number, row in table.rows.items()
        if (text := table.cell(row, "until"))
    }


def _with_hour(until: str, hour: str, is_days: bool = False) -> str:
    if _DAYS.fullmatch(until):
        return f"{until} days" if is_days and until[-1].isdigit() else until
    both = joined(until, hour)
    return until if both == hour else both  # the third column may be a remark


def read_until(text: str, due: datetime, zone: tzinfo | None) -> datetime:
    if _DAY_AND_MONTH.fullmatch(text):
        raise ValueError(
            f"{text!r} is ambiguous: it could be a date or a number of days. "
            f"Write a date like {due:%Y-%m-%d}, or write '{text} days'."
        )
    if days := _DAYS.fullmatch(text):
        on_the_clock = due.astimezone(zone).replace(tzinfo=None)
        return in_zone(on_the_clock + timedelta(days=float(days[1].replace(",", "."))), zone)
    return read_moment(text, zone)
