"""A repository in which students read German."""

import json
import os
import subprocess
import sys

import pytest

from grading.harness.errors import UserError

from ..languages.helpers import COURSE, english_in
from .helpers import files, git, merge, read, save, start_as_student

pytestmark = pytest.mark.usefixtures("without_grading")


def run(student, *arguments):
    """On a Windows console's encoding."""
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST", "CELLTOWER"))
    }
    environment["PYTHONIOENCODING"] = "cp1252"
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=student,
        env=environment,
        capture_output=True,
        encoding="cp1252",
    )


@pytest.mark.exhaustive
def test_from_the_clone_to_full_marks(publish, target, tmp_path):
    publish("a1", root=COURSE.root, language="de")
    student = start_as_student(target, tmp_path / "student")
    for command in (["model.py"], ["-m", "pytest"]):
        done = run(student, *command)
        assert ("Schritt" in done.stdout, english_in(done.stdout), done.stderr) == (True, [], "")
    assert "Score: 0/" in run(student, "-m", "pytest", "--language", "en").stdout

    publish("a3", "a3", root=COURSE.root)  # the target remembers its language
    merge(student, "a3")
    for path in [*student.glob("*.py"), *student.glob("assignments/a?/hints.md")]:
        assert english_in(read(path)) == [], path
    for path in student.glob("assignments/a?/notebooks/*.ipynb"):
        cells = json.loads(read(path))["cells"]
        assert english_in("\n".join("".join(cell["source"]) for cell in cells)) == [], path
    assert "[In English](README.en.md) · [Tipps](hints.md)" in read(
        student / "assignments/a3/README.md"
    )

    git(student, "checkout", "origin/solution", "model.py", "puzzle.py", "solver.py")
    save(student)
    done = run(student, "-m", "pytest", "tests/a3")
    assert (done.returncode, english_in(done.stdout)) == (0, []), done.stdout


def test_a_switch_leaves_the_students_files_alone(publish, target):
    publish("a1", root=COURSE.root)
    assert "model.py.new" in publish("a1", root=COURSE.root, language="de")
    assert git(target, "show", "a1.1:model.py") == git(target, "show", "a1:model.py")
    assert "is up to date" in publish("a1", root=COURSE.root)
    publish("a1", root=COURSE.root, language="en")
    assert files(target, "a1.2") == files(target, "a1")


def test_a_teachers_own_assignment_needs_no_catalogue(publish, target):
    publish("a1", language="de")
    assert git(target, "show", "a1:assignments/a1/README.md") == "# Übung a1"
    assert "Double it." in git(target, "show", "a1:digits.py")


def test_an_unknown_language_is_refused(publish, target):
    with pytest.raises(UserError, match="Choose from: en, de"):
        publish("a1", language="German")
    assert not target.exists()
