"""For each platform: the file with the marks, and the feedback of those whose mark is in it."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from grading.handins.people import read_people
from grading.harness.errors import UserError
from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.reports.summary import short_summary
from grading.spreadsheet import CsvValue, csv_text

from .excel import for_excel, number_or_text
from .feedback import Feedback, for_canvas, for_ilias, for_moodle, for_openolat
from .filling import fill
from .grades import Export, Policy
from .platforms import canvas_sheet, moodle_sheet


def to_moodle(
    path: Path, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    sheet = moodle_sheet(path)
    if feedback is None:
        return fill(sheet, marks, policy)

    def comment(mark: Mark) -> str:
        """Moodle shows it as HTML."""
        text = escape("\n".join(short_summary(mark, feedback.exercises)), quote=False)
        return text.replace("\n", "<br>")

    export, table = fill(sheet, marks, policy, comment), sheet.table
    people, written = read_people(table), export.written.items()
    for_moodle(feedback, [(m, people[n], table.cell(table.rows[n], "group")) for n, m in written])
    return export


def to_canvas(
    path: Path, column: str | None, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    export = fill(canvas_sheet(path, marks[0].assignment, column), marks, policy)
    if feedback:
        for_canvas(feedback, list(export.written.values()))
    return export


def to_ilias(marks: Sequence[Mark], policy: Policy, feedback: Feedback | None) -> Export:
    """A list to type the marks in from, sorted by last name."""
    if not any(mark.platform == "ilias" for mark in marks):
        raise UserError("These hand-ins did not come from ILIAS. Grade its download first.")
    final = sorted(
        filter(policy.is_final, marks), key=lambda mark: (mark.origin or mark.name).casefold()
    )
    rows: list[list[CsvValue]] = [["name", "login", "id", "grade"]]
    rows += [
        [m.name, m.person.login, m.platform_id, number_or_text(policy.grade(m))] for m in final
    ]
    if feedback:
        for_ilias(feedback, final)
    summary = counted(len(final), "grade")
    return Export(for_excel(rows, None), summary, policy.held_back(marks))


def to_openolat(marks: Sequence[Mark], policy: Policy, feedback: Feedback | None) -> Export:
    """To paste into a bulk assessment: a login and a score on each line."""
    logins = Counter(mark.person.login.casefold() for mark in marks if mark.person.login)
    if not logins:
        raise UserError(
            "No student's login is known. Grade OpenOlat's download, or give a --roster with a "
            "column Login."
        )
    final = list(filter(policy.is_final, marks))
    known = [mark for mark in final if logins[mark.person.login.casefold()] == 1]
    rows = [[mark.person.login, number_or_text(policy.grade(mark))] for mark in known]
    if any(isinstance(grade, str) for _, grade in rows):
        raise UserError("OpenOlat takes numbers only. Choose a --scale that gives numbers.")
    remarks = [
        f"{mark.student}: not exported, the login is not certain. Give a --roster with logins."
        for mark in final
        if mark not in known
    ]
    if feedback:
        for_openolat(feedback, known)
    content = csv_text(rows, delimiter="\t").encode()
    remarks = [*policy.held_back(marks), *remarks]
    return Export(content, counted(len(rows), "score"), remarks)
