"""Advice for steps 1 and 2."""

from grading.harness import tr
from grading.harness.answer import fits

from ..graphs import board
from . import FIXED_SIZE, NODES_ARE_NUMBERS, WIDTH_FOR_HEIGHT, probe


def for_edge_shape(mistake, value):
    if value and fits(value, list[list[list[int]]]):
        return NODES_ARE_NUMBERS
    if value and fits(value, list[int]):
        return tr("Add each edge as one pair: append((a, b)). With += or extend, it falls apart.")
    return None


def for_edges(mistake, student):
    """A board of 3 x 3 shows a pattern, where the smallest failure shows a single edge."""
    found, right = _edges(student, 3, 3), _in_order(board(3, 3).edges)
    if found is None:
        return None
    if found == right:
        return WIDTH_FOR_HEIGHT
    if _edges(student, 7, 12) == _in_order(board(7, 12).edges):
        return FIXED_SIZE
    if {(a - 1, b - 1) for a, b in found} == right:
        return tr("All your nodes are 1 too high. The first cell is node 0.")
    if found < right:
        return _for_too_few_edges(found)
    if not found > right or any(b - a not in (1, 3) for a, b in found):
        return tr("Cell (x, y) is node x + width * y.")
    if any(a < 0 or b > 8 for a, b in found):
        return tr("Some of your edges leave the board. Cells at the border have fewer neighbours.")
    return tr("Your edges join the last cell of one row to the first of the next.")


def _edges(student, width, height):
    edges = probe(student, f"grid_edges({width}, {height})")
    return _in_order(edges) if fits(edges, list[tuple[int, int]]) else None


def _in_order(edges):
    return {tuple(sorted(edge)) for edge in edges}


def _for_too_few_edges(found):
    starts = {a for a, _ in found}
    if not found:
        return tr("You find no edge at all.")
    if starts <= {0, 1, 2} or starts <= {0, 3, 6}:
        return tr("Your edges end after the first row or column.")
    if starts <= {6, 7, 8} or starts <= {2, 5, 8}:
        return tr("Only the last row or column is left.")
    if len({b - a for a, b in found}) == 1:
        return tr("All your edges run in one direction. Cells share a side both across and down.")
    if len(starts) == len(found) == 8:
        return tr("Each cell adds only one edge, but most need two.")
    if 0 not in starts:
        return tr("On a board of 3 x 3, none of your edges starts at node 0.")
    return ""


def for_neighbours(lists, graph):
    pairs = [(node, other) for node, others in enumerate(lists) for other in others]
    found = set(pairs)
    if not found:
        return tr("All your lists are empty.")
    if len(lists[0]) > 1 and all(others == lists[0] for others in lists):
        return tr("All your lists are the same. [[]] * n is one list, n times over.")
    if any(node == other for node, other in found):
        return tr("A node is not its own neighbour. Its list gets the other end of each edge.")
    if not all(graph.has_edge(*pair) for pair in found):
        return ""
    if len(pairs) > len(found):
        return tr("A neighbour is listed twice.")
    if not any((other, node) in found for node, other in found):
        return tr("Your edges count in one direction only. Each edge changes two lists.")
    if any((other, node) not in found for node, other in found):
        return tr("Some of your edges count in one direction only.")
    return tr("Whole edges are missing.")
