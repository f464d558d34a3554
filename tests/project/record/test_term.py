"""A whole term, with the real grader, down to the term sheet."""

import pytest

from grading.record.results import Results

from .term import DEADLINE, ON_TIME


def test_a_group_a_rename_a_mail_and_an_interruption(real_term, monkeypatch):
    term, work = real_term, real_term.work
    sheet = term.worksheet(
        (1, "Old Name"), (2, "Pairs Up"), (3, "Sends Mail", "-"), (4, "Idle", "-")
    )
    download = term.moodle(
        {"Old Name_1": work("digits", 2, "Tens."), "Pairs Up_2": work("digits", 1)}
    )
    term.grade("digits", download, "--roster", sheet, *DEADLINE)
    term.mark_by_hand("digits", "Old_Name_1", 1, "why")
    mail = term.file("digits.py", work("digits", 2)["digits.py"])
    term.grade("digits", mail, "--student", "Sends Mail", "--submitted", "2026-03-28 12:00")

    sheet = term.worksheet(
        (2, "New Name", ON_TIME, "Red", "old.name@example.org"),
        (3, "Pairs Up", ON_TIME, "Red"),
        (1, "Sends Mail", ON_TIME, "Blue"),
    )
    download = term.moodle({"Red_1": work("letters", 2), "Blue_2": work("letters", 1)})
    with monkeypatch.context() as patch:
        patch.setattr(Results, "keep", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        term.grade("letters", download, "--roster", sheet, status=130)
    assert {row["grade"] for row in term.export("term")} == {""}
    term.grade("letters")
    term.mark_by_hand("letters", "Pairs_Up_2", 8)

    rows = term.export("term", "--weights", "digits=2,letters=1", "--scale", "swiss")
    columns = ("name", "digits_score", "letters_score", "percent", "grade", "status")
    assert [[row[column] for column in columns] for row in rows] == [
        ["Idle", "", "", "", "", "digits missing; letters missing"],
        ["New Name", "5", "10", "80.95", "5", "final"],
        ["Pairs Up", "1", "8", "36.19", "2.8", "final"],
        ["Sends Mail", "3.6", "4", "47.62", "3.4", "final"],
    ]


@pytest.fixture
def half_done(term):
    term.grade("digits", term.download({"one": term.work("digits", 2, "Tens.")}))
    term.grade(
        "letters", term.download({"one": term.work("letters", 2), "two": term.work("letters", 1)})
    )
    return term


def test_what_is_open_is_shown_and_not_averaged_away(half_done):
    assert [(row["digits"], row["grade"]) for row in half_done.export("term")] == [
        ("pending", ""),
        ("missing", ""),
    ]
    rows = half_done.export("term", "--missing-as-zero", "--scale", "bands:0=F,20=C")
    assert [row["grade"] for row in rows] == ["", "C"]
    assert [row["grade"] for row in half_done.export("term", "--weights=letters=1")] == [
        "100",
        "40",
    ]
    assert "digits is left out" in half_done.said


@pytest.mark.parametrize(
    "weights", ["digits=1,5,letters=1", "digits=1,digits=2", "digits=0", "a9=1", ""]
)
def test_weights_are_not_guessed(half_done, weights):
    half_done.export("term", "--weights", weights, status=2)
    assert "--weights" in half_done.said
