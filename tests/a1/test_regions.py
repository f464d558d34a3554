"""Step 6: the whole task. These tests use only Model, random_regions and its two attributes."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

import pytest

from assignments.toolkit.board import board_svg
from grading.harness import Mistake, tr

from .advice import advised_by
from .advice.regions import for_regions
from .graphs import cell_pairs
from .regions import Board, connection, coverage, expect_all_rules, numbering, sizes
from .variety import expect_variety

# A fault that shows in 3 % of boards stays unseen with chance 0.97 ** 500, or 2.4e-7.
SAMPLE_SIZE = 500
OTHER_SHAPES = [(2, 2), (4, 1), (3, 3), (9, 1), (1, 10), (3, 4), (20, 1), (10, 3), (12, 7)]
OTHER_SIZES = [
    (2, 2, 1, 1),
    (3, 2, 2, 3),
    (4, 4, 2, 5),
    (6, 6, 3, 6),
    (6, 5, 5, 12),
    (7, 12, 6, 14),
]
SMALL_BOARDS = [(2, 2), (3, 2), (3, 3), (3, 4), (4, 5)]  # to show a crash on
DRAW = "model.random_regions()\nmodel.region_number, model.num_regions"


@dataclass
class Sample:
    boards: list = field(default_factory=list)
    crashes: list = field(default_factory=list)


def attempts(student, times, *size):
    model = f"Model({', '.join(map(str, size))})"
    return student.attempts(times, f"model = {model}\n{DRAW}", shown=f"{model}.random_regions()")


def draw_boards(student, times, *size):
    for attempt in attempts(student, times, *size):
        if isinstance(attempt, Mistake):
            raise attempt
        yield Board(attempt, *size)


def draw_sample(student):
    sample = Sample()
    for attempt in attempts(student, SAMPLE_SIZE, 7, 12):
        if not isinstance(attempt, Mistake):
            sample.boards.append(Board(attempt, 7, 12))
            continue
        sample.crashes.append(attempt)
        if len(sample.crashes) > 20 + 3 * len(sample.boards):
            raise sample.crashes[0]
    return sample


@pytest.fixture(scope="module")
def sample(student):
    """Boards of 7 x 12. Code that crashes now and then is judged on the boards that it makes."""
    with advised_by(for_regions, student):
        try:
            sample = draw_sample(student)
        except Mistake as mistake:
            raise smallest_crash(student, mistake) from None
    student.pictures += [board_svg(board.columns) for board in sample.boards[:3]]
    expect_a_division(student, sample.boards)
    return sample


def expect_a_division(student, boards):
    """An empty board, one big region or noise keeps some rules by accident, and earns nothing."""
    filled = [board for board in boards if board.regions]
    pieces = sum(len(board.pieces) for board in filled)
    if not (filled and 2 <= 7 * 12 * len(filled) / pieces <= 14):
        for rule in (coverage, connection, sizes):
            expect_rule(student, rule, boards)


def expect_rule(student, rule, boards):
    mistake = next(filter(None, map(rule, boards)), None)
    if mistake:
        with advised_by(for_regions, student):
            raise smaller_case(student, rule) or mistake


def smaller_case(student, rule):
    for size in [(3, 2), (3, 4), (4, 5)]:
        with suppress(Mistake):
            for board in draw_boards(student, 20, *size):
                if mistake := rule(board):
                    return mistake
    return None


def smallest_crash(student, crash):
    """The same crash on a small board, which is easier to follow."""
    if crash.error in ("timeout", "slow", "MemoryError"):  # not worth a second wait
        return crash
    for size in SMALL_BOARDS:
        try:
            list(draw_boards(student, 20, *size))
        except Mistake as mistake:
            if mistake.cause == crash.cause:
                return mistake
            if mistake.error == "timeout":
                break
    return crash


def expect_right_boards(student, sizes_to_try):
    with advised_by(for_regions, student):
        for size in sizes_to_try:
            for board in draw_boards(student, 15, *size):
                expect_all_rules(board)


def test_every_cell_has_a_region(student, sample):
    """Every cell has a region, every time."""
    if sample.crashes:
        with advised_by(for_regions, student):
            raise smallest_crash(student, sample.crashes[0])
    expect_rule(student, coverage, sample.boards)


def test_regions_are_numbered(student, sample):
    """The regions are numbered from 0."""
    expect_rule(student, numbering, sample.boards)


def test_regions_are_connected(student, sample):
    """Every region is connected."""
    expect_rule(student, connection, sample.boards)


def test_region_sizes(student, sample):
    """Every region has 4 to 8 cells."""
    expect_rule(student, sizes, sample.boards)


def test_other_shapes(student):
    """It works on boards of other shapes."""
    expect_right_boards(student, OTHER_SHAPES)


def test_other_sizes(student):
    """It works with other region sizes."""
    expect_right_boards(student, OTHER_SIZES)


def test_repeated_calls(student):
    """Every call on one model draws a new partition."""
    shown = tr("Calling random_regions() again and again on one Model(7, 12)")
    with advised_by(for_regions, student):
        answers = student.repeat(40, DRAW, setup="model = Model(7, 12)", shown=shown)
        boards = [Board(answer, 7, 12) for answer in answers]
        for board in boards:
            expect_all_rules(board)
    expect_variety(
        answers,
        [board.together for board in boards],
        one_in=1000,
    )


def test_boards_differ(sample):
    """The boards differ, not only in their numbers."""
    expect_variety(
        [board.answer for board in sample.boards],
        [board.together for board in sample.boards],
        one_in=1000,
        advice=tr("Boards with the same walls count as the same."),
    )


def test_walls_can_be_anywhere(sample):
    """Any two neighbours are sometimes together, and sometimes apart."""
    # At 4 % each way, one of the 149 pairs fails with chance 2 * 149 * 0.96 ** 500, or 4.1e-7.
    together = Counter(chain.from_iterable(board.together for board in sample.boards))
    for a, b in cell_pairs(7, 12):
        if together[a, b] in (0, len(sample.boards)):
            first = sample.boards[0]
            blanks = {"call": first.answer.call, "a": a, "b": b, "calls": len(sample.boards)}
            always = tr(
                "{call} always put the cells {a} and {b} in one region, in {calls} calls. "
                "One of the boards:",
                **blanks,
            )
            never = tr(
                "{call} never put the cells {a} and {b} in one region, in {calls} calls. "
                "One of the boards:",
                **blanks,
            )
            raise first.wrong(
                always if together[a, b] else never,
                {a, b},
                rule=tr("Any two neighbours are together, and apart, in at least 4 % of boards."),
            )
