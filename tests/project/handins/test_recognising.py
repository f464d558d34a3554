"""Work is found by its content, wins over the starter, and is named if it is left out."""

import json

import pytest

from grading.course.lessons import lessons, starter_of
from grading.handins.download import read_one
from grading.harness.course import Course

from .samples import code, folder, zipped
from .test_git import commit, git

A1 = Course.find().assignment("a1")
STUB = (A1.root / A1.file).read_text(encoding="utf-8")
BLANK = (A1.notebook_folder / "1_graphs.ipynb").read_text(encoding="utf-8")
WORK, ANSWERED = (text.replace("raise NotImplementedError", "return", 1) for text in (STUB, BLANK))


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in sources]})


@pytest.fixture(scope="module")
def starter():
    return starter_of(A1, lessons(A1))


@pytest.fixture
def find(tmp_path, starter):
    def find(files):
        work = folder(tmp_path / "work", files)
        return read_one(work, starter, tmp_path / "staging").handin

    return find


@pytest.mark.parametrize("name", ["1_graphs.json", "download", "model.py", "3_trees.ipynb"])
def test_a_notebook_is_known_under_any_name(find, name):
    found = find({name: ANSWERED})
    assert list(found.files) == ["1_graphs.ipynb"]
    assert found.remarks.notes == (f"{name} was graded as 1_graphs.ipynb.",)


@pytest.mark.parametrize("name", ["model.py.html", "model", "homework.txt", "homework.py"])
def test_code_is_known_under_any_name(find, name):
    found = find({name: WORK, "scratch.py": "print(1)"})
    assert (code(found), found.remarks.left_out) == (WORK, ("scratch.py",))


@pytest.mark.parametrize("name", ["model.ipynb", "model.py", "Untitled.ipynb"])
def test_code_is_taken_out_of_a_notebook(find, name):
    files = {name: notebook("!pip install networkx", WORK)}
    found = find(files)
    assert code(found) == f"pass  # !pip install networkx\n\n{WORK}"
    assert "its code cells were graded as model.py" in found.remarks.notes[0]
    assert find(files).digests == found.digests


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        ("3_trees.py", "# In[ ]:", "3_trees.ipynb"),
        ("3_trees.html", "<!DOCTYPE html>", "3_trees.ipynb"),
        ("model.py.html", f"<html><pre>{WORK}</pre></html>", "model.py"),
        ("model.pdf", "%PDF-1.7", "model.py"),
    ],
    ids=["script", "page", "code as a page", "pdf"],
)
def test_an_export_is_named_with_what_to_hand_in(find, name, content, wanted):
    found = find({name: content, "1_graphs.ipynb": ANSWERED})
    assert (list(found.files), found.remarks.left_out) == (["1_graphs.ipynb"], (name,))
    assert found.remarks.notes[0].startswith(name) and f"Hand in {wanted}" in found.remarks.notes[0]


@pytest.mark.parametrize("stub", [STUB, f"# My name\n{STUB}", ""], ids=["same", "signed", "empty"])
@pytest.mark.parametrize("name", ["model-LAPTOP.py", "old/model.py", "mine.py", "model.ipynb"])
def test_work_wins_over_untouched_code(find, stub, name):
    found = find({"model.py": stub, name: notebook(WORK) if name.endswith("nb") else WORK})
    assert (code(found), found.remarks.warnings) == (WORK, ())
    assert f"model.py has no answers in it, so {name} counts instead." in found.remarks.notes


def test_work_wins_over_a_notebook_that_was_only_played_with(find):
    played = BLANK.replace("width = 6", "width = 4")
    found = find({"1_graphs.ipynb": played, "1_graphs-LAPTOP.ipynb": ANSWERED})
    assert found.files["1_graphs.ipynb"].read_text(encoding="utf-8") == ANSWERED


@pytest.mark.parametrize("mine", ["from steps import *", STUB + "from steps import *", "def ("])
def test_a_file_that_was_changed_keeps_its_place(find, mine):
    found = find({"model.py": mine, "steps.py": WORK})
    assert code(found) == mine
    if "from steps" in str(mine):
        assert "steps.py" in found.files and not found.remarks.notes
    else:
        assert (
            found.remarks.notes == found.remarks.warnings
            and "Not graded: steps.py" in found.remarks.notes[0]
        )


def test_work_on_another_branch_wins_over_an_untouched_dev(gather, tmp_path, starter):
    clone = folder(tmp_path / "class" / "student", {"model.py": STUB})
    git(clone, "init", "--initial-branch=dev", "--template=")
    commit(clone, {}, day=1)
    git(clone, "switch", "-c", "main")
    commit(clone, {"model.py": WORK}, day=2)
    [found] = gather(clone.parent, starter=starter).values()
    assert code(found) == WORK


@pytest.mark.parametrize("pack", [dict, lambda files: {"all.zip": zipped(files)}])
def test_of_a_whole_checkout_only_the_students_extras_are_named(find, pack):
    given = ["start.py", "puzzle.py", "README.md", "pytest.ini", "requirements.txt"]
    given += ["grading/harness/plugin.py", "tests/a1/graphs.py", "assignments/toolkit/board.py"]
    given += ["assignments/__init__.py", "assignments/a1/hints.md", "assignments/a1/board.svg"]
    given += ["assignments/a2/notebooks/traversal.ipynb", "solutions/model.py"]
    files = dict.fromkeys([*given, "answers.jpg"], "text") | {"model.py": WORK, "copy.py": STUB}
    found = find(pack({f"course/{path}": content for path, content in files.items()}))
    [path] = found.remarks.left_out
    assert path.endswith("course/answers.jpg") and not found.remarks.warnings
    assert found.remarks.notes == (f"These files were handed in, but not graded: {path}.",)
