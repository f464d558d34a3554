"""What the a1 sheet promises, and what the reference does beyond the graded tests."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from grading.course.build import stale_files
from grading.harness.course import Course
from solutions import model
from tests.a1.graphs import cell_pairs
from tests.a1.test_regions import OTHER_SHAPES, OTHER_SIZES

COURSE = Course(Path(__file__).parents[3])
GRADED_BOARDS = [(*shape, 4, 8) for shape in [(7, 12), *OTHER_SHAPES]] + OTHER_SIZES


def test_derived_files_are_up_to_date():
    assert stale_files(COURSE) == [], "Run `celltower build`."


@pytest.mark.parametrize("sheet", ["README.md", "README.de.md"])
def test_the_sheet_lists_the_graded_boards(sheet):
    text = (COURSE.assignment("a1").folder / sheet).read_text(encoding="utf-8")
    rows = "".join(re.findall(r"^\| (?:4 \w+ 8|others|andere) \|.*", text, re.MULTILINE))
    listed = re.findall(r"(\d+)×(\d+)(?: \((\d+) \w+ (\d+)\))?", rows)
    assert [(int(w), int(h), int(a or 4), int(b or 8)) for w, h, a, b in listed] == GRADED_BOARDS


@pytest.mark.parametrize("assignment", COURSE.assignments(), ids=lambda a: a.name)
def test_every_step_has_three_hints_in_both_languages(assignment):
    for name in ("hints.md", "hints.de.md"):
        steps = (assignment.folder / name).read_text(encoding="utf-8").split("\n## ")[1:]
        assert [step.count("<details>") for step in steps] == [3] * len(assignment.steps)


@pytest.mark.parametrize(("width", "height", "min_size", "max_size"), GRADED_BOARDS)
def test_the_lessons_method_succeeds_often_enough(width, height, min_size, max_size):
    random.seed(0)
    n, edges = width * height, model.grid_edges(width, height)
    trees = (model.neighbor_lists(n, model.random_spanning_tree(n, edges)) for _ in range(300))
    assert sum(bool(model.split_tree(tree, min_size, max_size)) for tree in trees) >= 0.15 * 300


def test_the_lessons_method_is_random_enough():
    random.seed(0)
    board, together = model.Model(), Counter()
    for _ in range(1000):
        board.random_regions()
        at = board.region_number
        together.update((a, b) for a, b in cell_pairs(7, 12) if at[a[0]][a[1]] == at[b[0]][b[1]])
    assert all(40 <= together[pair] <= 960 for pair in cell_pairs(7, 12))


@pytest.mark.parametrize("size", [(1, 3), (3, 3, 4, 4), (0, 5), (4, 4, 5, 4), (4, 4, 0, 4)])
def test_a_board_without_a_partition_is_refused(size):
    with pytest.raises(ValueError):
        model.Model(*size)


def test_retries_are_capped():
    random.seed(0)
    with pytest.raises(RuntimeError, match="Got stuck 1000 times"):
        model.Model(7, 12, 4, 4).random_regions()
