"""Lines up the functions of a pair, wherever each stands, and tells the copied from the alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from .fingerprints import PASSAGE
from .listing import ComparedLine, listing
from .works import Work

_SAME_SHARE = 0.75  # of a function's passages that its counterpart has
_OWN_AMOUNT = 20  # of those that nobody outside the pair's circle has: about two lines


@dataclass(eq=False)
class Block:
    """The student's own lines of one function."""

    lines: list[ComparedLine] = field(default_factory=list)
    passages: set[int] = field(default_factory=set)


class Alignment(NamedTuple):
    rows: list[tuple[list[ComparedLine], list[ComparedLine]]]
    left_out: int  # lines


def aligned(work: Work, other: Work, theirs: frozenset[int]) -> Alignment:
    """`theirs` has the passages that only these two have, and those who are listed with them."""
    (ours, our_rest), (others, other_rest) = _blocks(work, other), _blocks(other, work)
    partners: dict[Block, Block] = {}
    for a, b in sorted(product(ours, others), key=lambda ab: -len(ab[0].passages & ab[1].passages)):
        is_akin = a.passages & b.passages or a.lines[0].text == b.lines[0].text
        if is_akin and a not in partners and b not in partners.values():
            partners[a] = b
    pairs = [(block, partners.get(block, Block())) for block in ours]
    pairs += [(Block(), block) for block in others if block not in partners.values()]
    return Alignment([_shaded(a, b, theirs) for a, b in pairs], our_rest + other_rest)


def _shaded(
    a: Block, b: Block, theirs: frozenset[int]
) -> tuple[list[ComparedLine], list[ComparedLine]]:
    shared = a.passages & b.passages
    is_whole = len(shared) >= _SAME_SHARE * min(len(a.passages), len(b.passages))
    if not (is_whole and len(shared & theirs) >= _OWN_AMOUNT):
        return a.lines, b.lines
    first, second = ([n._replace(shade="rare") if n.shade else n for n in e.lines] for e in (a, b))
    return first, second


def _blocks(work: Work, other: Work) -> tuple[list[Block], int]:
    lines, rest = listing(work, other, frozenset())
    blocks = list(_by_function(lines))
    homes = {(line.file, line.number): block for block in blocks for line in block.lines}
    for file in work.files:
        numbers = file.fingerprint.lines
        for start, passage in enumerate(file.fingerprint.passages):
            block = homes.get((file.name, numbers[start]))
            if block and block is homes.get((file.name, numbers[start + PASSAGE - 1])):
                block.passages.add(passage)
    return blocks, rest


def _by_function(lines: list[ComparedLine]) -> Iterator[Block]:
    block = Block()
    for line in lines:
        heading = re.match(r"( *)def (\w+\(self)?", line.text)
        is_new = heading and (not heading[1] or heading[2])  # an inner function is part of its own
        if block.lines and (is_new or line.file != block.lines[0].file):
            yield block
            block = Block()
        block.lines.append(line)
    yield from [block] if block.lines else []
