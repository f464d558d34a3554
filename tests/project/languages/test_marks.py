"""Marks never depend on the language."""

import json

import nbformat
import pytest

from grading.course.lessons import lessons
from grading.course.notebooks import read_source
from grading.course.prose import translated_notebook
from grading.harness.language import speaking, tr
from grading.harness.report import report
from grading.harness.text import read_text
from grading.run.code import check_code
from grading.run.submission import check_submission
from solutions.samples import points_lost, samples

from ..sweeps import sweep
from .helpers import COURSE, english_in

SAMPLES = [sample for assignment in COURSE.assignments() for sample in samples(assignment)]
A1 = COURSE.assignment("a1")


@pytest.mark.parametrize(
    "sample", sweep(SAMPLES[::8], every=5), ids=lambda s: f"{s.assignment.name}-{s.name}"
)
def test_a_sample_in_german(sample, tmp_path):
    with speaking("de", COURSE.root):
        result = check_code(sample.assignment, file := sample.write(tmp_path))
        feedback = report(result)
    assert points_lost(result) == sample.loses, feedback
    quoted = read_text(file)  # the student's own lines stay as they are
    assert [line for line in english_in(feedback) if line.strip() not in quoted] == []


def in_german(text):
    with speaking("de", COURSE.root):
        return translated_notebook(text, tr)


def graded(files, language):
    with speaking(language, COURSE.root):
        return check_submission(A1, files, notebooks=lessons(A1))


def solved(source):
    """The notebook as it was released, with the reference's answers typed in."""
    released = json.loads((A1.notebook_folder / f"{source.stem}.ipynb").read_bytes())
    answers = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in read_source(source).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    for cell in released["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(name, cell["source"])
    return nbformat.writes(nbformat.from_dict(released))


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_mix_of_notebooks_earns_everything(language, tmp_path):
    files = {}
    for number, source in enumerate(A1.notebook_sources):
        path = files[f"{source.stem}.ipynb"] = tmp_path / f"{source.stem}.ipynb"
        path.write_text(in_german(solved(source)) if number % 2 else solved(source), "utf-8")
    notebooks = graded(files, language).notebooks
    assert {check.status for notebook in notebooks for check in notebook.checks} == {"passed"}
    assert [note for notebook in notebooks for note in notebook.notes] == []


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_teachers_german_is_no_answer(language, tmp_path):
    files = {path.name: tmp_path / path.name for path in A1.notebook_folder.glob("*.ipynb")}
    for name, path in files.items():
        path.write_text(in_german((A1.notebook_folder / name).read_text("utf-8")), "utf-8")
    result = graded(files, language)
    assert result.score == 0
    assert {answer.text for notebook in result.notebooks for answer in notebook.written} == {""}
