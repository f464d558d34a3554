"""What the sheets tell a student to do works."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.publish.contents import release_tree, solution_tree

COURSE = Course(Path(__file__).resolve().parents[3])
A1 = COURSE.assignment("a1")
both_sheets = pytest.mark.parametrize("sheet", ["README.md", "README.de.md"])


@both_sheets
@pytest.mark.parametrize("has_started", [False, True])
def test_the_git_lines_end_on_dev_with_all_work(sheet, has_started, tmp_path):
    def git(line):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout

    started = ["checkout tags/a1", "switch -c dev", "commit --allow-empty -m work"]
    for line in ["init", "commit --allow-empty -m a1", "tag a1", *(started if has_started else [])]:
        git(line)
    for line in re.findall(r"^git (.*)", (A1.folder / sheet).read_text(encoding="utf-8"), re.M):
        git(line)
    assert git("branch --show-current") == "dev\n"
    assert git("log -1 --format=%s") == ("work\n" if has_started else "a1\n")


@both_sheets
def test_a1_starts_with_a_puzzle_that_goes_out(sheet):
    first_section = (A1.folder / sheet).read_text(encoding="utf-8").split("\n## ")[1]
    pages = {f"assignments/a1/{name}" for name in re.findall(r"\((\S+\.html)\)", first_section)}
    assert len(pages) == 2
    assert pages <= release_tree(COURSE, [A1]).keys()


def test_what_the_requirements_install_from_the_checkout_is_there():
    tree = release_tree(COURSE, [A1])
    (folder,) = re.findall(r"^\./(\S+)", tree["requirements.txt"].decode(), re.M)
    assert {f"{folder}/pyproject.toml", f"{folder}/settings.json"} <= tree.keys()


def test_the_plain_solver_goes_out_with_the_solutions_of_a3():
    plain = "solutions/plain_solver.py"
    assert plain in solution_tree(COURSE, COURSE.assignments()[:3])
    assert plain not in solution_tree(COURSE, COURSE.assignments()[:2])


@pytest.mark.parametrize("file", ["model.py", "puzzle.py"])
def test_a_solution_runs_from_its_folder(file):
    command = [sys.executable, "-S", f"solutions/{file}"]  # -S: as if the course were not installed
    run = subprocess.run(command, cwd=COURSE.root, capture_output=True, encoding="utf-8")
    assert run.stderr == ""
    assert "+---" in run.stdout
