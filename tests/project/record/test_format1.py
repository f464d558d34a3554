"""A folder that commit 3da6606 wrote opens whole. format1/write.py says what is in it."""

import shutil
from pathlib import Path

import pytest

from .term import contents, read_csv


def rows(term):
    """Without the addresses: one that any assignment knows now stands in all."""
    return [row | {"email": ""} for row in read_csv(term.out / "grades.csv")]


@pytest.fixture
def old(term):
    shutil.unpack_archive(Path(__file__).with_name("format1") / "marks.zip", term.out)
    term.before = contents(term.out)
    term.rows = rows(term)
    return term


def test_it_is_read_without_a_change(old):
    exported = old.export("excel", "--assignment", "digits", "--region", "us")
    assert [(row["student"], row["score"]) for row in exported] == [
        *(("Has_More_3", ""), ("Idle_4", ""), ("Is_Late_2", "3.6"), ("On_Time_1", "5")),
    ]
    assert [(row["student"], row["percent"]) for row in old.export("term")] == [
        *(("Has_More_3", ""), ("Idle_4", ""), ("Is_Late_2", "75.71"), ("On_Time_1", "70.71")),
    ]
    assert contents(old.out) == old.before


def test_the_migration_keeps_every_row_and_a_backup(old):
    for assignment in ("digits", "letters", "digits"):
        old.grade(assignment)
        assert rows(old) == old.rows
    assert "no copy of the work of 3 students" in old.said
    backup = contents(old.out / "backups/format-1")
    assert backup == {
        n: c for n, c in old.before.items() if n.startswith(("results/", "gradebook"))
    }
    assert "Well put." in (old.out / "feedback/digits/On_Time_1.html").read_text(encoding="utf-8")
    (old.out / "gradebook.db").unlink()
    old.grade("letters")
    assert rows(old) == old.rows


def test_marks_stand_until_the_work_is_seen_again(old):
    old.set_points("letters", "test_long", 16)
    assert old.grade("letters")["Is_Late_12"] == "10 unfinished"
    old.set_points("letters", "test_long", 6)
    work = {"On Time_11": old.work("letters", 1), "Is Late_12": old.work("letters", 2)}
    old.grade("letters", old.moodle(work))
    assert "2 graded anew" in old.said
    assert [row for row in rows(old) if row["name"] != "Idle"] == [
        row for row in old.rows if row["name"] != "Idle"
    ]
    old.set_points("letters", "test_long", 16)
    assert old.grade("letters")["Is_Late_12"] == "20 graded"


def test_late_options_can_still_change(old):
    marks = old.grade("digits", "--late-penalty", "20")
    assert (marks["Is_Late_2"], marks["Has_More_3"]) == ("2.7 graded", "4 pending")
    download = old.moodle({"Is Late_2": old.work("digits", 2, "Tens.")})
    assert old.grade("digits", download) == marks | {"Is_Late_2": "2.7 review"}  # other files


def test_a_person_is_removed_from_the_backup_too(old):
    old.run("remove", old.out, "On Time")
    for name, content in contents(old.out).items():
        assert b"On_Time" not in name.encode() + content and b"Well put" not in content, name


def test_a_lost_gradebook_is_a_stop_that_says_what_is_lost(old):
    (old.out / "gradebook.db").unlink()
    old.grade("digits", status=2)
    assert "Your own marks and comments were in it" in old.said
