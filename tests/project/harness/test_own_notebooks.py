"""`pytest --notebooks` shows what the class run will give."""

import json

import pytest

from grading.harness.course import Course
from grading.harness.notebooks.cells import read_cells
from grading.harness.notebooks.own import check_own_notebooks
from grading.harness.report import notebook_report

RIGHT = "def last_digit(number):\n    return number % BASE"
WRONG = "def last_digit(number):\n    return 0"
TITLE, SETUP, ANSWER, TEST, QUESTION, WRITTEN = range(6)


@pytest.fixture
def save(digits):
    released = (digits.notebook_folder / "last_digit.ipynb").read_bytes()

    def save(name, sources, added=()):
        cells = json.loads(released)["cells"]
        for place, source in sources.items():
            cells[place]["source"] = source
        cells += [{"cell_type": kind, "source": source} for kind, source in added]
        path = digits.notebook_folder / f"{name}.ipynb"
        path.write_text(json.dumps({"cells": cells}), encoding="utf-8")

    return save


@pytest.fixture
def shown(digits):
    return lambda: notebook_report(check_own_notebooks(digits, 0))


@pytest.mark.parametrize(
    ("original", "copy", "score", "passed_over"),
    [
        ({ANSWER: RIGHT}, {ANSWER: RIGHT}, 2, "last_digit-Copy1"),
        ({ANSWER: WRONG}, {ANSWER: RIGHT}, 0, "last_digit-Copy1"),
        ({}, {ANSWER: RIGHT}, 2, "last_digit"),
    ],
)
def test_a_notebook_and_its_copy_count_once(save, shown, original, copy, score, passed_over):
    save("last_digit", original)
    save("last_digit-Copy1", copy)
    report = shown()
    assert f"Notebooks: {score}/3" in report and f"{passed_over}.ipynb does not count" in report


def test_an_empty_written_answer_gets_no_tick(save, shown):
    save("last_digit", {ANSWER: RIGHT, QUESTION: "**Exercise 2** Why?"})
    report = shown()
    assert "Exercise 2 is not answered yet." in report and "✓" not in report


def test_answers_in_new_cells_count(save, shown):
    save("last_digit", {ANSWER: WRONG}, [("markdown", "Tens vanish."), ("code", RIGHT)])
    report = shown()
    assert "1 left to your teacher" in report and "Notebooks: 2/3" in report


def test_an_exercise_is_called_as_in_the_notebook(save, shown):
    save("last_digit", {TITLE: "**Exercise 3** (2 points).", ANSWER: WRONG})
    assert "✗ last_digit: Exercise 3" in shown()


def test_the_teachers_plain_cells_are_known_by_their_ids():
    paths = Course.find().root.glob("assignments/*/notebooks/*.ipynb")
    plain = [cell for path in paths for cell in read_cells(path) if not cell.role]
    assert plain and all(cell.is_as_released for cell in plain)
