"""What must hold for every notebook of every assignment."""

import re
import shutil
import sys
from functools import cache
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade, is_grade, is_locked, is_solution

from assignments.toolkit import my_code
from assignments.toolkit.checks import expect, practise
from grading.course.markers import blocks
from grading.course.notebooks import read_source, released_notebooks
from grading.harness.course import Course

COURSE = Course(Path(__file__).resolve().parents[3])
SECRET = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)

every_assignment = pytest.mark.parametrize("assignment", COURSE.assignments(), ids=lambda a: a.name)
every_notebook = pytest.mark.parametrize(
    ("assignment", "path"),
    [
        pytest.param(assignment, path, id=f"{assignment.name}-{path.stem}")
        for assignment in COURSE.assignments()
        for path in assignment.notebook_sources
    ],
)
source = cache(read_source)


def released(assignment, path):
    return nbformat.read(assignment.notebook_folder / f"{path.stem}.ipynb", as_version=4)


def is_test(cell):
    return is_grade(cell) and not is_solution(cell)


def errors(cells):
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """Only what a student has, with nothing solved."""
    root = tmp_path_factory.mktemp("checkout")
    for folder in ("assignments", "grading/harness"):
        shutil.copytree(COURSE.root / folder, root / folder)
    for file in COURSE.root.glob("*.py"):
        shutil.copy(file, root)
    return root


def run(notebook, assignment, checkout):
    folder = checkout / assignment.notebook_folder.relative_to(COURSE.root)
    client = NotebookClient(notebook, timeout=60, allow_errors=True, shutdown_kernel="immediate")
    return client.execute(cwd=folder).cells


@every_notebook
def test_source_earns_full_marks_without_slow_imports(assignment, path, checkout, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    notebook = read_source(path)
    probe = f"""import pathlib, sys
assert not {{"ipywidgets", "matplotlib", "networkx", "numpy"}} & set(sys.modules)
assert pathlib.Path(sys.modules["assignments"].__file__).parents[1].samefile({str(checkout)!r})"""
    notebook.cells.append(nbformat.v4.new_code_cell(probe))
    cells = run(notebook, assignment, checkout)
    assert errors(cells) == []
    marks = [determine_grade(cell) for cell in cells if is_test(cell)]
    assert marks
    assert all(earned == points for earned, points in marks)


@every_notebook
def test_released_notebook_earns_nothing_but_still_teaches(assignment, path, checkout):
    cells = run(released(assignment, path), assignment, checkout)
    assert {determine_grade(cell)[0] for cell in cells if is_grade(cell)} == {0}
    assert all(errors([cell]) for cell in cells if is_test(cell))
    assert errors(cell for cell in cells if not is_test(cell) and not is_solution(cell)) == []


@every_notebook
def test_each_check_needs_only_the_setup_and_its_answer(assignment, path, monkeypatch):
    monkeypatch.chdir(assignment.notebook_folder)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    given, answer = [], ""
    for cell in source(path).cells:
        if is_test(cell):
            exec("\n".join([*given, answer, cell.source]), {})
        elif cell.cell_type == "code" and is_solution(cell):
            answer = cell.source
        elif cell.cell_type == "code" and is_locked(cell):
            given.append(cell.source)


@every_notebook
def test_no_answer_is_released(assignment, path):
    text = squeezed("".join(cell.source for cell in released(assignment, path).cells))
    cells = source(path).cells
    secrets = [block for cell in cells for block in SECRET.findall(cell.source)]
    secrets += [cell.source for cell in cells if cell.cell_type == "markdown" and is_solution(cell)]
    assert secrets
    for block in (each.body for each in blocks(assignment.reference.read_text("utf-8"))):
        lines = [line for line in block.splitlines() if line.strip()]
        secrets += ["".join(lines[start : start + 3]) for start in range(len(lines) - 2)]
    assert [secret for secret in secrets if squeezed(secret) in text] == []


@every_assignment
def test_released_files_are_up_to_date(assignment):
    files = assignment.notebook_folder.glob("*.ipynb")
    on_disk = {path: path.read_text(encoding="utf-8") for path in files}
    assert on_disk == released_notebooks(assignment), "Run `celltower build`."


@every_notebook
def test_it_says_what_to_run_after_a_break(assignment, path):
    assert "Run All Above Selected Cell" in source(path).cells[0].source
    for cell in released(assignment, path).cells:
        if cell.cell_type == "code" and (is_test(cell) or not is_locked(cell)):
            assert "raises-exception" in cell.metadata.tags  # or the run would stop there


def total(box):
    return sum(total(item) if isinstance(item, list) else item for item in box)


def nodes_of_part(neighbors, node, previous=None):
    others = [other for other in neighbors[node] if other != previous]
    return [node, *(far for other in others for far in nodes_of_part(neighbors, other, node))]


@pytest.mark.parametrize(("notebook", "answer"), [(2, total), (3, nodes_of_part)])
def test_the_practice_can_be_solved(notebook, answer, capsys):
    cells = source(COURSE.assignment("a1").notebook_sources[notebook]).cells
    (check,) = [cell.source for cell in cells if "practise(" in cell.source]
    exec(check, {"expect": expect, "practise": practise, answer.__name__: answer})
    assert capsys.readouterr().out == "✓ Correct.\n"


def test_a_traversal_finds_the_words_of_a2(monkeypatch, capsys):
    a2 = COURSE.assignment("a2")
    monkeypatch.setattr(my_code, "_ROOT", a2.reference.parent)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    cells = source(a2.notebook_sources[0]).cells
    exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert capsys.readouterr().out.endswith("region_cells: word games\ncomponents:   word games\n")


def test_a1_has_twenty_points_and_a_written_answer():
    sources = COURSE.assignment("a1").notebook_sources
    graded = [cell for path in sources for cell in source(path).cells if is_grade(cell)]
    assert sum(cell.metadata.nbgrader["points"] for cell in graded) == 20
    assert any(cell.cell_type == "markdown" for cell in graded)
