"""The rules for a divided board. Each returns the Mistake that it finds, or None."""

from collections import defaultdict
from functools import cached_property
from itertools import chain, compress

from grading.harness import tr
from grading.harness.answer import fits

from .drawings import draw_cells
from .graphs import cell_graph, cell_pairs


class Board:
    """What random_regions left in region_number and num_regions."""

    def __init__(self, answer, width, height, min_size=4, max_size=8):
        self.answer = answer
        self.width, self.height = width, height
        self.min_size, self.max_size = min_size, max_size
        is_pair = isinstance(answer.value, list)  # one that is endless comes as a single value
        self.columns, self.num_regions = answer.value if is_pair else (answer.value, None)
        self._expect_a_grid()
        regions = defaultdict(set)
        for cell, number in zip(cell_graph(width, height), chain(*self.columns), strict=True):
            regions[number].add(cell)
        self.regions = dict(regions)
        self.empty = self.regions.pop(-1, set()) | self.regions.pop(None, set())

    @cached_property
    def together(self):
        """The pairs of side-by-side cells that are in one region."""
        at, pairs = self.columns, cell_pairs(self.width, self.height)
        return frozenset(compress(pairs, [at[x][y] == at[u][v] for (x, y), (u, v) in pairs]))

    @cached_property
    def pieces(self):
        """The connected pieces of all regions. With networkx, this took a tenth of a whole run."""
        found, beside = [], cell_graph(self.width, self.height)
        for cells in self.regions.values():
            left = set(cells)
            while left:
                piece = [left.pop()]
                for cell in piece:
                    if joined := left & beside[cell]:
                        left -= joined
                        piece += joined
                found.append(set(piece))
        return found

    def wrong(self, happened, marked=(), **words):
        rows = list(zip(*self.columns, strict=True))
        return self.answer.wrong(happened, drawing=draw_cells(rows, marked), **words)

    def _expect_a_grid(self):
        rule = tr("region_number[x][y] is a whole number, for each column x and each row y.")
        if not fits(self.columns, list[list[int | None]]):
            raise self.answer.wrong(
                tr(
                    "{call} set region_number to {value}",
                    call=self.answer.call,
                    value=str(self.columns)[:120],
                ),
                rule=rule,
            )
        lengths = [len(column) for column in self.columns]
        if lengths != [self.height] * self.width:
            raise self.answer.wrong(
                tr(
                    "{call} left {lists} lists in region_number, of the lengths {lengths}.",
                    call=self.answer.call,
                    lists=len(lengths),
                    lengths=lengths[:15],
                ),
                rule=rule,
                guess=tr(
                    "It needs {width} lists of length {height}.",
                    width=self.width,
                    height=self.height,
                ),
            )


def coverage(board):
    if not board.empty:
        return None
    advice = tr("Node i is the cell x = i % width, y = i // width.")
    if not board.regions:
        advice = tr("Store the result in self.region_number. If you get stuck, start again.")
    elif all(len(cells) == 1 for cells in board.regions.values()):
        advice = tr("Each region has one cell.")
    elif len(board.regions) == 1:
        advice = tr("Only one part is stored.")
    elif all(board.min_size <= len(cells) <= board.max_size for cells in board.regions.values()):
        advice = tr("A whole part is missing.")
    return board.wrong(
        tr("{call} left cells without a region:", call=board.answer.call),
        board.empty,
        rule=tr("Every cell belongs to a region."),
        guess=advice,
    )


def numbering(board):
    numbers = sorted(board.regions)
    count = board.num_regions
    if type(count) is int and count == len(numbers) and numbers == list(range(count)):
        return None
    advice = tr("Set self.num_regions afresh in every call, to the number of parts.")
    if count == 0:
        advice = tr("num_regions still has its first value.")
    elif numbers == list(range(1, len(numbers) + 1)):
        advice = tr("Your numbers start at 1. The first region has the number 0.")
    elif numbers != list(range(len(numbers))):
        advice = tr(
            "A region's number is the position of its part in the list, not one of its nodes."
        )
    elif count == len(numbers) - 1:
        advice = tr(
            "num_regions is how many regions there are, which is 1 more than the last number."
        )
    return board.wrong(
        tr(
            "{call} set num_regions to {value}, and used the numbers {numbers}:",
            call=board.answer.call,
            value=str(count)[:40],
            numbers=numbers,
        ),
        rule=tr("The regions are numbered 0 .. num_regions - 1, with no gaps."),
        guess=advice,
    )


def connection(board):
    if len(board.pieces) == len(board.regions):
        return None
    number, pieces = next(
        (number, pieces)
        for number, cells in board.regions.items()
        if len(pieces := [piece for piece in board.pieces if piece <= cells]) > 1
    )
    advice = tr("Node i is the cell x = i % width, y = i // width.")
    if board.width > 1 and all(column == board.columns[0] for column in board.columns):
        advice = tr(
            "All your columns are the same. [[0] * height] * width is one list, many times."
        )
    return board.wrong(
        tr(
            "{call} left region {number} in {pieces} pieces:",
            call=board.answer.call,
            number=number,
            pieces=len(pieces),
        ),
        min(pieces, key=len),
        rule=tr("A region is connected. Cells are neighbours only when they share a side."),
        guess=advice,
    )


def sizes(board):
    advice = ""
    if len(board.regions) == board.width * board.height:
        advice = tr("Every cell has its own number. All nodes of a part get the same one.")
    elif len(board.regions) == 1:
        advice = tr("All cells have the same number.")
    for number, cells in board.regions.items():
        if not board.min_size <= len(cells) <= board.max_size:
            return board.wrong(
                tr(
                    "{call} made region {number} of size {size}, not {min_size} to {max_size}:",
                    call=board.answer.call,
                    number=number,
                    size=len(cells),
                    min_size=board.min_size,
                    max_size=board.max_size,
                ),
                cells,
                rule=tr("Every region has min_size to max_size cells."),
                guess=advice,
            )
    return None


RULES = (coverage, connection, sizes, numbering)


def expect_all_rules(board):
    for rule in RULES:
        if mistake := rule(board):
            raise mistake
