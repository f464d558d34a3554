"""A folder that commit c1d11e1 wrote opens whole. format2/write.py says what is in it."""

import shutil
from pathlib import Path

import pytest

from grading.folder import read_marks

from ..sweeps import sweep
from .story import Event
from .term import contents, read_csv
from .test_laws import check_kills, the_class

TYPED = "letters Has_More_3: 4 of 10 -> 5 of 10. "


@pytest.fixture
def old(term):
    shutil.unpack_archive(Path(__file__).with_name("format2") / "marks.zip", term.out)
    term.rows, term.old_log = read_csv(term.out / "grades.csv"), term.log()
    for row in term.rows:
        if (row["assignment"], row["student"]) == ("letters", "Has_More_3"):
            row |= {"score": "5", "code": "5"}
    return term


def test_it_is_read_without_a_change(old):
    before = contents(old.out)
    rows = old.export("excel", "--assignment", "letters", "--region", "us")
    assert [row["score"] for row in rows] == ["5", "", "8", "10", "", "4"]
    assert contents(old.out) == before


def test_every_row_stays_though_the_remembered_files_are_gone(old):
    old.run("enter", "talk", old.file("talk.csv", "Idle,1"), "--max=1", "--out", old.out)
    assert read_csv(old.out / "grades.csv")[: len(old.rows)] == old.rows
    changed = old.said.partition("Final marks that changed:")[2].strip().splitlines()
    assert len(changed) == 3 and TYPED in changed[0]
    merged = [tuple(cell.replace("nickname", "Pairs_Up_4") for cell in row) for row in old.old_log]
    assert [row[:3] for row in old.log()[: len(merged)]] == [row[:3] for row in merged]
    assert [row[3:] for row in old.log()[: len(merged)]] == [row[3:] for row in old.old_log]
    for assignment in ("digits", "letters"):
        old.grade(assignment)
        assert "No final mark changed." in old.said
    assert read_csv(old.out / "grades.csv")[: len(old.rows)] == old.rows


def test_comments_groups_extensions_and_options_stay(old):
    old.grade("digits")
    marks = {mark.student: mark for mark in read_marks(old.out, "digits")}
    assert marks["Pairs_Up_4"].partners == ["On_Time_1"]
    assert marks["Has_More_3"].lateness.due > marks["Is_Late_2"].lateness.due
    assert marks["Has_More_3"].status == "review" and "--late-penalty 10" in old.said
    page = (old.out / "feedback/digits/On_Time_1.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("Well put.", "Nicely short.", "Why 9?", "Zeile 1"))
    page = (old.out / "feedback/digits/Is_Late_2.html").read_text(encoding="utf-8")
    assert "Handed in" not in page
    assert old.grade("letters", "--groups=") == old.marks("letters")
    assert read_marks(old.out, "letters")[2].partners == ["On_Time_1"]


def test_two_copies_that_were_migrated_apart_merge(old):
    other = shutil.copytree(old.out, old.folder / "other")
    old.grade("letters")
    wanted, ours, old.out = the_class(old), old.out, other
    old.grade("letters")
    shutil.copytree(ours, other, dirs_exist_ok=True)
    old.grade("letters")
    assert the_class(old) == wanted and "No final mark changed." in old.said


def test_the_old_record_put_back_changes_nothing(old):
    before = contents(old.out)
    old.grade("letters")
    old.mark_by_hand("letters", "On_Time_1", 7)
    old.grade("letters")
    wanted = the_class(old)
    for name, content in before.items():
        (old.out / name).parent.mkdir(parents=True, exist_ok=True)
        (old.out / name).write_bytes(content)
    old.grade("letters")
    assert the_class(old) == wanted


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("first", sweep(range(0, 28, 7), every=4))
def test_the_migration_can_be_killed(old, first):
    event = Event("migrating", lambda: ["grade", "letters", "--out", old.out, "--jobs=1"])
    check_kills(old, event, range(first, 200, 28))
