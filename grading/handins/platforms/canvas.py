"""Canvas: <name>[_LATE]_<user id>_<attachment id>_<file>, the gradebook and re-uploaded files.

The name and the file may hold numbers too, so one file name can have several readings.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grading.harness.errors import UserError
from grading.support.files import zipped

from ..files import File
from ..identity import Identity
from ..name_columns import PERSON_HEADINGS, read_people, with_names_defused
from ..tables import Table, read_table, tidy
from .base import (
    PAGE,
    Filled,
    Found,
    Parcel,
    Platform,
    Recipient,
    Rows,
    SheetUpload,
    Upload,
    Worksheet,
)

_ANONYMOUS = re.compile(r"(LATE_|late_)?anon_([A-Za-z\d]+)_(\d{1,18})_(.+)")
_TWO_NUMBERS = re.compile(r"(?:^|(?<=_))(?=([1-9]\d*)_([1-9]\d{0,17})_(.+))")
_LATE = re.compile(r"(?:^|_)(?:LATE|late)$")
_TEXT_OR_LINK = re.compile(r"(.+?)(_LATE|_late)?_([1-9]\d*)_((?:text|link)\.html)")
_ANONYMOUS_TEXT = re.compile(r"(LATE_|late_)?anon_([A-Za-z\d]+)_()((?:text|link)\.html)")
_NOT_ASSIGNED = "Canvas would ignore it, since the assignment is not assigned to them (N/A)."
_ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")


def read(entries: list[File]) -> Found:
    by_path, students = uploads(entries), dict[tuple[str, str], Upload]()
    for found in filter(None, (by_path.get(entry.path) for entry in entries)):
        upload = students.setdefault((found.platform_id, found.name), replace(found, entries=[]))
        upload.entries += found.entries
        upload.marked_late = upload.marked_late or found.marked_late
    return Found(list(students.values()))


def uploads(entries: list[File]) -> dict[str, Upload]:
    """By path, for those entries that Canvas named."""
    found = {entry.path: ways for entry in entries if (ways := readings(entry))}
    plain = [ways[0] for ways in found.values() if len(ways) == 1]
    students = {(upload.name, upload.platform_id) for upload in plain}
    lengths = {len(str(upload.entries[0].upload)) for upload in plain}

    def evidence(upload: Upload) -> tuple[bool, bool, int]:
        """A student whom another file names; an attachment id like the class's; long ids."""
        attachment = upload.entries[0].upload
        is_known = (upload.name, upload.platform_id) in students
        return is_known, len(str(attachment)) in lengths, min(int(upload.platform_id), attachment)

    chosen = {}
    for path, ways in found.items():
        best = chosen[path] = max(ways, key=evidence) if ways[1:] else ways[0]
        if sum(len(way.platform_id) > 2 < len(str(way.entries[0].upload)) for way in ways) > 1:
            doubt = f"{path} was read as a file of Canvas's student {best.platform_id}."
            best.warnings = () if evidence(best)[0] else (f"{doubt} Check that id.",)
    return chosen


def readings(entry: File) -> list[Upload]:
    def reading(name: str, late: object, user: str, attachment: str, file: str) -> Upload:
        # The dates in a platform's zip may be those of the download.
        own = replace(
            entry, parts=(file,), time=None, upload=int(attachment or 0), origin=entry.name
        )
        return Upload(name or "anon", user, [own], marked_late=bool(late), platform="canvas")

    if len(entry.parts) > 1:
        return []
    if match := _ANONYMOUS.fullmatch(entry.name) or _ANONYMOUS_TEXT.fullmatch(entry.name):
        return [reading("anon", *match.groups())]
    match = _TEXT_OR_LINK.fullmatch(entry.name)
    if match and not re.search(r"_\d{3,}$", match[1]):  # else a file of that name was attached
        return [reading(match[1], match[2], match[3], "", match[4])]
    return [
        reading(*_LATE.subn("", entry.name[: match.start()].removesuffix("_")), *match.groups())
        for match in _TWO_NUMBERS.finditer(entry.name)
    ]


def canvas_sheet(path: Path, assignment: str, heading: str | None) -> Worksheet:
    table = read_table(path, PERSON_HEADINGS | {"section": "section"})
    if not {"id", "section"} <= table.columns.keys():
        raise UserError(
            f"{path} is not a Canvas gradebook: it needs the columns Student, ID and Section. "
            "In Canvas, open Grades and choose Export."
        )
    column = _column(table, assignment, heading)
    # "Points Possible" is the row with a number in that column, but no student's id.
    cells = [tidy(row[column]) for row in table.rows.values() if not table.cell(row, "id")]
    maximum = next((cell for cell in cells if re.search(r"\d", cell)), "")
    # Canvas reads decimal commas only in a file with semicolons.
    delimiter = ";" if table.delimiter == ";" else ","
    skipped = {n: _NOT_ASSIGNED for n, row in table.rows.items() if tidy(row[column]) == "N/A"}
    return Worksheet(table, column, maximum, delimiter, "canvas", skipped=skipped)


def _column(table: Table, assignment: str, heading: str | None) -> int:
    headings = list(map(tidy, table.header))
    first = table.columns["section"] + 1
    columns = {index: each for index, each in enumerate(headings) if index >= first and each}
    with_id = {index: each for index, each in columns.items() if _ASSIGNMENT.fullmatch(each)}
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
    found = _ASSIGNMENT.fullmatch(heading := heading.lower())
    return (heading, *found.groups()) if found else (heading,)


def rows_to_send(sheet: Worksheet, filled: Filled, remarks: list[str]) -> Rows:
    table, rows = sheet.table, []
    for number, old in table.rows.items():
        rows.append(with_names_defused(table, old))
        rows[-1][sheet.column] = filled.grades.get(number, old[sheet.column])
    return [table.header, *rows]


def for_canvas(feedback: Parcel, rows: Sequence[tuple[Recipient, Identity, str]]) -> None:
    """Canvas shows a file under the name of the student's own, so it must be of the same kind."""
    for each, *_ in rows:
        name = each.origin if each.platform == "canvas" else ""
        kind = Path(name).suffix.lower()
        if not name:
            feedback.leave_out(each, "the download has no file of theirs to attach it to")
        elif kind == ".html":
            feedback.files[name] = feedback.page(each)
        elif kind == ".zip":
            feedback.files[name] = zipped({PAGE: feedback.page(each)})
        elif kind in (".ipynb", ".json"):
            feedback.files[name] = _as_notebook(feedback.annotated(each))
        else:
            feedback.files[name] = feedback.annotated(each).encode("utf-8", "replace")


def _as_notebook(code: str) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": code}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


PLATFORM = Platform(
    "canvas",
    read,
    is_flat=True,
    has_lasting_ids=True,
    has_group_files=True,
    upload=SheetUpload("CSV", canvas_sheet, rows_to_send, for_canvas, has_columns=True),
    help="fill in your gradebook export",
    how_to_upload="Upload it with 'Re-Upload Submissions'.",
)
