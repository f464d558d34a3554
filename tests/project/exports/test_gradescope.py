"""Runs the zip's own script, course and grader. Only the install by setup.sh is left out."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from grading.harness.course import Course

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Gradescope runs Linux")


@pytest.fixture
def root(run_export, tmp_path):
    """As Gradescope lays it out."""
    run_export("gradescope", "a1", "--out", tmp_path / "autograder.zip")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        for script in ("setup.sh", "run_autograder"):
            (root / "source" / script).chmod(archive.getinfo(script).external_attr >> 16)
    shutil.copy(root / "source/run_autograder", root)
    (root / "submission").mkdir()
    return root


def install(root, command=None):
    script = root / "venv/bin/celltower"
    script.parent.mkdir(parents=True)
    command = command or f"PYTHONPATH='{root}/source/grader' '{sys.executable}' -m grading \"$@\""
    script.write_text(f"#!/bin/sh\n{command}\n", encoding="utf-8")
    script.chmod(0o755)


def results(root):
    subprocess.run([root / "run_autograder"], cwd="/", timeout=300)
    return json.loads((root / "results/results.json").read_bytes())


def test_the_zip_has_what_setup_needs(root):
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    project = tomllib.loads((root / "source/grader/pyproject.toml").read_text(encoding="utf-8"))
    needs = " ".join(project["project"]["dependencies"])
    assert "nbgrader" in needs and "mypy" not in needs
    assert not (root / "source/course/tests/project").exists()


def test_the_reference_earns_the_codes_points(root):
    assignment = Course.find().assignment("a1")
    shutil.copy(assignment.reference, root / "submission/Model (1).py")
    install(root)
    found = results(root)
    assert found["score"] >= assignment.code_points > 0
    assert found["tests"] and found["test_output_format"] == "text"


@pytest.mark.parametrize("command", ["echo '{\"score\": 3}'; exit 1", "echo no JSON", "kill $$"])
def test_a_fault_of_the_grader_is_called_one(root, command):
    install(root, command)
    assert "not your mark" in results(root)["output"]


def test_a_refusal_reaches_the_student(root):
    install(root, "echo 'model.py is too large' >&2; exit 2")
    assert "model.py is too large" in results(root)["output"]
