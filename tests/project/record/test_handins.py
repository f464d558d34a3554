"""`grade` adds to the record, and takes nothing that it should not."""

import json
import subprocess

import pytest

from ..editing import replace_in
from .term import DEADLINE, ON_TIME, contents

LATE = "2026-03-28 09:00"


@pytest.fixture
def graded(term):
    """Two students of `letters`, one with 4 points and one with 10."""
    work = {"Tries Again_1": term.work("letters", 1), "Is Done_2": term.work("letters", 2)}
    sheet = term.worksheet((1, "Tries Again"), (2, "Is Done"), (3, "Sends Mail", "-"))
    term.first = [term.moodle(work), "--roster", sheet]
    term.grade("letters", *term.first, *DEADLINE)
    return term


def resubmit(term, passes, time=LATE):
    sheet = term.worksheet((1, "Tries Again", time), (2, "Is Done"))
    download = term.moodle({"Tries Again_1": term.work("letters", passes)})
    return term.grade("letters", download, "--roster", sheet)


def test_a_late_student_changes_nobody_else(graded):
    before = graded.marks("letters")
    assert resubmit(graded, 2) == before | {"Tries_Again_1": "9 graded"}
    assert graded.log()[-1] == (
        *("letters", "Tries_Again_1", "total", "4 of 10, graded", "9 of 10, graded"),
        "The hand-in from download.zip counts. The late penalty went from 0 % to 10 %.",
    )


def test_an_old_download_changes_nothing(graded):
    newest = resubmit(graded, 2)
    assert graded.grade("letters", *graded.first) == newest
    assert "Tries_Again_1: This is an earlier hand-in" in graded.said
    assert resubmit(graded, 0, "2026-03-01 12:00") == newest


def test_going_back_to_earlier_files_counts(graded):
    resubmit(graded, 2)
    assert resubmit(graded, 1, "2026-03-29 09:00")["Tries_Again_1"] == "3.2 graded"


def test_new_files_with_the_old_worksheet_are_shown(graded):
    graded.grade("letters", graded.moodle({"Tries Again_1": graded.work("letters", 2)}))
    assert "the roster's time has not" in graded.said
    assert resubmit(graded, 2)["Tries_Again_1"] == "9 graded"
    assert "the roster's time has not" not in graded.said


def test_a_regrade_needs_neither_the_download_nor_the_roster(graded):
    for path in graded.first[::2]:
        path.unlink()
    graded.out = graded.out.rename(graded.out.with_name("moved"))
    graded.set_points("letters", "test_short", 5)
    assert graded.grade("letters")["Is_Done_2"] == "11 graded"
    assert graded.log()[-1][-1] == "The points of the assignment changed."


def test_a_helper_in_another_assignments_tests_counts(term):
    helper = term.course / "tests/digits/helper.py"
    helper.write_text("LIMIT = 1", encoding="utf-8")
    term.grade("letters", term.download({"one": term.work("letters", 2)}))
    replace_in(helper, "1", "2")
    assert term.grade("letters") and "0 graded anew" in term.said
    (term.course / "tests/letters/uses.py").write_text(
        "from ..digits import helper", encoding="utf-8"
    )
    term.grade("letters")
    replace_in(helper, "2", "3")
    assert term.grade("letters") and "1 graded anew" in term.said


@pytest.mark.parametrize("who", ["Sends Mail", "sends.mail@example.org", "Sends_Mail_3", "3"])
def test_one_file_by_mail(graded, who):
    file = graded.file("letters.py", graded.work("letters", 2)["letters.py"])
    assert graded.grade("letters", file, "--student", who)["Sends_Mail_3"] == "10 review"
    assert "nothing is deducted" in graded.said
    marks = graded.grade("letters", file, "--student", who, "--submitted", LATE)
    assert marks["Sends_Mail_3"] == "9 graded"
    assert graded.grade("letters", *graded.first) == marks
    assert sorted(page.stem for page in graded.out.glob("feedback/letters/*")) == sorted(marks)


