import json
import os

import pytest

from grading.handins.download import read_one
from grading.handins.starter import Starter
from grading.harness.course import Course
from grading.harness.notebooks.cells import parse_cells

from .samples import STARTER, WANTED, code, folder, zipped


@pytest.fixture
def find(tmp_path):
    def find(files, starter=STARTER):
        return read_one(folder(tmp_path / "work", files), starter, tmp_path / "staging").handin

    return find


@pytest.mark.parametrize(
    "name",
    ["Model.py", "MODEL.PY", "model (1).py", "model-2.py", "model.py.txt", "model.py.py"]
    + ["model - Kopie.py", "model_final.py", "J. Doe model.py", "model.py (1).txt"],
)
def test_a_renamed_file_is_found_with_a_note(find, name):
    found = find({name: "work", "helper.py": "", "test_model.py": ""})
    assert code(found) == "work"
    assert (found.remarks.notes, found.remarks.warnings) == (
        (f"{name} was graded as model.py.",),
        (),
    )


def test_a_notebook_is_known_by_name_or_content(find):
    graphs, other = (json.dumps({"cells": [{"source": text}]}) for text in ("graphs", "other"))
    starter = Starter(notebooks={"1_graphs.ipynb": parse_cells(graphs.encode())})
    found = find({"Untitled.ipynb": graphs, "scratch.ipynb": other}, starter)
    assert found.files["1_graphs.ipynb"].read_bytes() == graphs.encode()
    assert find({"1 Graphs.ipynb.json": "named"}).files["1_graphs.ipynb"].read_bytes() == b"named"


def test_copies_that_differ_are_named(find):
    found = find({"model.py": "a", "model (1).py": "b", "old/model.py": "c"})
    assert code(found) == "a"
    assert "Graded: model.py. Not graded: old/model.py, model (1).py." in found.remarks.warnings[0]


def test_the_highest_copy_wins_when_none_has_the_right_name(find):
    assert code(find({"model (2).py": "2", "model (10).py": "10", "Model.py": "0"})) == "10"


def test_identical_copies_are_fine(find):
    assert not find({"model.py": "a\n", "backup/model.py": "a\r\n"}).remarks.warnings


def test_an_only_python_file_is_graded_with_a_warning(find):
    found = find({"homework.py": "work", "conftest.py": ""})
    assert code(found) == "work" and "homework.py" in found.remarks.warnings[0]


def test_other_files_are_not_nothing(find):
    found = find({"essay.pdf": ""})
    assert not found.missing and not found.files and "essay.pdf" in found.remarks.warnings[0]


CHECKOUT = {
    "course/model.py": "work",
    "course/conftest.py": "",
    "course/pytest.ini": "",
    "course/solutions/model.py": "reference",
    "course/.venv/lib/model.py": "library",
    "course/my env/pyvenv.cfg": "",
    "course/my env/lib/model.py": "library",
    "course/.git/HEAD": "ref: refs/heads/dev\n",
    "course/notebooks/1_graphs.ipynb": "{}",
    "course/notebooks/.ipynb_checkpoints/1_graphs-checkpoint.ipynb": "old",
    "__MACOSX/course/._model.py": "junk",
}


@pytest.mark.parametrize("files", [CHECKOUT, {"outer.zip": zipped({"in.zip": zipped(CHECKOUT)})}])
def test_a_whole_checkout_gives_only_the_wanted_files(find, tmp_path, files):
    found = find(files)
    assert (code(found), found.remarks.warnings) == ("work", ())
    assert {path.name for path in (tmp_path / "staging").rglob("*.*")} == set(WANTED)


def test_a_zipped_checkout_on_another_branch_needs_a_look(find):
    found = find({"a.zip": zipped(CHECKOUT | {"course/.git/HEAD": "ref: refs/heads/main\n"})})
    assert "not on branch dev" in found.remarks.warnings[0]


def test_an_environment_is_not_walked(find, monkeypatch):
    visited, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: visited.append(path.name) or scandir(path))
    find(CHECKOUT)
    monkeypatch.undo()
    assert "notebooks" in visited and not {".venv", "lib"} & set(visited)


def test_the_course_root_gives_the_stub(tmp_path):
    root = Course.find().root
    found = read_one(root, Starter("model.py"), tmp_path).handin
    assert found.files["model.py"].read_bytes() == (root / "model.py").read_bytes()
