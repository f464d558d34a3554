"""One gradebook, in which the teacher's marks outlast every regrade."""

import csv
import subprocess
import sys

import pytest
from nbgrader.api import Gradebook
from sqlalchemy import URL

from grading.commands import main
from grading.folder import read_marks

from ..editing import replace_in

SOURCE = "solutions/notebooks/digits/last_digit.md"


def gradebook_of(evening):
    return Gradebook(URL.create("sqlite", database=str(evening.out / "gradebook.db")))


def mark_by_hand(evening, student, score, cell="why", notebook="last_digit"):
    with gradebook_of(evening) as gradebook:
        gradebook.find_grade(cell, notebook, "digits", student).manual_score = score
        gradebook.find_comment(cell, notebook, "digits", student).manual_comment = "Well put."
        gradebook.db.commit()


def nbgrader_totals(evening):
    command = [sys.executable, "-m", "nbgrader", "export"]
    subprocess.run(command, cwd=evening.out, check=True, capture_output=True)
    with (evening.out / "nbgrader.csv").open(encoding="utf-8", newline="") as file:
        return totals({row["student_id"]: row for row in csv.DictReader(file)})


def totals(rows):
    """Those that are final."""
    return {
        name: (float(row["score"]), float(row["max_score"]))
        for name, row in rows.items()
        if row["score"] and row.get("status", "graded") == "graded"
    }


def test_nbgrader_export_agrees_with_lateness_and_manual_marks(evening, tmp_path):
    for student in ("on_time", "late", "extended"):
        evening.hand_in(student)
    (tmp_path / "roster.csv").write_text(
        "Name,Submitted\non_time,2026-03-27 17:59\nlate,2026-03-28 18:01\n"
        'extended,2026-03-29 12:00\n"absent, always",\n',
        encoding="utf-8",
    )
    (tmp_path / "more.csv").write_text("student,until\nextended,2026-03-30\n", encoding="utf-8")
    rows = evening.grade(
        *("--roster", tmp_path / "roster.csv", "--extensions", tmp_path / "more.csv"),
        *("--deadline", "2026-03-27 18:00", "--timezone", "Europe/Zurich", "--late-penalty", 10),
    )
    assert [row["status"] for row in rows.values()] == ["missing", "pending", "pending", "pending"]
    assert "pending / 1" in evening.feedback("late")
    assert [row["score"] for row in rows.values()] == ["0", "6", "4.8", "6"]

    mark_by_hand(evening, "late", 1)
    assert [(m.score, m.status) for m in read_marks(evening.out)][2] == (5.6, "graded")
    assert totals(evening.grade()) == nbgrader_totals(evening)  # the options are remembered
    with gradebook_of(evening) as gradebook:
        late = {
            s.student_id: s.total_seconds_late for s in gradebook.assignment_submissions("digits")
        }
    assert late == {"on_time": 0, "late": 24 * 3600 + 60, "extended": 0}


@pytest.mark.exhaustive
def test_manual_marks_survive_changed_added_and_removed_tests(evening, digits):
    evening.hand_in("solved")
    evening.grade()
    mark_by_hand(evening, "solved", 0.5)
    source = digits.root / SOURCE
    replace_in(source, 'test="last_check" points=2', 'test="renamed_check" points=3')
    replace_in(source, "Why does", '```python test="new" points=1\nassert False\n```\n\nWhy does')
    replace_in(digits.folder / "assignment.toml", "many_digits = 3", "many_digits = 5")
    rows = evening.grade()
    assert totals(rows) == nbgrader_totals(evening) == {"solved": (6 + 3 + 0.5, 11)}
    assert "Well put." in evening.feedback("solved")

    source.unlink()
    row = evening.grade()["solved"]
    assert (row["score"], row["max_score"], nbgrader_totals(evening)) == ("6.5", "6", {})


def test_no_old_automatic_mark_stands(evening, capsys):
    for student in ("dies", "damaged", "withdrawn", "rewrites"):
        evening.hand_in(student)
    evening.grade()
    mark_by_hand(evening, "rewrites", 1)
    mark_by_hand(evening, "withdrawn", 1, cell="code", notebook="code")
    evening.edit_answer("dies", "last", "import os; os._exit(0)")
    evening.edit_answer("rewrites", "why", "On second thoughts.")
    (evening.handins / "damaged" / "last_digit.ipynb").write_bytes(b"{")
    assert main(["withdraw", str(evening.out), "digits", "withdrawn"]) == 0
    rows = evening.grade()
    scores = {student: float(row["score"]) for student, row in rows.items()}
    assert scores == {"damaged": 4, "dies": 4, "rewrites": 7, "withdrawn": 1}
    assert rows["withdrawn"]["status"] == "missing"
    assert "digits: rewrites" in capsys.readouterr().out


def test_a_fault_of_the_grader_is_no_zero(evening, digits):
    evening.hand_in("solved")
    evening.grade()
    replace_in(digits.tests / "test_digits.py", ".value == 7", ".valeu == 7")
    row = evening.grade(status=1)["solved"]
    assert (row["score"], row["status"]) == ("", "error")
    assert "not your fault" in evening.feedback("solved")

    mark_by_hand(evening, "solved", 3, cell="code", notebook="code")
    mark_by_hand(evening, "solved", 1)
    assert evening.grade()["solved"]["score"] == "6"
