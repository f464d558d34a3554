"""Step 2: every way to cover the nodes."""

import random
from dataclasses import dataclass
from itertools import chain, product

from grading.harness import tr

from .covering import as_cover, expect_covers
from .puzzles import show_call


@dataclass(frozen=True)
class Choice:
    n: int
    regions: list
    ways: list  # all covers

    @property
    def covers(self):
        return set(map(as_cover, self.ways))

    def draw_cover(self, cover):
        """One line for each region, with its nodes in their columns if there is room."""
        lines = []
        for region in cover[:20]:
            columns = [str(node) if node in region else "." for node in range(self.n)]
            lines.append(f"{' '.join(columns)}    " * (self.n <= 10) + str(list(region)))
        return "\n".join(lines)

    def expect_region(self, answer, region):
        if list(region) not in self.regions:
            raise answer.wrong(
                tr(
                    "{call} has a cover with the region {region}, which was not given.",
                    call=answer.call,
                    region=str(list(region))[:100],
                ),
                rule=tr("A cover is a list of regions, taken from `regions` just as they are."),
            )


def choice(n, regions, *ways):
    """From a short form, in which "01 2" is [[0, 1], [2]]."""
    parsed = [[list(map(int, region)) for region in text.split()] for text in (regions, *ways)]
    return Choice(n, parsed[0], parsed[1:])


ONE_COVER = [
    choice(1, "0", "0"),
    choice(3, "01 2", "01 2"),
    choice(4, "13 02", "02 13"),
    choice(3, "01 0 12", "0 12"),
    choice(3, "02 12 1", "02 1"),
    choice(4, "0 01 12 23", "01 23"),
    choice(6, "012 03 14 25 34", "03 14 25"),
    choice(7, "245 036 125 03 16 346", "03 16 245"),
]
NO_COVER = [
    choice(1, ""),
    choice(2, "0"),
    choice(2, "1"),
    choice(3, "01 12"),
    choice(3, "02 12"),
    choice(4, "01 12"),
    choice(5, "01 12 23 34 04"),
]
SEVERAL_COVERS = [
    choice(2, "0 1 01", "0 1", "01"),
    choice(3, "0 01 12 2", "0 12", "01 2"),
    choice(4, "01 23 02 13 03 12", "01 23", "02 13", "03 12"),
    choice(4, "0 1 01 2 3 23", "0 1 2 3", "01 2 3", "0 1 23", "01 23"),
    choice(5, "0 01 1 12 23 34", "0 12 34"),
]


def planted(seed):
    """84 nodes, 100 regions and 8 covers.

    Nine regions are in every cover, since no other region holds their last node. Each decoy
    overlaps one of them, so it is in none. Three blocks of 4 x 4 nodes remain, each of which is
    covered either by its rows or by its columns.
    """
    chance = random.Random(seed)
    forced = [list(range(start, start + 4)) for start in range(0, 84, 4) if start % 28 < 12]
    blocks = []
    for first in (12, 40, 68):
        rows = [list(range(start, start + 4)) for start in range(first, first + 16, 4)]
        blocks.append([rows, [list(column) for column in zip(*rows, strict=True)]])
    regions = forced + [region for block in blocks for way in block for region in way]
    shared = sorted(set(range(84)) - {region[-1] for region in forced})
    while len(regions) < 100:
        node = chance.choice(chance.choice(forced)[:-1])
        near = [other for other in shared if abs(other - node) <= 8]
        if (decoy := sorted({node, *chance.sample(near, 4)})) not in regions:
            regions.append(decoy)
    chance.shuffle(regions)
    return Choice(84, regions, [forced + list(chain(*ways)) for ways in product(*blocks)])


def expect_all_covers(student, choices):
    for task in choices:
        shown = show_call(f"covers({task.n}, {{}})", task.regions)
        answer = student.run("covers(n, regions)", shown=shown, n=task.n, regions=task.regions)
        expect_covers(answer, task, "cover")


def test_one_cover(student):
    """The only cover is found, also after a dead end."""
    expect_all_covers(student, ONE_COVER)


def test_no_cover(student):
    """Gaps and overlaps do not make a cover."""
    expect_all_covers(student, ONE_COVER[:2] + NO_COVER)


def test_several_covers(student):
    """Every cover is found, once."""
    expect_all_covers(student, SEVERAL_COVERS)


def test_many_regions(student):
    """It copes with 84 nodes and 100 regions."""
    expect_all_covers(student, map(planted, range(2)))
