"""What `nbgrader export` writes. Each folder's nbgrader_config.py names this class."""

import csv
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from grading.folder import read_marks


class FinalMarks(CsvExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Gradebook) -> None:
        """nbgrader's table, with the record's marks. One that is not final is left empty."""
        final = {
            (mark.assignment, mark.student): (mark.counted.earned, mark.late_penalty, mark.score)
            for assignment in gradebook.assignments
            for mark in read_marks(Path.cwd(), assignment.name)
            if mark.status == "graded"
        }
        super().export(gradebook)
        with Path(self.to).open("r+", encoding="locale", newline="") as file:
            table = csv.DictReader(file.readlines())
            file.seek(0)
            file.truncate()
            writer = csv.DictWriter(file, table.fieldnames or [])
            writer.writeheader()
            for row in table:
                points = final.get((row["assignment"], row["student_id"]), ("", "", ""))
                columns = "raw_score", "late_submission_penalty", "score"
                writer.writerow(row | dict(zip(columns, points, strict=True)))
