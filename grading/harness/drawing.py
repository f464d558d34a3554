"""Compares what a turtle drew with what a test expects, and shows both."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import product
from typing import Any

from .language import tr
from .shapes import fits

Point = tuple[float, float]
Stroke = tuple[Point, Point]
_CELLS = 300  # across the expected drawing. Lines that miss by less than one count as the same.


def lines_of(drawn: Any) -> list[Stroke]:
    rows = drawn if fits(drawn, list[tuple[float, float, float, float]]) else []
    sane = (row for row in rows if all(abs(number) < 1e9 for number in row))
    return [((x, y), (u, v)) for x, y, u, v in sane if (x, y) != (u, v)]


def first_difference(drawn: Sequence[Stroke], expected: Sequence[Stroke]) -> str:
    """Empty if there is none."""
    size = _frame(expected)[2]
    for line in drawn:
        if math.dist(*line) > 2 * size:
            return _one_too_many(line)
    if missing := _uncovered(expected, drawn, size / _CELLS):
        return tr("The line from {start} to {end} is missing.", **_ends(missing))
    extra = _uncovered(drawn, expected, size / _CELLS)
    return _one_too_many(extra) if extra else ""


def side_by_side(drawn: Sequence[Stroke], expected: Sequence[Stroke]) -> str:
    return _svg({tr("Yours"): drawn, tr("Expected"): expected})


def picture(drawn: Sequence[Stroke]) -> str:
    return _svg({"": drawn})


def plot_picture(png: str) -> str:
    """As SVG, like all other pictures."""
    size = 'width="460" height="345"'
    image = f'<image {size} href="data:image/png;base64,{png}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 460 345">{image}</svg>'


def _svg(drawings: dict[str, Sequence[Stroke]]) -> str:
    left, top, size = _frame([line for lines in drawings.values() for line in lines])
    parts, width = [], 240 * len(drawings) - 20
    for place, (title, lines) in enumerate(drawings.items()):
        points = (((x - left) / size * 200, (top - y) / size * 200) for n in lines for x, y in n)
        path = "".join(f"{'ML'[n % 2]}{x:.1f} {y:.1f}" for n, (x, y) in enumerate(points))
        parts.append(
            f'<g transform="translate({10 + 240 * place} 30)"><text y="-12">{escape(title)}</text>'
            f'<path d="{path}" fill="none" stroke="black" stroke-linecap="round"/></g>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="240" '
        f'viewBox="0 0 {width} 240" font-family="sans-serif" font-size="14">'
        f'<rect width="{width}" height="240" fill="white"/>{"".join(parts)}</svg>'
    )


def _one_too_many(line: Stroke) -> str:
    return tr("The line from {start} to {end} does not belong there.", **_ends(line))


def _ends(line: Stroke) -> dict[str, str]:
    start, end = (f"({round(x, 1) + 0:g}, {round(y, 1) + 0:g})" for x, y in line)
    return {"start": start, "end": end}


def _frame(lines: Sequence[Stroke]) -> tuple[float, float, float]:
    """The left, the top and the side of a square around them."""
    xs, ys = zip((0, 0), *(point for line in lines for point in line), strict=True)
    return min(xs), max(ys), max(max(xs) - min(xs), max(ys) - min(ys), 1)


def _uncovered(lines: Sequence[Stroke], by: Sequence[Stroke], width: float) -> Stroke | None:
    inked = {cell for line in set(by) for cell in _cells(line, width)}
    near = {(x + u, y + v) for x, y in inked for u, v in product((-1, 0, 1), repeat=2)}
    return next((line for line in lines if not near.issuperset(_cells(line, width))), None)


def _cells(line: Stroke, width: float) -> Iterator[tuple[int, int]]:
    (x, y), (u, v) = line
    count = int(math.dist(*line) / width) + 1
    for n in range(count + 1):
        yield round((x + (u - x) * n / count) / width), round((y + (v - y) * n / count) / width)
