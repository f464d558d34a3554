"""For a platform: the file with the marks, and the feedback of those whose mark is in it."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from grading.handins.name_columns import read_people
from grading.handins.platforms import PLATFORMS
from grading.handins.platforms.base import Filled, ListUpload, Rows, SheetUpload, Worksheet
from grading.harness.errors import UserError
from grading.harness.text import counted, some_of
from grading.marks.mark import Mark
from grading.support.spreadsheet import csv_text, number

from ..feedback import short_summary
from .feedback import Feedback
from .grades import Export, Policy, for_excel, number_or_text
from .rows import owners
from .scales import Linear, percent_of

_EXCUSED = "EX"
_EXCLUDE = "An upload cannot excuse them. In the gradebook, mark their grade as excluded."
_NO_MAXIMUM = "The file names no maximum. Check that the platform uses the same scale."


def in_sheet(
    upload: SheetUpload,
    path: Path,
    column: str | None,
    marks: Sequence[Mark],
    policy: Policy,
    feedback: Feedback | None,
    compare: Callable[[Sequence[Mark], Path], Sequence[Mark]] = lambda marks, _: marks,
) -> Export:
    sheet = upload.read(path, marks[0].assignment, column)
    marks = compare(marks, path) if sheet.platform == "moodle" else marks
    if feedback is None:
        return fill(sheet, marks, policy)
    export = fill(sheet, marks, policy, lambda m: "\n".join(short_summary(m, feedback.exercises)))
    table, people, written = sheet.table, read_people(sheet.table), export.written.items()
    upload.pack(
        feedback, [(m.recipient, people[n], table.cell(table.rows[n], "group")) for n, m in written]
    )
    return export


def in_list(
    upload: ListUpload, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    grades = {m.student: number_or_text(policy.grade(m)) for m in marks if policy.is_final(m)}
    rows, listed = upload.rows(
        [mark.recipient for mark in marks], grades, remarks := policy.held_back(marks)
    )
    if feedback:
        upload.pack(feedback, listed)
    content = (
        csv_text(rows, upload.delimiter).encode() if upload.delimiter else for_excel(rows, None)
    )
    return Export(content, counted(len(listed), "grade"), remarks)


def fill(
    sheet: Worksheet,
    marks: Sequence[Mark],
    policy: Policy,
    comment: Callable[[Mark], str] | None = None,
) -> Export:
    """With `comment`, the column for feedback is filled too, with that plain text."""
    table = sheet.table
    maximum = _maximum(sheet)
    remarks = _check_scale(policy, maximum) if maximum else _check_items(policy, sheet, marks[0])
    owned, strays = owners(table, marks)
    decimal = "," if re.search(r",\d+$", sheet.maximum) else "."
    written, withdrawn = {}, dict[int, str]()
    for row_number, mark in sorted(owned.items()):
        old = table.rows[row_number][sheet.column].strip()
        if not policy.is_final(mark):
            new, remark = _without_mark(sheet, row_number, mark, policy, maximum)
            withdrawn |= {} if new is None else {row_number: new}
            remarks += [f"{mark.student}: {remark}"] if remark else []
            continue
        grade = policy.grade(mark, maximum)
        new = _as_item(grade, sheet) or (
            grade if isinstance(grade, str) else number(grade, decimal)
        )
        if row_number in sheet.skipped:
            remarks.append(f"{mark.student}: {new} is not written. {sheet.skipped[row_number]}")
        elif _is_the_platforms(old, mark, policy, maximum):
            remarks.append(f"{mark.student}: keeps the {old} that was already there.")
        else:
            if old and old != new and _read_number(old) != grade:
                remarks.append(f"{mark.student}: {new} replaces {old}.")
            if row_number in sheet.cautions:
                remarks.append(f"{mark.student}: {sheet.cautions[row_number]}")
            written[row_number] = new
    comments = {number: comment(owned[number]) for number in written} if comment else None
    upload = cast(SheetUpload, PLATFORMS[sheet.platform or "canvas"].upload)
    rows = upload.rows(sheet, Filled(written | withdrawn, comments), remarks)
    for advice in (sheet.boxes, sheet.hidden):
        for each in dict.fromkeys(advice[n] for n in written if n in advice):
            students = [owned[n].student for n in written if advice.get(n) == each]
            remarks.append(f"{each} That concerns {some_of(students)}.")
    summary = f"{counted(len(written), 'grade')} in the column {table.header[sheet.column]!r}"
    content = _content(sheet, rows)
    return Export(
        content,
        summary,
        [*policy.held_back(marks), *strays, *remarks],
        {n: owned[n] for n in written},
    )


def _is_ours(old: str, mark: Mark, policy: Policy, maximum: float | None) -> bool:
    """Whether a grade on the platform is what a mark that was once final comes to."""
    scale = policy.scale(maximum or mark.max_score)
    grades = {scale.grade(percent_of(*each)) for each in mark.earlier_finals}
    grades |= {score for score, _ in mark.earlier_finals if mark.scale}
    return old in grades or _read_number(old) in grades


def _is_the_platforms(old: str, mark: Mark, policy: Policy, maximum: float | None) -> bool:
    """No grade for a hand-in that we lack takes the place of one that was given there."""
    is_set = old not in ("", "-") and not _is_ours(old, mark, policy, maximum)
    return old.upper() == _EXCUSED or (is_set and mark.status == "missing")


def _without_mark(
    sheet: Worksheet, row: int, mark: Mark, policy: Policy, maximum: float | None
) -> tuple[str | None, str]:
    """What to write in the place of a grade, if anything, and what the teacher should know."""
    old, can_clear = sheet.table.rows[row][sheet.column].strip(), sheet.platform == "canvas"
    if row in sheet.skipped or old.upper() == _EXCUSED:
        return None, ""
    if mark.status == "excused" and can_clear:
        return _EXCUSED, f"{_EXCUSED} replaces {old}." if old else ""
    if old in ("", "-"):
        return None, _EXCLUDE if mark.status == "excused" else ""
    if can_clear and mark.status in ("missing", "refused") and _is_ours(old, mark, policy, maximum):
        return "", f"{old} is taken back."
    return (
        None,
        f"the platform has {old}, and the record no final mark. Delete it there if it is void.",
    )


def _maximum(sheet: Worksheet) -> float | None:
    # Moodle never groups thousands, and writes as many decimals as the grade item has.
    if sheet.platform != "moodle" and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", sheet.maximum):
        raise UserError(
            f"The maximum in {sheet.table.path} is {sheet.maximum!r}, where the mark could stand "
            "for decimals or for thousands. Use the file as the platform wrote it."
        )
    maximum = _read_number(sheet.maximum)
    if sheet.maximum and not maximum:
        raise UserError(
            f"The maximum in {sheet.table.path} is {sheet.maximum!r}. "
            "Give the assignment points on the platform, and download the file again."
        )
    return maximum


def _read_number(text: str) -> float | None:
    """The last point or comma is the decimal mark. Others group thousands."""
    found = re.fullmatch(r"(\d{1,3}(?:[.,'’ ]?\d{3})*?)(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}") if found else None


def _check_items(policy: Policy, sheet: Worksheet, mark: Mark) -> list[str]:
    """Every grade that our scale can give must be an item of the platform's."""
    if not sheet.items:
        return [_NO_MAXIMUM]
    scale = policy.scale(mark.max_score)
    if not all(_as_item(scale.grade(tenth / 10), sheet) for tenth in range(1001)):
        steps = len(sheet.items)
        bands = ",".join(f"{100 * i // steps}={item}" for i, item in enumerate(sheet.items))
        raise UserError(
            f"{sheet.table.path} has the scale {', '.join(sheet.items)}, and Moodle skips any "
            f'other grade. Say from which percentage each counts, like --scale "bands:{bands}".'
        )
    return []


def _as_item(grade: str | float, sheet: Worksheet) -> str:
    fits = (item for item in sheet.items if grade in (item, _read_number(item)))
    return next(fits, "")


def _check_scale(policy: Policy, maximum: float) -> list[str]:
    scale = policy.scale(maximum)
    if isinstance(scale, Linear):
        top: float | None = scale.top
    else:
        top = max((_read_number(grade) or 0 for _, grade in scale.points), default=0)
    if not top:
        return ["These grades are not numbers. The platform needs a scale with the same names."]
    mismatch = f"The scale goes up to {top:g}, but the platform's maximum is {maximum:g}."
    if top > maximum:
        raise UserError(f"{mismatch} Change the maximum there, or use --scale points.")
    return [mismatch] if top < maximum else []


def _content(sheet: Worksheet, rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=sheet.delimiter).writerows(rows)
    has_mark = sheet.table.path.read_bytes().startswith(codecs.BOM_UTF8)
    return text.getvalue().encode("utf-8-sig" if has_mark else "utf-8")
