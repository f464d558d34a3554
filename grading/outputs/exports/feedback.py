"""The zip that takes each student's feedback back to the platform."""

from grading.folder import Folder
from grading.handins.platforms.base import Recipient
from grading.harness.language import tr
from grading.harness.report import notebook_report, report
from grading.harness.text import printable

from ..feedback import feedback_page, short_summary
from ..listing import read_listing
from ..notebooks import read_exercises

OUR_ZIP = b"Feedback from celltower"  # any other zip may be the teacher's download


class Feedback:
    """Collects the files of one assignment. Each is made from the marks as they stand."""

    def __init__(self, folder: Folder, assignment: str) -> None:
        coursework = folder.school.assignments[assignment]
        self.title, self.language = coursework.heading, coursework.language
        self.exercises = read_exercises(folder.out, assignment, as_spoken=True)
        self.marks = {mark.student: mark for mark in folder.marks(assignment)}
        self.files: dict[str, bytes] = {}
        self.remarks: list[str] = []

    def page(self, to: Recipient, name: str = "") -> bytes:
        page = feedback_page(self.title, self.marks[to.student], self.exercises, name)
        return page.encode("utf-8", "replace")

    def annotated(self, to: Recipient) -> str:
        """The student's code, with the feedback above it and the line comments in it."""
        mark = self.marks[to.student]
        parts = [self.title, "\n".join(short_summary(mark, self.exercises))]
        if mark.result:
            parts.append(report(mark.result.code))
            parts += [notebook_report(mark.result.notebooks)] if mark.result.notebooks else []
        lines = [f"# {line}".rstrip() for line in printable("\n\n".join(parts)).split("\n")]
        listing = read_listing(mark)
        for name, code in listing.files.items():
            lines += ["", f"# ---- {name} ----"]
            for line in code:
                indent = line.text[: len(line.text) - len(line.text.lstrip())]
                said = (tr("Your teacher: {comment}", comment=text) for text in line.comments)
                lines += [f"{indent}# >>> {printable(text)}" for text in said]
                lines.append(line.text)
        return "\n".join([*lines, ""])

    def leave_out(self, to: Recipient, why: str) -> None:
        self.remarks.append(f"{to.student}: no feedback in the zip, {why}.")
