"""A puzzle with its right answers. These are planted or recorded, so there is no solver here."""

from dataclasses import dataclass

import networkx as nx

from grading.harness import tr

from ..a1.drawings import draw_cells
from ..a1.graphs import board
from .covering import as_cover

USUAL_SIZES = (4, 8)


@dataclass(frozen=True)
class Puzzle:
    """A space in `letters` or in a solution begins a new row."""

    letters: str
    listed: str  # the words
    places: tuple = ()  # every region that spells a word
    solutions: tuple = ()  # each with one mark for each region
    sizes: tuple = USUAL_SIZES

    @property
    def rows(self):
        return self.letters.split()

    @property
    def words(self):
        return self.listed.split()

    @property
    def n(self):
        return len("".join(self.rows))

    @property
    def covers(self):
        pictures = [solution.replace(" ", "") for solution in self.solutions]
        return {as_cover(_marked(picture, mark) for mark in set(picture)) for picture in pictures}

    @property
    def size_arguments(self):
        """The usual sizes are left out of a call, which tests the defaults."""
        return "" if self.sizes == USUAL_SIZES else ", {}, {}".format(*self.sizes)

    def spell(self, region):
        letters = "".join(self.rows)
        return "".join(letters[node] for node in sorted(region))

    def is_connected(self, region):
        return nx.is_connected(board(len(self.rows[0]), len(self.rows)).subgraph(region))

    def draw(self, marked=()):
        return draw_cells(self.rows, {divmod(node, len(self.rows[0]))[::-1] for node in marked})

    def draw_cover(self, cover):
        """The letters, each with the number of its region."""
        owner = {node: number for number, region in enumerate(cover) for node in region}
        cells = [f"{self.spell([node])}{owner.get(node, '.'):<2}" for node in range(self.n)]
        width = len(self.rows[0])
        return draw_cells([cells[start : start + width] for start in range(0, self.n, width)])

    def expect_region(self, answer, region):
        """Raise if the region breaks a rule of the game."""
        if fault := self._fault(answer.call, region):
            happened, rule, advice = fault
            raise answer.wrong(happened, drawing=self.draw(region), rule=rule, guess=advice)

    def _fault(self, call, region):
        blanks = {"call": call, "region": str(list(region))[:100]}
        if not region or len(set(region) & set(range(self.n))) != len(region):
            return (
                tr(
                    "{call} has the region {region}, "
                    "which is not made of different nodes from 0 to {last}:",
                    last=self.n - 1,
                    **blanks,
                ),
                tr("A region is a list of nodes. Cell (x, y) is node x + width * y."),
                "",
            )
        if not self.sizes[0] <= len(region) <= self.sizes[1]:
            return (
                tr(
                    "{call} has the region {region}, which is of size {size}:",
                    size=len(region),
                    **blanks,
                ),
                tr("A region has min_size to max_size cells."),
                "",
            )
        if not self.is_connected(region):
            return (
                tr("{call} has the region {region}, which is not connected:", **blanks),
                tr("A region is connected. Cells are neighbours only when they share a side."),
                "",
            )
        if self.spell(region) not in self.words:
            return (
                tr(
                    "{call} has the region {region}, which spells {word}, not a word of the list:",
                    word=repr(self.spell(region)),
                    **blanks,
                ),
                tr("A region spells its word row by row, each row from left to right."),
                "",
            )
        return None


def show_list(items):
    """Short lists in full, so that the call can be typed in."""
    if len(items) <= 12:
        return repr(items)
    return tr("[{first}, ... {count} in all]", first=repr(items[:3])[1:-1], count=len(items))


def show_call(call, items):
    """`call` with the list in place of its {}. `tr` keeps the English, which seeds the call."""
    template = call.format("{items}")
    return tr(template, items=show_list(items))


def _marked(picture, mark):
    return [node for node, own in enumerate(picture) if own == mark]
