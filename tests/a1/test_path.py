"""Step 7, the bonus: a path through every cell."""

from collections import Counter
from itertools import pairwise

from grading.harness import tr

from .advice import advised_by
from .advice.path import for_jump, for_no_path, for_path_shape
from .drawings import draw_board
from .graphs import board
from .variety import expect_variety

BOARDS = [(2, 1), (2, 2), (3, 2), (1, 1), (1, 5), (5, 1), (3, 3), (4, 5), (7, 12)]
TALL_BOARD = (3, 20)  # elsewhere, the moves can happen to mend a first path that jumps


def ask_for_paths(student, width, height, times):
    with advised_by(for_no_path, width, height):
        answers = student.call_often(times, "random_hamiltonian_path", width, height)
    graph = board(width, height)
    for answer in answers:
        with advised_by(for_path_shape, answer.value):
            path = answer.expect(
                list[int], tr("The result must be a list of nodes, such as [0, 1, 3, 2].")
            )
        visits = Counter(path)
        for node in [*graph, *visits]:
            if visits[node] != 1 or node not in graph:
                raise answer.wrong(
                    tr(
                        "{call} makes {visits} visits to node {node}:",
                        call=answer.call,
                        visits=visits[node],
                        node=node,
                    ),
                    drawing=draw_board(width, height, pairwise(path), marked={node}),
                    rule=tr("The path visits every cell of the board exactly once."),
                    guess=tr("Check your first path, then check that one move keeps its length."),
                )
        for a, b in pairwise(path):
            if not graph.has_edge(a, b):
                raise answer.wrong(
                    tr("{call} jumps from {a} to {b}:", call=answer.call, a=a, b=b),
                    drawing=draw_board(width, height, pairwise(path), marked={a, b}),
                    rule=tr("Each step of the path goes to a cell that shares a side."),
                    guess=for_jump(path, width, height),
                )
    return answers


def test_path_visits_every_cell(student):
    """The path visits every cell once, in single steps."""
    for size in [*BOARDS, TALL_BOARD]:
        ask_for_paths(student, *size, times=3)


def test_path_is_random(student):
    """The path is random."""
    answers = ask_for_paths(student, 5, 5, times=30)
    expect_variety(
        answers,
        [tuple(answer.value) for answer in answers],
        one_in=50,
        advice=tr("A snake is a good start. Now change it by many backbite moves."),
    )
