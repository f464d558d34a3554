"""Advice for step 6, from watching how random_regions uses split_tree."""

from functools import cache
from typing import NamedTuple

from grading.harness import tr
from grading.harness.answer import fits

from ..graphs import board
from . import FIXED_SIZE, WIDTH_FOR_HEIGHT, probe

_SIZES = [3, 9]
_STUCK = 8
# A stand-in for split_tree gets stuck `stuck` times, and then gives the rows as parts.
_WATCH = """
class Enough(BaseException):
    pass
calls = []
def stand_in(neighbors, min_size, max_size):
    calls.append(([sorted(nodes) for nodes in neighbors], [min_size, max_size]))
    if len(calls) > stuck + 3:
        raise Enough
    if len(calls) > stuck:
        return [list(range(width * y, width * (y + 1))) for y in range(height)]
model = Model(width, height, *sizes)
names = model.random_regions.__globals__
own, names["split_tree"] = names["split_tree"], stand_in
try:
    model.random_regions()
except (Enough, Exception):
    pass
finally:
    names["split_tree"] = own
calls, model.region_number
"""


class _Watched(NamedTuple):
    calls: list  # of split_tree, as (neighbors, sizes)
    columns: list

    @property
    def shows_rows(self):
        return _are_stripes(self.columns)

    @property
    def shows_columns(self):
        return _are_stripes(list(zip(*self.columns, strict=False)))


def for_regions(mistake, student):
    return _cause(student)


@cache
def _cause(student):
    oblong = _watch(student, 5, 4)
    if not oblong.calls:  # it goes another way, or fails before
        return None
    neighbors, sizes = oblong.calls[0]
    if advice := _for_argument(neighbors, board(5, 4)):
        return advice
    if sizes == _SIZES[::-1]:
        return tr("You give split_tree max_size before min_size. It takes min_size first.")
    if len(oblong.calls) > 2:
        return tr(
            "Your loop goes on although split_tree has returned parts. Leave it at that point."
        )
    if not oblong.shows_rows:
        return _for_storing(student)
    if advice := _for_starting_again(_watch(student, 5, 4, stuck=_STUCK).calls):
        return advice
    if sizes != _SIZES:
        return tr("split_tree gets other sizes than self.min_size and self.max_size.")
    return None


def _for_argument(neighbors, graph):
    n = len(graph)
    if len(neighbors) == n - 1 and all(len(nodes) == 2 for nodes in neighbors):
        return tr("You give split_tree the tree's edges. It needs the tree's neighbour lists.")
    if len(neighbors) == 7 * 12:
        return tr("Your tree has 84 nodes, whatever self.width and self.height are.")
    if len(neighbors) != n:
        return tr(
            "Your tree does not have one node for each cell. There are width * height of them."
        )
    pairs = [(node, other) for node, others in enumerate(neighbors) for other in others]
    if len(pairs) == 2 * graph.number_of_edges():
        return tr("You give split_tree the whole board, with its cycles. It needs a tree.")
    if not all(graph.has_edge(*pair) for pair in pairs):
        return tr("Your tree has edges that a board of self.width x self.height lacks.")
    return None


def _for_storing(student):
    square = _watch(student, 4, 4)
    if len({number for column in square.columns for number in column}) == 4 * 4:
        return tr("Every cell gets a number of its own. All cells of a part need the same one.")
    if square.shows_columns:
        return tr(
            "Your x and y are swapped. It is region_number[x][y], with the column first.\n"
            "Node i is the cell x = i % width, y = i // width."
        )
    if square.shows_rows:
        return WIDTH_FOR_HEIGHT
    return FIXED_SIZE if _watch(student, 7, 12).shows_rows else None


def _for_starting_again(calls):
    if len(calls) == 1:
        return tr(
            "When split_tree gets stuck and returns None, your code does not try again.\n"
            "Start again with a new tree, and leave the loop only when you have parts."
        )
    if len(calls) > 1 and all(call == calls[0] for call in calls):
        return tr(
            "When split_tree gets stuck, it is given the very same tree again, but some trees\n"
            "cannot be split at all. Each try needs another tree."
        )
    if 1 < len(calls) <= _STUCK:
        return tr("split_tree can get stuck many times in a row, and your code gives up too soon.")
    return None


def _watch(student, width, height, stuck=0):
    seen = probe(student, _WATCH, width=width, height=height, sizes=_SIZES, stuck=stuck)
    calls, columns = seen if isinstance(seen, list) else ([], [])
    return _Watched(
        calls if fits(calls, list[tuple[list[list[int]], list[int]]]) else [],
        columns if fits(columns, list[list[int]]) else [],
    )


def _are_stripes(lines):
    """All lines are alike, and have no number twice."""
    return bool(lines) and all(
        line == lines[0] and len(set(line)) == len(line) and -1 not in line for line in lines
    )
