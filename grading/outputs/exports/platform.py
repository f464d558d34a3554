"""For a platform: the file with the marks, and the feedback of those whose mark is in it."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from grading.handins.name_columns import read_people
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
    sheet: Worksheet,
    marks: Sequence[Mark],
    policy: Policy,
    feedback: Feedback | None,
) -> Export:
    table, maximum = sheet.table, _maximum(sheet)
    remarks = _check_scale(policy, maximum) if maximum else _check_items(policy, sheet, marks[0])
    owned, strays = owners(table, marks)
    grades: dict[int, str] = {}
    for row, mark in sorted(owned.items()):
        new, said = _Cell(sheet, row, mark, policy, maximum).change()
        grades |= {} if new is None else {row: new}
        remarks += [f"{mark.student}: {each}" for each in said if each]
    written = {row: owned[row] for row in grades if policy.is_final(owned[row])}
    comments = None
    if feedback:
        comments = {n: "\n".join(short_summary(m, feedback.exercises)) for n, m in written.items()}
    rows = upload.rows(sheet, Filled(grades, comments), remarks)
    for advice in (sheet.boxes, sheet.hidden):
        for each in dict.fromkeys(advice[n] for n in written if n in advice):
            students = [mark.student for n, mark in written.items() if advice.get(n) == each]
            remarks.append(f"{each} That concerns {some_of(students)}.")
    if feedback:
        people = read_people(table)
        groups = {n: table.cell(table.rows[n], "group") for n in written}
        upload.pack(feedback, [(m.recipient, people[n], groups[n]) for n, m in written.items()])
    summary = f"{counted(len(written), 'grade')} in the column {table.header[sheet.column]!r}"
    return Export(_content(sheet, rows), summary, [*policy.held_back(marks), *strays, *remarks])


def in_list(
    upload: ListUpload, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    grades = {m.student: number_or_text(policy.grade(m)) for m in marks if policy.is_final(m)}
    remarks = policy.held_back(marks)
    rows, listed = upload.rows([mark.recipient for mark in marks], grades, remarks)
    if feedback:
        upload.pack(feedback, listed)
    content = (
        csv_text(rows, upload.delimiter).encode() if upload.delimiter else for_excel(rows, None)
    )
    return Export(content, counted(len(listed), "grade"), remarks)


@dataclass
class _Cell:
    """Where one student's grade stands in the platform's file."""

    sheet: Worksheet
    row: int
    mark: Mark
    policy: Policy
    maximum: float | None

    def change(self) -> tuple[str | None, list[str]]:
        """What to write there, if anything, and what the teacher should know."""
        old = self.sheet.table.rows[self.row][self.sheet.column].strip()
        return self._graded(old) if self.policy.is_final(self.mark) else self._ungraded(old)

    def _graded(self, old: str) -> tuple[str | None, list[str]]:
        sheet, grade = self.sheet, self.policy.grade(self.mark, self.maximum)
        decimal = "," if re.search(r",\d+$", sheet.maximum) else "."
        plain = grade if isinstance(grade, str) else number(grade, decimal)
        new = _as_item(grade, sheet) or plain
        if self.row in sheet.skipped:
            return None, [f"{new} is not written. {sheet.skipped[self.row]}"]
        # No grade for a hand-in that we lack takes the place of one that was given there.
        is_theirs = old not in ("", "-") and not self._is_ours(old)
        if old.upper() == _EXCUSED or (is_theirs and self.mark.status == "missing"):
            return None, [f"keeps the {old} that was already there."]
        differs = old and old != new and _read_number(old) != grade
        return new, [f"{new} replaces {old}." if differs else "", sheet.cautions.get(self.row, "")]

    def _ungraded(self, old: str) -> tuple[str | None, list[str]]:
        status, can_clear = self.mark.status, self.sheet.platform == "canvas"
        if self.row in self.sheet.skipped or old.upper() == _EXCUSED:
            return None, []
        if status == "excused" and can_clear:
            return _EXCUSED, [f"{_EXCUSED} replaces {old}."] if old else []
        if old in ("", "-"):
            return None, [_EXCLUDE] if status == "excused" else []
        if can_clear and status in ("missing", "refused") and self._is_ours(old):
            return "", [f"{old} is taken back."]
        advice = "Delete it there if it is void."
        return None, [f"the platform has {old}, and the record no final mark. {advice}"]

    def _is_ours(self, old: str) -> bool:
        """Whether a grade on the platform is what a mark that was once final comes to."""
        mark, scale = self.mark, self.policy.scale(self.maximum or self.mark.max_score)
        grades = {scale.grade(percent_of(*each)) for each in mark.earlier_finals}
        grades |= {score for score, _ in mark.earlier_finals if mark.scale}
        return old in grades or _read_number(old) in grades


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
    top = (
        scale.top
        if isinstance(scale, Linear)
        else max(_read_number(g) or 0 for _, g in scale.points)
    )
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
