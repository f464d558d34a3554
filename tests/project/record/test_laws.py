"""Five laws that hold for any term, and need no model of it. `--everything` tells more terms."""

import os
import shutil
import sys
from contextlib import contextmanager

import pytest

from grading.classroom import grading as classroom
from grading.folder import Folder
from grading.marks.scoring import Scoring
from grading.record.entries import Verdict
from grading.record.ledger import Ledger, read_marker
from grading.record.school_class import SchoolClass

from ..sweeps import sweep
from .story import ASSIGNMENTS, Story
from .term import contents, read_csv

STEPS = 14
WRITES = ("os.rename", "os.remove", "os.rmdir", "sqlite3.connect", "shutil.copyfile")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", sweep(range(metafunc.config.getoption("stories")), every=4))


def view(marks):
    return {
        (mark.assignment, mark.student): (
            *(mark.score, mark.status, mark.counted.attempt.work, mark.name, tuple(mark.partners)),
            tuple((cell.score, cell.text) for cell in mark.items.values()),
        )
        for mark in marks
    }


def the_class(term):
    return view(Folder(term.out).all_marks())


def final_marks(term):
    rows = read_csv(term.out / "grades.csv") if (term.out / "grades.csv").exists() else []
    return {
        (row["assignment"], row["student"]): (row["score"], row["max_score"])
        for row in rows
        if row["status"] == "graded"
    }


def happen(term, event):
    """Return the exit status. A random event may well be refused."""
    print(event.name.replace(str(term.folder), ""))
    event.before()
    term.run(*event.command(), status=(0, 2))
    return term.status


def begin(term, seed, steps=0):
    story = Story(term, seed)
    for event in story.beginning():
        assert happen(term, event) == 0, term.said
    for _ in range(steps):
        happen(term, story.next())
    return story


@contextmanager
def in_a_copy(term, name):
    original = term.out
    shutil.rmtree(term.folder / name, ignore_errors=True)
    term.out = shutil.copytree(original, term.folder / name)
    yield term.out
    term.out = original


def regrade(term):
    for assignment in ASSIGNMENTS:
        term.grade(assignment)


