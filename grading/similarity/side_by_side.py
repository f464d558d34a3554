"""A pair as the page shows it: their functions lined up, and the shared lines shaded."""

import re
from dataclasses import dataclass, field
from itertools import product
from typing import Literal, NamedTuple

from grading.harness.text import decode, printable, shorten

from .fingerprints import PASSAGE
from .works import Work

MOST_LINES = 160
LONGEST_LINE = 200

Shade = Literal["rare", "usual", ""]
_SAME_SHARE = 0.75  # of a function's passages that its counterpart has
_OWN_AMOUNT = 20  # of those that nobody outside the pair's circle has: about two lines


class ComparedLine(NamedTuple):
    file: str
    number: int
    text: str
    shade: Shade
    follows_gap: bool


def _listing(work: Work, other: Work) -> tuple[list[ComparedLine], int]:
    """The lines, and how many more there are. In long work, the shared ones have priority."""
    shared = work.passages & other.passages
    shades: dict[tuple[str, int], Shade] = {}
    texts = {file.name: decode(file.content).split("\n") for file in work.files}
    for file in work.files:
        own = file.fingerprint
        shades |= {(file.name, n): "" for n in _with_surroundings(set(own.lines), texts[file.name])}
        shades |= {(file.name, n): "usual" for n in own.lines_with(shared)}
    shown = set(sorted(shades, key=lambda place: (not shades[place], place))[:MOST_LINES])
    lines = [
        ComparedLine(
            name, n, _safe(texts[name][n - 1]), shades[name, n], (name, n - 1) not in shown
        )
        for name, n in sorted(shown)
    ]
    return lines, len(shades) - len(lines)


def _with_surroundings(own: set[int], text: list[str]) -> set[int]:
    """Add the heading of each line's function, and the comments before it: they tell much."""
    numbers = set(own)
    lead_in: list[int] = []
    for number, line in enumerate(map(str.strip, text), start=1):
        if number in own:
            numbers.update(lead_in)
            lead_in = []
        elif line.startswith("def "):
            lead_in = [number]
        elif line.startswith("#"):
            lead_in.append(number)
    return numbers


def _safe(line: str) -> str:
    return shorten(printable(line[: LONGEST_LINE + 1]), LONGEST_LINE)


@dataclass(eq=False)
class Section:
    """The student's own lines of one function."""

    lines: list[ComparedLine] = field(default_factory=list)
    passages: set[int] = field(default_factory=set)


class Alignment(NamedTuple):
    rows: list[tuple[list[ComparedLine], list[ComparedLine]]]
    left_out: int  # lines


def aligned(work: Work, other: Work, theirs: frozenset[int]) -> Alignment:
    """`theirs` has the passages that only these two have, and those who are listed with them."""
    (ours, our_rest), (others, other_rest) = _blocks(work, other), _blocks(other, work)
    partners: dict[Section, Section] = {}
    for a, b in sorted(product(ours, others), key=lambda ab: -len(ab[0].passages & ab[1].passages)):
        is_akin = a.passages & b.passages or a.lines[0].text == b.lines[0].text
        if is_akin and a not in partners and b not in partners.values():
            partners[a] = b
    pairs = [(block, partners.get(block, Section())) for block in ours]
    pairs += [(Section(), block) for block in others if block not in partners.values()]
    return Alignment([_shaded(a, b, theirs) for a, b in pairs], our_rest + other_rest)


def _shaded(
    a: Section, b: Section, theirs: frozenset[int]
) -> tuple[list[ComparedLine], list[ComparedLine]]:
    shared = a.passages & b.passages
    is_whole = len(shared) >= _SAME_SHARE * min(len(a.passages), len(b.passages))
    if not (is_whole and len(shared & theirs) >= _OWN_AMOUNT):
        return a.lines, b.lines
    first, second = ([n._replace(shade="rare") if n.shade else n for n in e.lines] for e in (a, b))
    return first, second


def _blocks(work: Work, other: Work) -> tuple[list[Section], int]:
    lines, rest = _listing(work, other)
    blocks = _by_function(lines)
    homes = {(line.file, line.number): block for block in blocks for line in block.lines}
    for file in work.files:
        numbers = file.fingerprint.lines
        for start, passage in enumerate(file.fingerprint.passages):
            block = homes.get((file.name, numbers[start]))
            if block and block is homes.get((file.name, numbers[start + PASSAGE - 1])):
                block.passages.add(passage)
    return blocks, rest


def _by_function(lines: list[ComparedLine]) -> list[Section]:
    blocks: list[Section] = []
    for line in lines:
        heading = re.match(r"( *)def (\w+\(self)?", line.text)
        is_new = heading and (not heading[1] or heading[2])  # an inner function is part of its own
        if not blocks or is_new or line.file != blocks[-1].lines[0].file:
            blocks.append(Section())
        blocks[-1].lines.append(line)
    return blocks