def test_a_mailed_file_replaces_only_itself(term):
    term.grade("digits", term.download({"one": term.work("digits", 1, "Tens.")}))
    term.mark_by_hand("digits", "one", 1, "why")
    file = term.file("digits.py", term.work("digits", 2)["digits.py"])
    assert term.grade("digits", file, "--student", "one") == {"one": "5 graded"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--student WHO"),
        (["--student", "Sends Male"], "Did you mean Sends_Mail_3"),
        (["--student", "3", "--submitted", "03/04/2026"], "day or the month"),
        (["--student", "3", "--submitted", "26-03-27"], "day or the year"),
        (["--submitted", LATE], "needs --student"),
    ],
)
def test_a_mailed_file_with_bad_options_changes_nothing(graded, arguments, message):
    before = contents(graded.out)
    graded.grade("letters", graded.file("letters.py", "# passes 2"), *arguments, status=2)
    assert message in graded.said and contents(graded.out) == before


def test_a_withdrawn_hand_in_stays_withdrawn(graded):
    resubmit(graded, 2)
    graded.run("withdraw", graded.out, "letters", "Tries Again")
    assert resubmit(graded, 2)["Tries_Again_1"] == "4 graded"
    graded.run("withdraw", graded.out, "letters", "Tries Again")
    assert graded.grade("letters", *graded.first)["Tries_Again_1"] == "0 missing"
    graded.run("withdraw", graded.out, "letters", "Tries Again", status=2)
    file = graded.file("letters.py", graded.work("letters", 1)["letters.py"])
    assert graded.grade("letters", file, "--student", "1")["Tries_Again_1"] == "4 graded"


def test_a_hand_in_that_cannot_be_read_hides_the_last_one_only_until_it_is_mended(graded):
    broken = graded.moodle({"Is Done_2": {"work.zip": "no zip"}})
    assert graded.grade("letters", broken)["Is_Done_2"] == "0 refused"
    assert graded.grade("letters", *graded.first)["Is_Done_2"] == "10 graded"


@pytest.mark.parametrize(
    ("names", "assignment", "message"),
    [
        (["Tries Again_1", "Is Done_2"], "digits", "files of digits, not of letters"),
        (["Next Year_4", "Other Class_5"], "letters", "another class"),
        (["Next Year_1", "Other Class_2"], "letters", "another class"),
        (["Tries Again_8", "Is Done_9"], "letters", "had other ids"),
    ],
)
@pytest.mark.parametrize("roster", [["--roster", ""], []], ids=["dropped", "remembered"])
def test_the_wrong_download_is_refused(graded, names, assignment, message, roster):
    download = graded.moodle({name: graded.work(assignment, 2, version="x") for name in names})
    before = contents(graded.out)
    graded.grade("letters", download, *roster, status=2)
    assert message in graded.said and "--force" in graded.said and contents(graded.out) == before
    graded.grade("letters", download, *roster, "--force")
    assert contents(graded.out)["grades.csv"] != before["grades.csv"]


def test_a_remembered_roster_does_not_vouch_for_strangers(graded):
    work = {name: graded.work("letters", 2) for name in ("Next Year", "Other Class")}
    graded.grade("letters", graded.download(work), status=2)
    assert "another class" in graded.said


def test_a_class_may_grow(term):
    work = {f"student {name}": term.work("letters", 2) for name in "abcdefg"}
    term.grade("letters", term.download({"student a": work["student a"]}))
    assert len(term.grade("letters", term.download(work))) == 7


def test_losing_all_marks_to_last_years_deadline_is_flagged(graded):
    assert graded.grade("letters", "--deadline", "2025-03-27")["Is_Done_2"] == "0 review"
    assert "Handed in 2026" in graded.said and "100 %" in graded.said
    graded.export("excel")
    assert "Is_Done_2: no grade" in graded.said


