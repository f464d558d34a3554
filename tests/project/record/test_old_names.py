"""Programs written against earlier releases, at work on today's folders."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.run.lesson import lessons

from .term import DEADLINE


def old(module):
    return import_module(f"grading.{module}")


@pytest.fixture
def graded(term):
    sheet = term.worksheet((1, "One", "2026-03-27 19:00"), (2, "Two"), (3, "Three"))
    work = {
        f"{n}_{i + 1}": term.work("letters", 2 - i) for i, n in enumerate(["One", "Two", "Three"])
    }
    term.grade("letters", term.moodle(work), "--roster", sheet, *DEADLINE)
    term.assignment = Course(term.course).assignment("letters")
    return term


@pytest.mark.parametrize(
    ("module", "name"),
    [("harness.student", "Student"), ("run.store", "Entry"), ("handins", "collect")],
)
def test_a_star_gives_the_old_names(module, name):
    exec(f"from grading.{module} import *", names := {})
    assert names[name] is getattr(old(module), name)


def test_mypy_refuses_a_name_that_never_was():
    code = "from grading.run.store import Nonsense"
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file=",
        "--follow-imports=silent",
        "-c",
        code,
    ]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert 'has no attribute "Nonsense"' in done.stdout


def test_entries_are_read_saved_and_reported(graded):
    graded.mark_by_hand("letters", "One_1", 8, comment="Well put.")
    [store] = old("run.store").stores(graded.out)
    standing = old("gradebook.reading").read_class(store)[0]
    assert (standing.mark.score, standing.entry.late_share) == (7.2, 0.1)
    assert "Well put." in old("reports.pages").feedback_page("Letters", standing)
    assert store.load_result("Two_2").score == 4
    store.save_class(store.load_class())
    assert old("reports.writing").write_reports(store)[0].mark == standing.mark
    assert graded.marks("letters")["One_1"] == "7.2 graded"


def test_a_class_is_graded_and_recorded_step_by_step(term):
    released, assignment = old("released"), Course(term.course).assignment("letters")
    download = term.download({"one": term.work("letters", 1)})
    [handin] = old("handins").collect(download, ["letters.py"], term.folder / "staging")
    store = old("run.store").Store(term.out, "letters")
    assert old("run.batch").Batch(assignment, [], 1, []).run([handin], store, 1) == 1
    entry = released.Entry("one", "One", digests={"code": handin.digests["letters.py"]})
    released.record(store, assignment, [], [released.Handed(entry)], None)
    assert [(mark.score, mark.status) for mark in released.write_reports(store)] == [(4, "graded")]
    assert term.sql("SELECT auto_score FROM grade") == [(4,)]


def test_a_gradebook_is_shaped(term):
    assignment = Course(term.course).assignment("digits")
    with old("gradebook.database").opened(term.folder) as gradebook:
        assert old("released").shape(gradebook, assignment, lessons(assignment)).max_score == 7


def test_a_record_is_changed_in_place(graded):
    with old("reports.writing").amended(graded.out) as record:
        round, identity = record.round("letters"), old("record.identity")
        assert identity.require(record, "two") == "Two_2" and round.handin("One_1").is_kept
        old("record.corrections").remove(record, "Three_3")
        mark = old("record.record").OwnMark(7, comment="Closer.", maximum=10)
        old("gradebook.own_marks").put(record, round, "Two_2", "code/code", mark)
        old("record.late_work").grant_extensions(record, round, graded.file("more.csv", "One,1"))
    assert graded.marks("letters") == {"One_1": "10 graded", "Two_2": "7 graded"}
    assert graded.grade("letters") == {"One_1": "10 graded", "Two_2": "7 graded"}
    record = old("record.storage").load(graded.out)
    assert record.rounds["letters"].students["Two_2"].own_marks["code/code"].comment == "Closer."


def test_a_class_is_graded_with_an_amendment(graded):
    def withdraw(record, round):
        old("record.versions").withdraw(round, "Two_2")

    mail = graded.file("letters.py", graded.work("letters", 1, version="mail")["letters.py"])
    delivery = old("record.receiving").Delivery(mail, "Three")
    run = old("classroom").grade_class(graded.assignment, delivery, graded.out, {}, 1, withdraw)
    assert [(mark.score, mark.status) for mark in run.standings] == [
        *((9, "graded"), (4, "graded"), (0, "missing"))
    ]


def test_a_download_is_received_into_a_new_record(term):
    assignment, storage = Course(term.course).assignment("letters"), old("record.storage")
    record = storage.load(term.out)
    round = record.rounds["letters"] = old("record.record").Round("letters")
    download = term.download(dict.fromkeys(["nick", "real"], term.work("letters", 2)))
    receiving = old("record.receiving")
    receiving.receive(record, assignment, [], receiving.Delivery(download), {}, term.folder / "tmp")
    old("record.corrections").merge(record, "real", "nick")
    assert list(round.students) == ["real"]
    storage.keep_files(record)
    storage.save(record)
    assert term.grade("letters") == {"real": "10 graded"}


def test_similar_work_is_found_in_a_record(tmp_path):
    from ..similarity.work import GIVEN, ORIGINAL

    samples = import_module("solutions.samples.independent.classes")
    record = samples.class_of(tmp_path, {"a": ORIGINAL, "b": ORIGINAL})
    assert old("similarity").write_similar(record, record.rounds["a1"], GIVEN) == 1
    old("record.storage").save(record)
    assert old("record.storage").load(tmp_path).rounds["a1"].handin("b").is_kept
