"""A notebook that is already out earns what it did. The fixture is that of commit 3da6606."""

from contextlib import closing
from pathlib import Path

import nbformat
import pytest

from grading.course.lessons import lessons
from grading.course.notebooks import read_source
from grading.harness.course import Course
from grading.harness.execution.watched import Surroundings
from grading.harness.notebooks.cells import as_cell
from grading.harness.notebooks.running import NotebookRunner
from grading.harness.notebooks.verdicts import written_answers
from grading.run.repair import repair
from grading.run.submission import check_notebooks

A1 = Course(Path(__file__).resolve().parents[3]).assignment("a1")
OLD = Path(__file__).with_name("3_trees_as_first_released.ipynb")
NEW = A1.notebook_folder / "3_trees.ipynb"


@pytest.fixture(scope="module")
def lesson():
    return next(lesson for lesson in lessons(A1) if lesson.name == "3_trees")


@pytest.mark.parametrize("path", [OLD, NEW], ids=["old", "new, with endless practice"])
def test_the_answers_earn_full_marks_with_no_remark(path, lesson, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    answers = {cell.id: cell.source for cell in read_source(A1.notebook_sources[2]).cells}
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = answers[cell.id]
        elif cell.source.startswith("def total("):
            cell.source = "def total(box):\n    while True:\n        pass"
    nbformat.write(notebook, tmp_path / lesson.file)
    with closing(NotebookRunner(A1, None, 0, Surroundings())) as runner:
        result, _ = check_notebooks([lesson], {lesson.file: tmp_path / lesson.file}, runner)[0]
    assert [(check.status, check.points) for check in result.checks] == [("passed", 1)] * 4
    assert [(answer.points, answer.text) for answer in result.written] == [
        (2, answers["why_trees"])
    ]
    assert result.notes == []


@pytest.mark.parametrize("has_ids", [True, False], ids=["with ids", "without"])
@pytest.mark.parametrize("where", ["nowhere", "in the question", "above", "below"])
def test_earlier_prose_is_no_answer_and_hides_none(where, has_ids, lesson):
    cells = nbformat.read(OLD, as_version=4).cells
    stub = next(place for place, cell in enumerate(cells) if cell.id == "why_trees")
    if where == "in the question":
        cells[stub - 1].source += "\n\nNo cycles."
    elif where != "nowhere":
        cells.insert(stub + (where == "below"), nbformat.v4.new_markdown_cell("No cycles."))
    handed_in = [as_cell(cell if has_ids else {**cell, "id": ""}) for cell in cells]
    (answer,) = written_answers(repair(handed_in, lesson.cells)[0], lesson.cells)
    expected = {"nowhere": "", "in the question": cells[stub - 1].source}
    assert answer.text == expected.get(where, "No cycles.")


def test_prose_that_is_gone_from_below_an_answer_is_no_answer(lesson):
    handed_in = [as_cell(cell) for cell in nbformat.read(OLD, as_version=4).cells]
    released = lesson.cells[:-1]
    assert written_answers(repair(handed_in, released)[0], released)[0].text == ""
