"""Another Python than the student's, and the habits of Windows."""

import sys
from pathlib import Path

import pytest

from grading.commands import main

pytestmark = pytest.mark.usefixtures("no_experiment")
NEWER_SYNTAX = 'def digit_sum(n):\n    return sum(map(int, f"{ {"n": n}["n"] }"))'
NEWER_NAME = (
    "import math\ndef digit_sum(n):\n    return math.sumprod(map(int, str(n)), [1] * len(str(n)))"
)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python is new enough")
def test_code_for_a_newer_python_gets_no_final_zero(evening, capsys):
    evening.hand_in("newer_syntax", NEWER_SYNTAX)
    evening.hand_in("newer_name", NEWER_NAME)
    evening.hand_in("slips", "def digit_sum(n)\n    return 1")
    evening.hand_in("newer_in_a_cell")
    evening.edit_answer(
        "newer_in_a_cell", "last", 'last_digit = lambda n: int(f"{str(n)["" or -1]}")'
    )
    doubted = {student for student, row in evening.grade().items() if row["status"] == "review"}
    assert doubted == {"newer_syntax", "newer_name", "newer_in_a_cell"}
    assert "digits.py, line 3, has 'math.sumprod' member, which needs" in capsys.readouterr().out


def held(monkeypatch, is_held):
    replace = Path.replace

    def refusing(source, target):
        if is_held(Path(target)):
            raise PermissionError(13, "The file is in use by another process", str(target))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr("grading.support.files._PAUSES", [0, 0])


def test_a_table_that_is_open_in_excel_follows_later(evening, monkeypatch, capsys):
    evening.hand_in("solved")
    before = evening.grade()
    evening.hand_in("solved", code="")
    with monkeypatch.context() as patch:
        held(patch, lambda path: path.name == "grades.csv")
        assert evening.grade() == before
        assert "grades.csv is open in another program" in "".join(capsys.readouterr())
    assert evening.grade()["solved"]["score"] == "2"
    assert "you wrote" not in "".join(capsys.readouterr())
    held(monkeypatch, lambda path: path.name == "grades.csv")
    assert main(["remove", str(evening.out), "solved"]) == 2
    assert "still name a removed person" in capsys.readouterr().err


def test_a_scanner_that_holds_each_new_file_for_a_moment_does_no_harm(evening, monkeypatch):
    tries = []
    held(monkeypatch, lambda path: tries.append(path) or len(tries) % 2)
    evening.hand_in("solved")
    assert evening.grade()["solved"]["score"] == "6"
