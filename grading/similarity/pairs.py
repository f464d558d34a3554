"""Which pairs stand out from the class. Code is counted in passages, about ten for a line."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain, combinations
from typing import NamedTuple

from .works import Work

RING = 6  # a passage that more hand-ins have is usual; otherwise it is rare

# Mostly the same rare code
RARE_AMOUNT, RARE_SHARE = 100, 0.4
# Nearly the same throughout, and too long for chance, however many others have it too
LONG_AMOUNT, LONG_SHARE = 200, 0.7
# The same bytes seldom come about by chance, so less code is enough.
IDENTICAL_RARE_AMOUNT, IDENTICAL_AMOUNT = 40, 100


class Pair(NamedTuple):
    work: Work  # always of this class
    other: Work
    alike: float  # the share of the shorter one's own code that the other has too
    rare: float  # the same, counting rare passages only
    is_identical: bool


def standing_out(works: Sequence[Work]) -> list[Pair]:
    """Most alike first. Our class comes first in `works`."""
    pairs = sorted(_all_pairs(works), key=lambda p: (p.is_identical, p.alike, p.rare), reverse=True)
    # Hundreds of equal files make tens of thousands of pairs. Each one's closest say it all.
    listed: Counter[Work] = Counter()
    kept = []
    for pair in pairs:
        if listed[pair.work] < RING or listed[pair.other] < RING:
            listed.update((pair.work, pair.other))
            kept.append(pair)
    return kept


def _all_pairs(works: Sequence[Work]) -> Iterator[Pair]:
    holders = _holders(works)
    usual = {passage for passage, count in holders.items() if count > RING}
    places = {passage: n for n, passage in enumerate(p for p in holders if holders[p] > 1)}
    usual_bits = _as_bits(usual, places)
    measured = [
        (work, _as_bits(work.passages, places), len(work.passages), len(work.passages - usual))
        for work in works
    ]
    for (a, a_bits, a_size, a_rare), (b, b_bits, b_size, b_rare) in combinations(measured, 2):
        both = a_bits & b_bits
        shared = both.bit_count()
        if shared < IDENTICAL_RARE_AMOUNT or not a.is_ours or not a.partners.isdisjoint(b.students):
            continue
        rare = shared - (both & usual_bits).bit_count()
        is_identical = a.contents == b.contents
        if (
            rare >= max(RARE_AMOUNT, RARE_SHARE * min(a_rare, b_rare))
            or shared >= max(LONG_AMOUNT, LONG_SHARE * max(a_size, b_size))
            or (is_identical and (rare >= IDENTICAL_RARE_AMOUNT or shared >= IDENTICAL_AMOUNT))
        ):
            shorter = min(a_size, b_size)
            yield Pair(a, b, shared / shorter, rare / shorter, is_identical)


def _holders(works: Sequence[Work]) -> Counter[int]:
    """Those of short work first, so that a huge file does not lengthen everyone's bit set."""
    by_size = sorted((work.passages for work in works), key=len)
    return Counter(chain.from_iterable(by_size))


def _as_bits(passages: Set[int], places: dict[int, int]) -> int:
    """As the bits of a number, sets intersect many times faster."""
    digits = bytearray(b"0" * (len(places) + 1))
    for passage in places.keys() & passages:
        digits[places[passage]] = ord("1")
    return int(digits[::-1], 2)
