"""The real course, through real git, in an environment that has nothing of ours installed."""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from grading.course.markers import blocks
from grading.harness.course import Course

from .helpers import every_object, git, merge, read, save, start_as_student, write

COURSE = Course(Path(__file__).parents[3])


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"


def run(python, student, *arguments):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))}
    return subprocess.run(
        [python, *arguments], cwd=student, env=environment, capture_output=True, encoding="utf-8"
    )


def install_requirements(python, student):
    """Only those for the tests: JupyterLab would take most of a minute."""
    packages = re.findall(r"(?m)^\w.*", read(student / "requirements.txt"))
    packages.remove("jupyterlab>=4")
    subprocess.run([python, "-m", "pip", "install", "--no-compile", *packages], check=True)


def scores(done):
    found = re.findall(r"(?m)^Score: ([\d.]+)/([\d.]+)", done.stdout)
    return [(float(score), float(most)) for score, most in found]


def visible_solutions(repository):
    objects = every_object(repository)
    return [
        assignment.name
        for assignment in COURSE.assignments()
        if any(each.body in objects for each in blocks(assignment.reference.read_text("utf-8")))
    ]


@pytest.mark.exhaustive
@pytest.mark.usefixtures("without_grading")  # the student's own pytest runs do that
def test_from_the_first_clone_to_the_last_solution(publish, target, tmp_path, python):
    student = tmp_path / "student"
    solved, work = [], {}
    for assignment in COURSE.assignments():
        name, file, points = assignment.name, assignment.file, assignment.code_points
        publish(name, root=COURSE.root)
        if solved:
            merge(student, name)
        else:
            start_as_student(target, student, name)
            install_requirements(python, student)
        assert {path: read(path) for path in work} == work
        assert visible_solutions(target) == visible_solutions(student) == solved

        started = run(python, student, file)
        assert (started.returncode, started.stderr) == (0, "")
        unsolved = run(python, student, "-m", "pytest", *[f"tests/{name}"] * bool(solved))
        assert (unsolved.returncode, scores(unsolved)) == (1, [(0, points)]), unsolved.stdout

        publish(name, name, root=COURSE.root)
        git(student, "fetch", "--all", "--tags")
        git(student, "checkout", "origin/solution", file)
        solved.append(name)
        for path in [student / file, *student.glob(f"assignments/{name}/notebooks/*.ipynb")]:
            write(path, work.setdefault(path, read(path) + "\n"))
        save(student)
        finished = run(python, student, file)
        assert (finished.returncode, finished.stderr) == (0, "")
        assert finished.stdout != started.stdout

    done = run(python, student, "-m", "pytest")
    assert done.returncode == 0, done.stdout
    assert [score >= most for score, most in scores(done)] == [True] * len(solved)
