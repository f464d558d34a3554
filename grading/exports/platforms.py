"""Finds the grade column and its maximum in Moodle's and Canvas's files."""

import re
from pathlib import Path

from grading.handins.people import PERSON_HEADINGS, read_people
from grading.handins.roster import GROUP_HEADINGS, is_draft
from grading.handins.tables import Table, read_table, tidy
from grading.harness.errors import UserError

from .filling import Sheet

_MOODLE_HEADINGS = (
    PERSON_HEADINGS
    | GROUP_HEADINGS
    | {
        "grade": "grade|bewertung",
        "maximum": "maximumgrade|bestwertung|maximalebewertung",
        "comments": "feedbackcomments|feedbackalskommentar",
        "scale": "scale|skala",
        "changeable": "gradecanbechanged|bewertungkanngeändertwerden",
        "graded at": "lastmodifiedgrade|zuletztgeändertbewertung",
        "online text": "onlinetext|texteingabeonline",
    }
)
_LOCKED = "Moodle would skip the row, since its grade is locked or overridden in the gradebook."
_DRAFT = "Moodle has the work as a draft, which was not submitted."
_BOX = (
    '"Allow updating records that have been modified more recently in Moodle '
    'than in the spreadsheet"'
)
_TICK_ALWAYS = f"Moodle cannot read German dates, and skips rows that it has graded. Tick {_BOX}."
_TICK_IF_NEWER = f"If grades have changed in Moodle since this download, tick {_BOX}."
_NOT_ASSIGNED = "Canvas would ignore it, since the assignment is not assigned to them (N/A)."
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")


def moodle_sheet(path: Path) -> Sheet:
    table = read_table(path, _MOODLE_HEADINGS)
    rows = [number for number, person in read_people(table).items() if person.platform_id]
    if not rows or "grade" not in table.columns:
        raise UserError(
            f"{path} is not a Moodle grading worksheet in English or German. In the assignment, "
            "turn on the feedback type 'Offline grading worksheet', then download the worksheet."
        )
    first, cells = table.rows[rows[0]], {number: table.rows[number] for number in rows}
    items = first[table.columns["scale"]].splitlines() if "scale" in table.columns else []
    is_german = "bewertung" in table.header[table.columns["grade"]].lower()
    return Sheet(
        *(table, table.columns["grade"], table.cell(first, "maximum"), ",", "moodle"),
        items=tuple(filter(None, map(tidy, items))),
        skipped={
            number: _LOCKED
            for number, row in cells.items()
            if table.cell(row, "changeable").lower() in ("no", "nein")
        },
        cautions={number: _DRAFT for number, row in cells.items() if is_draft(table, row)},
        boxes={
            number: _TICK_ALWAYS if is_german else _TICK_IF_NEWER
            for number, row in cells.items()
            if re.search(r"\d", table.cell(row, "graded at"))
        },
    )


def canvas_sheet(path: Path, assignment: str, heading: str | None) -> Sheet:
    table = read_table(path, PERSON_HEADINGS | {"section": "section"})
    if not {"id", "section"} <= table.columns.keys():
        raise UserError(
            f"{path} is not a Canvas gradebook: it needs the columns Student, ID and Section. "
            "In Canvas, open Grades and choose Export."
        )
    column = _canvas_column(table, assignment, heading)
    # "Points Possible" is the row with a number in that column, but no student's id.
    cells = [tidy(row[column]) for row in table.rows.values() if not table.cell(row, "id")]
    maximum = next((cell for cell in cells if re.search(r"\d", cell)), "")
    # Canvas reads decimal commas only in a file with semicolons.
    delimiter = ";" if table.delimiter == ";" else ","
    skipped = {n: _NOT_ASSIGNED for n, row in table.rows.items() if tidy(row[column]) == "N/A"}
    return Sheet(table, column, maximum, delimiter, "canvas", skipped=skipped)


def _canvas_column(table: Table, assignment: str, heading: str | None) -> int:
    headings = list(map(tidy, table.header))
    first = table.columns["section"] + 1
    columns = {index: each for index, each in enumerate(headings) if index >= first and each}
    with_id = {index: each for index, each in columns.items() if _CANVAS_ASSIGNMENT.fullmatch(each)}
    offered = with_id or columns
    if heading:
        fits = [index for index, each in columns.items() if heading.lower() in _names(each)]
    else:
        word = re.compile(rf"(?<![^\W_]){re.escape(assignment)}(?![^\W_])", re.I)
        fits = [index for index, each in offered.items() if word.search(each)]
        if not fits and len(offered) == 1:
            rows = [table.rows[number] for number in read_people(table)]
            fits = [i for i in offered if all(tidy(row[i]) in ("", "N/A") for row in rows)]
    if len(fits) != 1:
        choices = ", ".join(map(repr, offered.values())) or "none yet; create it in Canvas first"
        raise UserError(f"Say with --column which column of {table.path} to fill: {choices}.")
    return fits[0]


def _names(heading: str) -> tuple[str, ...]:
    """A column answers to its heading, its title and its id."""
    found = _CANVAS_ASSIGNMENT.fullmatch(heading := heading.lower())
    return (heading, *found.groups()) if found else (heading,)
