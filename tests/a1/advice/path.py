"""Advice for step 7."""

from itertools import pairwise

from grading.harness import tr
from grading.harness.answer import fits

from ..graphs import board
from . import NODES_ARE_NUMBERS


def for_no_path(mistake, width, height):
    if width == height == 1 and mistake.error in ("IndexError", "ValueError", "timeout"):
        return tr("The only cell of this board has no neighbour, so there is no move to make.")
    return None


def for_path_shape(mistake, value):
    return NODES_ARE_NUMBERS if value and fits(value, list[tuple[int, int]]) else None


def for_jump(path, width, height):
    turned = board(height, width)
    if all(turned.has_edge(a, b) for a, b in pairwise(path)):
        return tr("This path fits a board with width and height swapped.")
    graph = board(width, height)
    if all(graph.has_edge(a, b) or abs(a - b) == 1 for a, b in pairwise(path)):
        return tr("Your path jumps from the end of one row to the start of the next.")
    return ""