def test_two_copies_give_the_same_class_whichever_is_laid_over_the_other(term, seed):
    story, copies, classes = begin(term, seed, 4), [], []
    for name in ("school", "home"):
        with in_a_copy(term, name) as copy:
            for _ in range(STEPS // 2):
                happen(term, story.next())
            copies.append(copy)
    said = {e.id: e for copy in copies for e in Ledger(copy).entries if isinstance(e, Verdict)}
    for term.out, upper in (copies, copies[::-1]):
        with in_a_copy(term, "both"):
            shutil.copytree(upper, term.out, dirs_exist_ok=True)
            regrade(term)
            classes.append(the_class(term))
            folder = Folder(term.out)
    assert classes[0] == classes[1], "law 1"
    kept = {entry.id for entry in folder.school.entries}
    assert all(e.id in kept for e in said.values() if e.who in folder.school.people.person_of)

    entries = folder.ledger.entries
    shuffled = SchoolClass(story.chance.sample(entries, len(entries)), folder.out)
    scorings = (Scoring(shuffled.assignments[name], folder.results) for name in folder.names)
    assert view(mark for each in scorings for mark in each.marks()) == classes[1], "law 1"


def test_a_command_changes_only_what_it_should_and_lists_it(term, seed):
    story = begin(term, seed)
    for _ in range(STEPS):
        event, before, finals = story.next(), the_class(term), final_marks(term)
        status = happen(term, event)
        after, listed = the_class(term), term.said.partition("Final marks that changed:")[2]
        assert status == 0 or after == before
        for assignment, student in dict(finals.items() ^ final_marks(term).items()):
            assert f" {assignment} {student}: " in listed, "law 4"
        if event.about:
            for key in (key for key in before if event.about not in (key[1], *before[key][4])):
                assert after[key] == before[key], "law 3"

        ledger = contents(term.out / "ledger")
        if not event.name.startswith("withdraw"):  # each one goes back a step further
            term.run(*event.command(), status=(0, 2))
            assert (the_class(term), contents(term.out / "ledger")) == (after, ledger), "law 2"
        if story.chance.random() < 0.4:
            for path in story.given:
                path.write_text(f"{story.somebody()},1", encoding="utf-8")
            story.given.pop().unlink() if story.given else None
            for assignment in ASSIGNMENTS:
                term.grade(assignment, status=(0, 2))
                assert term.status == 0, "law 2"
            assert (the_class(term), contents(term.out / "ledger")) == (after, ledger), "law 2"


def run_and_kill(term, event, writes):
    """Return whether it died before the write after so many. Nothing is tidied up, as in a kill."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    left = [writes]

    def count(name, arguments):
        is_tidying = name == "os.remove" and str(arguments[0]).endswith((".lock", ".part"))
        if name in WRITES and str(term.out) in str(arguments) and not is_tidying:
            left[0] -= 1
            if left[0] < 0:
                os._exit(9)

    try:
        sys.addaudithook(count)
        term.run(*event.command(), status=(0, 2))
    finally:
        os._exit(0)


def check_kills(term, event, moments):
    finals = final_marks(term)
    event.before()
    with in_a_copy(term, "undisturbed"):
        term.run(*event.command(), status=(0, 2))
        wanted, status, files = the_class(term), term.status, contents(term.out / "handins").keys()
    for writes in moments:
        with in_a_copy(term, "killed"):
            print(event.name, "killed after", writes)
            if not run_and_kill(term, event, writes):
                return
            the_class(term)
            term.run(*event.command(), status=(0, 2))
            assert (term.status, the_class(term)) == (status, wanted), f"law 5: {term.said}"
            assert files == {name for name in contents(term.out / "handins") if ".part" not in name}
            for assignment, student in dict(finals.items() ^ final_marks(term).items()):
                assert status or f" {assignment} {student}: " in term.said, "law 4"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_after_a_kill_at_any_write_the_command_can_be_run_again(term, seed):
    story = begin(term, seed, 3)
    kinds = [story.remove, story.download, story.withdraw, story.merge, story.typed_mark]
    for event in (lambda: kinds[seed % len(kinds)]("digits"), story.next):
        moments = [*story.chance.sample(range(12), 3), *story.chance.sample(range(12, 90), 3)]
        check_kills(term, event := event(), sorted(moments))
        term.run(*event.command(), status=(0, 2))


def reread_remembered_files(monkeypatch):
    def add_given(draft, name, request, found, given, *rest, real=classroom.add_given):
        options = draft.school.assignments[name].options
        files = {k: v for k, v in options.items() if k in ("groups", "extensions")}
        real(draft, name, request, found, files | given, *rest)

    monkeypatch.setattr(classroom, "add_given", add_given)
    return test_a_command_changes_only_what_it_should_and_lists_it


def trust_an_older_record(monkeypatch):
    def entries(ledger):
        names = [*read_marker(ledger.out).get("newest", ledger.saves), *ledger.written]
        for name in names:
            names += [each for each in ledger.saves[name].after if each not in names]
        found = {entry.id: entry for name in names for entry in ledger.saves[name].entries}
        return [found[key] for key in sorted(found)]

    def write(ledger, name, save, real=Ledger.write):
        ledger.written += (name,)
        real(ledger, name, save)

    monkeypatch.setattr(Ledger, "written", (), raising=False)
    monkeypatch.setattr(Ledger, "write", write)
    monkeypatch.setattr(Ledger, "entries", property(entries))
    monkeypatch.setattr(Ledger, "_newest", lambda it: tuple(it.written[-1:] or it._expected))
    return test_two_copies_give_the_same_class_whichever_is_laid_over_the_other


def refuse_a_second_remove(monkeypatch):
    monkeypatch.setattr("grading.record.people.directory.removal_of", lambda *_: None)
    return test_after_a_kill_at_any_write_the_command_can_be_run_again


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    "fault", [reread_remembered_files, trust_an_older_record, refuse_a_second_remove]
)
@pytest.mark.exhaustive
def test_the_laws_find_a_fault_that_is_put_back(term, monkeypatch, fault):
    law = fault(monkeypatch)
    with pytest.raises(AssertionError, match=r"law \d"):
        for seed in range(4):
            term.out = term.folder / f"marks-{seed}"
            law(term, seed)
