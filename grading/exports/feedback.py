"""The zip that takes each student's feedback back to the platform."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from grading.files import OUR_ZIP
from grading.folder import Folder
from grading.harness.language import tr
from grading.harness.report.notebooks import notebook_report
from grading.harness.report.table import report
from grading.harness.text import printable
from grading.marks.mark import Mark
from grading.reports.exercises import Exercise, read_exercises
from grading.reports.listing import read_listing
from grading.reports.pages import feedback_page
from grading.reports.summary import short_summary
from grading.run.result import CODE


@dataclass
class Feedback:
    """Collects the files of one assignment. Each is made from the marks as they stand."""

    title: str
    exercises: Mapping[str, Exercise]
    language: str
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, out: Path, assignment: str) -> "Feedback":
        coursework = Folder(out).school.assignments[assignment]
        exercises = read_exercises(out, assignment, as_spoken=True)
        return cls(coursework.heading, exercises, coursework.language)

    def page(self, mark: Mark, name: str = "") -> bytes:
        mark = replace(mark, name=name or mark.name)
        return feedback_page(self.title, mark, self.exercises).encode("utf-8", "replace")

    def annotated(self, mark: Mark) -> str:
        """The student's code, with the feedback above it and the line comments in it."""
        parts = [self.title, "\n".join(short_summary(mark, self.exercises))]
        if mark.result:
            parts.append(report(mark.result.code))
            parts += [notebook_report(mark.result.notebooks)] if mark.result.notebooks else []
        lines = [f"# {line}".rstrip() for line in printable("\n\n".join(parts)).split("\n")]
        listing = read_listing(mark.handin.files, mark.parts[CODE].comments.get(CODE, ""))
        for name, code in listing.files.items():
            lines += ["", f"# ---- {name} ----"]
            for line in code:
                indent = line.text[: len(line.text) - len(line.text.lstrip())]
                said = (tr("Your teacher: {comment}", comment=text) for text in line.comments)
                lines += [f"{indent}# >>> {printable(text)}" for text in said]
                lines.append(line.text)
        return "\n".join([*lines, ""])

    def leave_out(self, mark: Mark, why: str) -> None:
        self.remarks.append(f"{mark.student}: no feedback in the zip, {why}.")


def is_ours(path: Path) -> bool:
    """Whether an earlier export wrote this zip. Any other may be the teacher's download."""
    return path.read_bytes().endswith(OUR_ZIP)
