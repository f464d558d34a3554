"""For a platform: the file with the marks, and the feedback of those whose mark is in it."""

from collections.abc import Sequence
from pathlib import Path

from grading.handins.people import read_people
from grading.handins.platforms.base import ListUpload, SheetUpload
from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.reports.summary import short_summary
from grading.spreadsheet import csv_text

from .excel import for_excel, number_or_text
from .feedback import Feedback
from .filling import fill
from .grades import Export, Policy


def in_sheet(
    upload: SheetUpload,
    path: Path,
    column: str | None,
    marks: Sequence[Mark],
    policy: Policy,
    feedback: Feedback | None,
) -> Export:
    sheet = upload.read(path, marks[0].assignment, column)
    if feedback is None:
        return fill(sheet, marks, policy)
    export = fill(sheet, marks, policy, lambda m: "\n".join(short_summary(m, feedback.exercises)))
    table, people, written = sheet.table, read_people(sheet.table), export.written.items()
    upload.pack(feedback, [(m, people[n], table.cell(table.rows[n], "group")) for n, m in written])
    return export


def in_list(
    upload: ListUpload, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    grades = {m.student: number_or_text(policy.grade(m)) for m in marks if policy.is_final(m)}
    rows, listed = upload.rows(marks, grades, remarks := policy.held_back(marks))
    if feedback:
        upload.pack(feedback, listed)
    content = (
        csv_text(rows, upload.delimiter).encode() if upload.delimiter else for_excel(rows, None)
    )
    return Export(content, counted(len(listed), "grade"), remarks)
