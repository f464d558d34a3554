"""The boards that the tests hand to the student's code, smallest first."""

from dataclasses import dataclass

from grading.harness import tr

from ..a1.drawings import draw_cells

_HEADINGS = {
    "regions": tr("regions"),
    "nodes": tr("nodes"),
    "letters": tr("letters"),
    "yours": tr("yours"),
    "right": tr("right"),
}


@dataclass(frozen=True)
class Board:
    """A space in `marks` or `letters` begins a new row. The mark a is region 10, and so on."""

    marks: str
    letters: str
    spelled: str  # by region 0, region 1 and so on

    @property
    def rows(self):
        return self.letters.split()

    @property
    def words(self):
        return self.spelled.split()

    @property
    def size(self):
        return len(self.rows[0]), len(self.rows)

    @property
    def numbers(self):
        """The region of each node."""
        return [int(mark, 36) for mark in self.marks.replace(" ", "")]

    @property
    def region_number(self):
        return [self.numbers[x :: self.size[0]] for x in range(self.size[0])]

    @property
    def regions(self):
        nodes = list(enumerate(self.numbers))
        return [[node for node, own in nodes if own == n] for n in range(len(self.words))]

    def draw(self, marked=(), **grids):
        """Grids side by side under their names, with brackets round the marked nodes."""
        width, height = self.size
        cells = {divmod(node, width)[::-1] for node in marked}
        nodes = [range(width * y, width * (y + 1)) for y in range(height)]
        grids = grids or {"nodes": nodes}
        grids = {"regions": list(zip(*self.region_number, strict=True))} | grids
        columns = [
            [f" {_HEADINGS.get(name, name)}", *draw_cells(rows, cells).split("\n")]
            for name, rows in grids.items()
        ]
        padded = [[line.ljust(max(map(len, column)) + 3) for line in column] for column in columns]
        return "\n".join("".join(lines).rstrip() for lines in zip(*padded, strict=True))


def drawable(rows):
    """A student's rows may be empty, very long or full of line breaks."""
    return [[repr(letter)[1:-1] for letter in row[:20] or " "] for row in rows]


FULL = Board(
    "8844444 88ba444 8bbaddd 99baddd 99aaeee 2211cee "
    "2211ccc 2211ccc 2311077 3300077 3355666 3555666",
    "soappro rrslach ytoabea fepruty llgesal ramices "
    "illiros watased ytrygco hiolfpy ngpores swerult",
    "golf military railway things approach power result copy "
    "sorry fell large stop crossed beauty sales",
)
# Each region is one row or one column.
STRAIGHT = [
    Board("00 11", "go up", "go up"),
    Board("01 01", "gu op", "go up"),
    Board("000 111", "cat dog", "cat dog"),
    Board("01 01 01", "cd ao tg", "cat dog"),
    Board("1100022", "uptheox", "the up ox"),
    Board("0 0 0 1 1", "s u n g o", "sun go"),
    Board("0", "a", "a"),
]
CAT_AND_DOG = Board("011 001", "cdo atg", "cat dog")
BENT = [
    Board("00 00", "tr ee", "tree"),
    CAT_AND_DOG,
    Board("11 01 00", "do cg at", "cat dog"),
    Board("010 000", "sat one", "stone a"),
    Board("1102 1002 1022", "blgü arüb uner", "grün blau über"),
    Board("0011 0011", "nono onon", "noon noon"),
    FULL,
]
