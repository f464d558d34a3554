"""Compares what a turtle drew with what a test expects, and shows both."""

import math
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise, product
from typing import Any, NamedTuple

from .language import tr

Point = tuple[float, float]
Stroke = tuple[Point, Point]
_CELLS = 300  # across the expected drawing. Lines that miss by less than one count as the same.
_SAMPLES = 40  # across it, at which fills are compared
_NAMED = {"#000000": "black", "#ffffff": "white", "#ff0000": "red", "#0000ff": "blue"}
_NAMED |= {"#ffff00": "yellow", "#ffa500": "orange", "#008000": "green", "#00ff00": "green"}


class Shape(NamedTuple):
    kind: str  # "line" or "fill"
    colour: str
    points: tuple[Point, ...]


def shapes_of(rows: Any) -> list[Shape]:
    """A row is a kind, a colour, and x and y of each point; or the two ends of a black line."""
    shapes = []
    for row in rows if isinstance(rows, list | tuple) else ():
        match row:
            case (x, y), (u, v):
                row = "line", "black", x, y, u, v
        match row:
            case "line" | "fill" as kind, str(colour), *numbers if _are_sane(numbers):
                colour = re.sub(r"[^#\w]", "", colour.lower())[:30]
                points = tuple(zip(numbers[::2], numbers[1::2], strict=False))
                shapes += [Shape(kind, _NAMED.get(colour, colour), points)] * (len({*points}) > 1)
    return shapes


def _are_sane(numbers: list[Any]) -> bool:
    return all(type(each) in (int, float) and abs(each) < 1e9 for each in numbers)


def lines_of(shapes: Sequence[Shape], colour: str = "") -> list[Stroke]:
    lines = (each for each in shapes if each.kind == "line" and colour in ("", each.colour))
    return [(each.points[0], each.points[1]) for each in lines]


def moved_onto(drawn: Sequence[Shape], expected: Sequence[Shape]) -> list[Shape]:
    """By the corner of their frames at which the most points meet: one may have the fault."""
    ours, theirs = (
        [p for each in shapes for p in each.points] or [(0, 0)] for shapes in (drawn, expected)
    )
    xs, ys = (
        [end(p[axis] for p in theirs) - end(p[axis] for p in ours) for end in (min, max)]
        for axis in (0, 1)
    )
    wanted = {(round(a), round(b)) for a, b in theirs}
    x, y = max(
        product(xs, ys),
        key=lambda by: sum((round(a + by[0]), round(b + by[1])) in wanted for a, b in ours),
    )
    return [s._replace(points=tuple((a + x, b + y) for a, b in s.points)) for s in drawn]


def first_difference(
    drawn: Sequence[Shape], expected: Sequence[Shape], colours: bool, fills: bool
) -> str:
    """Empty if there is none."""
    left, top, size = _frame(expected)
    ours, wanted = lines_of(drawn), lines_of(expected)
    extra = next((line for line in ours if math.dist(*line) > 2 * size), None)
    if not extra and (missing := _uncovered(wanted, ours, size / _CELLS)):
        return tr("The line from {start} to {end} is missing.", **_ends(missing))
    if extra := extra or _uncovered(ours, wanted, size / _CELLS):
        return tr("The line from {start} to {end} does not belong there.", **_ends(extra))
    for colour in sorted({each.colour for each in drawn}) if colours else ():
        if wrong := _uncovered(lines_of(drawn, colour), lines_of(expected, colour), size / _CELLS):
            return tr("The line from {start} to {end} has the wrong colour.", **_ends(wrong))
    steps = [size * (n + 0.37) / _SAMPLES for n in range(_SAMPLES if fills else 0)]
    samples = [(left + x, top - y * 0.999) for x, y in product(steps, steps)]
    wrong_fills = [at for at in samples if _fill_at(drawn, at) != _fill_at(expected, at)]
    if len(wrong_fills) > _SAMPLES / 10:
        middle = wrong_fills[len(wrong_fills) // 2]
        return tr("The area around {point} is not filled as it should be.", point=_shown(middle))
    return ""


def side_by_side(drawn: Sequence[Shape], expected: Sequence[Shape]) -> str:
    return _svg({tr("Yours"): drawn, tr("Expected"): expected})


def picture(drawn: Sequence[Shape]) -> str:
    return _svg({"": drawn})


def plot_picture(png: str) -> str:
    """As SVG, like all other pictures."""
    size = 'width="460" height="345"'
    image = f'<image {size} href="data:image/png;base64,{png}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 460 345">{image}</svg>'


def _svg(drawings: dict[str, Sequence[Shape]]) -> str:
    left, top, size = _frame([shape for shapes in drawings.values() for shape in shapes])
    parts, width = [], 240 * len(drawings) - 20
    for place, (title, shapes) in enumerate(drawings.items()):
        parts.append(f'<g transform="translate({10 + 240 * place} 30)" stroke-linecap="round">')
        parts.append(f'<text y="-12">{escape(title)}</text>')
        for kind, colour, points in sorted(shapes, key=lambda each: each.kind):
            path = "L".join(
                f"{(x - left) / size * 200:.1f} {(top - y) / size * 200:.1f}" for x, y in points
            )
            paint = "stroke" if kind == "line" else 'fill-rule="evenodd" fill'
            parts.append(f'<path d="M{path}" {paint}="{colour or "none"}"/>')
        parts.append("</g>")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="240" '
        f'viewBox="0 0 {width} 240" font-family="sans-serif" font-size="14">'
        f'<rect width="{width}" height="240" fill="white"/>{"".join(parts)}</svg>'
    )


def _ends(line: Stroke) -> dict[str, str]:
    return {"start": _shown(line[0]), "end": _shown(line[1])}


def _shown(point: Point) -> str:
    return "({:zg}, {:zg})".format(*(round(each, 1) for each in point))


def _frame(shapes: Sequence[Shape]) -> tuple[float, float, float]:
    """The left, the top and the side of a square around them."""
    xs, ys = zip(*[point for each in shapes for point in each.points] or [(0, 0)], strict=True)
    return min(xs), max(ys), max(max(xs) - min(xs), max(ys) - min(ys), 1)


def _fill_at(shapes: Sequence[Shape], point: Point) -> str:
    x, y = point
    for _, colour, points in (each for each in reversed(shapes) if each.kind == "fill"):
        edges = (
            each for each in pairwise([*points, points[0]]) if (each[0][1] > y) != (each[1][1] > y)
        )
        if sum(x < a + (y - b) * (c - a) / (d - b) for (a, b), (c, d) in edges) % 2:
            return colour
    return "white"


def _uncovered(lines: Sequence[Stroke], by: Sequence[Stroke], width: float) -> Stroke | None:
    inked = {cell for line in set(by) for cell in _cells(line, width)}
    near = {(x + u, y + v) for x, y in inked for u, v in product((-1, 0, 1), repeat=2)}
    return next((line for line in lines if not near.issuperset(_cells(line, width))), None)


def _cells(line: Stroke, width: float) -> Iterator[tuple[int, int]]:
    (x, y), (u, v) = line
    count = int(math.dist(*line) / width) + 1
    for n in range(count + 1):
        yield round((x + (u - x) * n / count) / width), round((y + (v - y) * n / count) / width)
