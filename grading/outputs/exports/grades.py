"""Which marks are final, how they are written, and their table for Excel."""

import locale
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.support.spreadsheet import CsvValue, csv_text

from .scales import Linear, Scale, percent_of, read_scale

_NOT_FINAL = {
    "missing": "handed in nothing (--missing-as-zero gives no points instead)",
    "excused": "they are excused",
    "refused": "the hand-in could not be read",
    "error": "the grader failed; run `celltower grade` again",
    "unfinished": "it has not been graded as things stand; run `celltower grade` with the download",
}
HEADER = (
    *("student", "name", "email", "assignment", "status"),
    *("late_penalty", "score", "max_score", "grade"),
)
# Excel takes the separator and the decimal mark from the computer's region.
REGIONS = {"us": (",", "."), "ch": (";", "."), "de": (";", ",")}


@dataclass(frozen=True)
class Policy:
    scale_name: str = "points"
    round_to: str | None = None
    missing_as_zero: bool = False

    def scale(self, maximum: float) -> Scale:
        return read_scale(self.scale_name, self.round_to, maximum)

    def is_final(self, mark: Mark) -> bool:
        is_zero = mark.status == "missing" and not mark.doubts
        return mark.status == "graded" or (is_zero and self.missing_as_zero)

    def grade(self, mark: Mark, maximum: float | None = None) -> str | float:
        """One that was entered as a grade stays as it is, unless another scale is asked for."""
        is_unscaled = self.scale_name == "points" and maximum in (None, mark.max_score)
        stays = mark.scale and (is_unscaled or self.scale_name == mark.scale)
        if stays and mark.status == "graded":
            return read_scale(mark.scale, self.round_to or "0.01", 0).grade(percent(mark))
        return self.scale(maximum or mark.max_score).grade(percent(mark))

    def held_back(self, marks: Sequence[Mark]) -> list[str]:
        return [f"{m.student}: no grade, {_reason(m)}." for m in marks if not self.is_final(m)]


def percent(mark: Mark) -> float:
    if mark.scale and isinstance(scale := read_scale(mark.scale, None, 0), Linear):
        return scale.percent(mark.score)
    return percent_of(mark.score, mark.max_score)


@dataclass(frozen=True)
class Export:
    content: bytes
    summary: str
    remarks: Sequence[str] = ()


def _reason(mark: Mark) -> str:
    if mark.doubts and mark.status != "unfinished":
        texts = " ".join(doubt.text for doubt in mark.doubts)
        return f"it needs another look ({texts.rstrip('.')})"
    return _NOT_FINAL.get(mark.status) or f"{counted(mark.pending, 'answer')} still to be marked"


def excel_table(marks: Sequence[Mark], policy: Policy, region: str | None) -> Export:
    rows = [HEADER, *(_row(mark, policy) for mark in marks)]
    summary = counted(sum(map(policy.is_final, marks)), "grade")
    return Export(for_excel(rows, region), summary, policy.held_back(marks))


def for_excel(rows: Sequence[Sequence[CsvValue]], region: str | None) -> bytes:
    return csv_text(rows, *REGIONS[region or _own_region()]).encode("utf-8-sig")


def _row(mark: Mark, policy: Policy) -> list[CsvValue]:
    who = [mark.student, mark.name, mark.email, mark.assignment, mark.status]
    if not policy.is_final(mark):
        return [*who, None, None, mark.max_score, None]
    score = min(mark.score, mark.max_score)
    return [*who, mark.late_penalty, score, mark.max_score, number_or_text(policy.grade(mark))]


def number_or_text(grade: str | float) -> CsvValue:
    is_number = isinstance(grade, str) and grade.replace(".", "", 1).isdecimal()
    return float(grade) if is_number else grade


def _own_region() -> str:
    before = locale.setlocale(locale.LC_NUMERIC)
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    marks = locale.localeconv()
    locale.setlocale(locale.LC_NUMERIC, before)
    if marks["decimal_point"] == ",":
        return "de"
    return "us" if marks["thousands_sep"] == "," else "ch"
