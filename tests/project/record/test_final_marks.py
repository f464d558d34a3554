"""Only final marks leave, and no mark by hand is lost."""

import shutil
import sqlite3
import tempfile

import pytest

from grading.folder import read_marks
from grading.run.batch import Batch
from grading.run.pool import workspace

from .term import DEADLINE, contents


@pytest.fixture
def marked(term):
    """One late student with 4 points for code and a written answer worth 1, in `digits`."""
    sheet = term.worksheet((1, "One", "2026-03-27 19:00"), maximum="7")
    download = term.moodle({"One_1": term.work("digits", 2, "Tens.")})
    term.grade("digits", download, "--roster", sheet, *DEADLINE)
    term.gradebook = term.out / "gradebook.db"
    term.unmarked = term.gradebook.read_bytes()
    term.mark_by_hand("digits", "One_1", 1, "why", "Well put.")
    term.exported = lambda **how: term.export("moodle", sheet, "--assignment", "digits", **how)
    return term


def interrupt(*_):
    raise KeyboardInterrupt


def test_reading_writes_nothing(marked):
    before = contents(marked.out)
    assert [(mark.score, mark.status) for mark in read_marks(marked.out)] == [(4.5, "graded")]
    assert contents(marked.out) == before
    marked.exported()  # copies the new mark into the record, once
    after = contents(marked.out)
    assert marked.exported()[0]["Grade"] == "4.5"
    assert {name[:8] for name, _ in contents(marked.out).items() ^ after.items()} == {"exports/"}


def test_an_interrupted_run_lets_nothing_out(marked, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Batch, "results", interrupt)
        assert marked.grade("digits", "--seed=1", status=130)["One_1"].endswith("unfinished")
    marked.exported(status=2)
    assert "celltower grade digits --out" in marked.said
    assert marked.export("term")[0]["status"] == "digits unfinished"
    assert marked.grade("digits") == {"One_1": "4.5 graded"}


DAMAGES = {
    "is missing": lambda term: term.gradebook.unlink(),
    "is empty": lambda term: term.gradebook.write_bytes(b""),
    "is damaged": lambda term: term.gradebook.write_bytes(term.unmarked[:9000]),
    "is damaged (file is not a database": lambda term: term.gradebook.write_bytes(b"x" * 200),
    "": lambda term: term.gradebook.write_bytes(term.unmarked),
    "belongs to another class": lambda term: term.sql("DELETE FROM celltower_ledger"),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_the_teachers_marks_come_back(marked, damage, monkeypatch):
    marked.exported()
    DAMAGES[damage](marked)
    monkeypatch.setenv("PATH", "")  # as when the environment is not activated
    assert marked.exported()[0]["Grade"] == "4.5"
    marked.grade("letters", marked.moodle({"One_5": marked.work("letters", 1)}))
    assert damage in marked.said
    assert marked.exported()[0]["Grade"] == "4.5"
    assert marked.sql("SELECT max(manual_comment) FROM comment") == [("Well put.",)]


def test_rows_deleted_from_the_gradebook_come_back(marked):
    marked.grade("digits")
    marked.sql("DELETE FROM grade")
    assert marked.grade("digits") == {"One_1": "4.5 graded"}
    assert marked.sql("SELECT max(manual_score) FROM grade") == [(1,)]


@pytest.mark.parametrize("lost", ["record.json", "backups", "results", "handins", "changes.csv"])
def test_any_one_part_can_be_lost(marked, lost):
    path = marked.out / lost
    shutil.rmtree(path) if path.is_dir() else path.write_text("{", encoding="utf-8")
    assert marked.grade("digits") == {"One_1": "4.5 graded"}


def test_a_lost_record_is_a_stop_and_not_a_new_class(marked):
    shutil.rmtree(marked.out / "ledger")
    marked.grade("digits", marked.moodle({"One_1": marked.work("digits", 2)}), status=2)
    assert "ledger is gone" in marked.said


@pytest.mark.parametrize(("mode", "cause"), [("ro", "read-only"), ("locked", "Another program")])
def test_a_gradebook_that_cannot_be_written_names_the_cause(marked, monkeypatch, mode, cause):
    connect, holder = sqlite3.connect, sqlite3.connect(marked.gradebook)
    if mode == "locked":
        holder.execute("BEGIN IMMEDIATE")
    flags = "?mode=ro" if mode == "ro" else ""  # file permissions do not bind root
    monkeypatch.setattr(sqlite3, "connect", lambda p: connect(p.as_uri() + flags, 0, uri=True))
    marked.grade("digits", status=2)
    holder.close()
    assert cause in marked.said and "disk" not in marked.said


@pytest.mark.parametrize("confirmation", ["unflag", "mark anew", "change back"])
def test_other_points_send_a_mark_back_to_the_teacher(marked, confirmation):
    marked.mark_by_hand("digits", "One_1", 3)
    marked.set_points("digits", "test_many_digits", 13)
    assert marked.grade("digits") == marked.grade("digits") == {"One_1": "3.6 review"}
    assert "You gave 3 out of 4, and it is now out of 14" in marked.said
    assert marked.exported() == [] and "needs another look" in marked.said
    if confirmation == "unflag":
        marked.sql("UPDATE submitted_notebook SET flagged = 0")
    elif confirmation == "mark anew":
        marked.mark_by_hand("digits", "One_1", 13)
    else:
        marked.set_points("digits", "test_many_digits", 3)
    assert marked.grade("digits")["One_1"].endswith("graded")
    assert marked.sql("SELECT max(flagged) FROM submitted_notebook") == [(0,)]


@pytest.mark.parametrize(("answer", "status"), [("Tens.", "graded"), ("Hundreds.", "review")])
def test_only_a_changed_answer_goes_back_to_the_teacher(marked, answer, status):
    work = marked.work("digits", 1, answer)
    work["last_digit.ipynb"] += "\n"
    marked.grade("digits", marked.moodle({"One_1": work}))
    marked.run("settle", marked.out, "time")  # the worksheet is that of the hand-in before
    assert marked.marks("digits") == {"One_1": f"1.8 {status}"}


def test_the_log_has_each_change_once(marked):
    marked.grade("digits")
    marked.grade("digits")
    assert [row[2:] for row in marked.log()[1:]] == [
        ("last_digit/why", "", "1", "You entered it."),
        ("comment on last_digit/why", "", "Well put.", "You entered it."),
        ("total", "3.6 of 7, pending", "4.5 of 7, graded", "You marked it."),
    ]


def test_what_a_killed_run_left_is_gone_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (left := tmp_path / "celltower-run-killed" / "staging").mkdir(parents=True)
    (left / "model.py").touch()
    with workspace() as running:
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        with workspace():
            assert running.exists() and not left.parent.exists()
    assert list(tmp_path.iterdir()) == []
