"""One side of a pair, as the page shows it: the student's own lines, the shared ones shaded."""

from typing import Literal, NamedTuple

from grading.harness.text import decode, printable, shorten

from .works import Work

MOST_LINES = 160
LONGEST_LINE = 200

Shade = Literal["rare", "usual", ""]


class ComparedLine(NamedTuple):
    file: str
    number: int
    text: str
    shade: Shade
    follows_gap: bool


def listing(work: Work, other: Work, rare: frozenset[int]) -> tuple[list[ComparedLine], int]:
    """The lines, and how many more there are. In long work, the shared ones have priority."""
    shared = work.passages & other.passages
    shades: dict[tuple[str, int], Shade] = {}
    texts = {file.name: decode(file.content).split("\n") for file in work.files}
    for file in work.files:
        own = file.fingerprint
        shades |= {(file.name, n): "" for n in _with_surroundings(set(own.lines), texts[file.name])}
        shades |= {(file.name, n): "usual" for n in own.lines_with(shared)}
        shades |= {(file.name, n): "rare" for n in own.lines_with(shared & rare)}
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
