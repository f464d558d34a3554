"""What the student and the teacher read about files that were not graded as they came."""

import json

from grading.commands import main


def test_the_teacher_hears_of_extra_files_only_if_points_are_missing(evening, capsys):
    for student, solved in [("complete", 1), ("lacking", 0)]:
        evening.hand_in(student, solved=solved)
        (evening.handins / student / f"{student}.pdf").write_bytes(b"%PDF")
    evening.grade()
    printed = capsys.readouterr().out
    assert "lacking.pdf" in printed and "complete.pdf" not in printed
    assert "not graded: complete.pdf" in evening.feedback("complete")


def test_check_grades_the_code_in_a_notebook_that_is_named_like_code(digits, tmp_path, capsys):
    cell = {"cell_type": "code", "source": digits.reference.read_text(encoding="utf-8")}
    (tmp_path / "digits.py").write_text(json.dumps({"cells": [cell]}), encoding="utf-8")
    main(["check", "digits", str(tmp_path / "digits.py"), "--json"])
    result = json.loads(capsys.readouterr().out)
    assert (result["score"], result["max_score"]) == (4, 4)