@pytest.mark.parametrize(
    ("roster", "options", "mark", "says"),
    [
        ("Name;Abgabedatum;Abgabezeit\none;27.03.2026;19:30", [], "9", ""),
        ("Name;Datum;Abgabezeit\none;2026-03-27;19.30", [], "9", ""),
        ("Name,Submitted,Time\none,2026-03-27 00:00,7:30 PM", [], "9", ""),
        ("Name,Submitted\none,2026-03-27", [], "10", "only the day is known"),
        ("Name,Submitted\none,2026-03-27 18:15", ["--grace", "15"], "10", ""),
        ("Name,Submitted\none,2026-03-27 18:16", ["--grace", "15"], "9", ""),
        ("Name,Submitted\none,2026-03-28 18:10", ["--grace", "1h"], "8", ""),
        ("Name,Submitted\none,2026-03-27 19:00", ["--late-penalty", "0.1%"], "9.99", ""),
    ],
)
def test_times_in_a_roster(term, roster, options, mark, says):
    listed = ["--roster", term.file("roster.csv", roster), *DEADLINE, *options]
    marks = term.grade("letters", term.download({"one": term.work("letters", 2)}), *listed)
    assert marks == {"one": f"{mark} {'review' if says else 'graded'}"} and says in term.said


def test_a_share_in_the_place_of_a_percentage_is_refused(graded):
    graded.grade("letters", "--late-penalty", "0.1", status=2)
    assert "For 10 % a day" in graded.said


def test_a_zone_that_is_given_later_moves_the_rosters_times_too(graded):
    before = graded.marks("letters")
    assert graded.grade("letters", "--timezone", "Asia/Tokyo") == before


@pytest.mark.parametrize(
    ("text", "mark"),
    [
        ("Name;Datum;Zeit\nTries Again;28.03.2026;08:00", "9"),
        ("Tries Again;28.03.2026;08:00", "9"),
        ("Tries Again;28.03.2026;ill since 20.03.2026", "10"),
        ("student,days\nTries Again,1.5", "10"),
        ("student,until\nOther Class,2\nTries Again,1.5 days", "10"),
    ],
)
def test_extensions(graded, text, mark):
    resubmit(graded, 2)
    marks = graded.grade("letters", "--extensions", file := graded.file("more.csv", text))
    assert marks["Tries_Again_1"] == f"{mark} graded"
    assert ("row 2 is ignored. There is no student 'Other Class'" in graded.said) == (
        "Other" in text
    )
    file.unlink()
    assert graded.grade("letters") == marks and "is gone" in graded.said


@pytest.mark.parametrize("until", ["30.03", "1.4"])
def test_a_day_and_month_is_not_read_as_days(graded, until):
    file = graded.file("more.csv", f"student;bis\nIs Done;{until}")
    graded.grade("letters", "--extensions", file, status=2)
    assert "row 2" in graded.said and "ambiguous" in graded.said


def test_files_beyond_the_limits_are_refused_and_not_a_zero(term):
    large = {"digits.py": "# passes 2" + " " * 2**20}
    cells = {"last_digit.ipynb": json.dumps({"cells": [{}] * 1001})}
    marks = term.grade("digits", term.download({"large": large, "long": cells}))
    assert marks == {"large": "0 refused", "long": "0 refused"}
    assert "larger than 1 MB" in term.said and "more than 1000 cells" in term.said


def test_a_draft_is_graded_with_a_remark(term):
    sheet = term.worksheet((1, "One", ON_TIME))
    replace_in(sheet, "example.org,", "example.org,Draft (not submitted)")
    term.grade("letters", term.moodle({"One_1": term.work("letters", 2)}), "--roster", sheet)
    assert "One_1\n    Moodle has this as a draft" in term.said


def test_git_ignores_the_folder(graded):
    git = ["git", "-C", graded.folder]
    subprocess.run([*git, "init", "-q"], check=True)
    assert subprocess.check_output([*git, "status", "--porcelain", "marks"]) == b""
