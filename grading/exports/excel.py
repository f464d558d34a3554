"""A table of grades that Excel opens with a double click."""

import locale
from collections.abc import Sequence
from contextlib import suppress

from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.spreadsheet import CsvValue, csv_text

from .grades import Export, Policy

HEADER = (
    *("student", "name", "email", "assignment", "status"),
    *("late_penalty", "score", "max_score", "grade"),
)
# Excel takes the separator and the decimal mark from the computer's region.
REGIONS = {"us": (",", "."), "ch": (";", "."), "de": (";", ",")}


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
