"""Pictures for notebooks: graphs, boards and bar charts, as SVG.

Nothing is told by colour alone: nodes carry labels, and edges differ in width or dashes.
"""

import math
import re
import textwrap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from IPython.display import display

from .board import COLOURS, Board, Rows, board_svg
from .language import tr

Place = tuple[float, float]  # x to the right, y down; neighbours look best about 1 apart
Edge = tuple[int, int]

_UNIT, _MARGIN, _RADIUS, _LINE_HEIGHT, _LETTER_WIDTH, _PAGE_WIDTH = 54, 26, 15, 17, 7.2, 760  # px
_PLAIN = 'stroke="#555" stroke-width="2"'
_BOLD = 'stroke="#004488" stroke-width="7"'
_DASHED = 'stroke="#888" stroke-width="2" stroke-dasharray="3 4"'


@dataclass(frozen=True)
class Picture:
    """A notebook shows it when it is the last value in a cell."""

    shapes: str = field(repr=False)
    width: float = field(repr=False)
    height: float = field(repr=False)
    description: str  # for screen readers

    def as_image(self, css_class: str = "") -> str:
        """An HTML image. Unlike bare SVG, it shows in a notebook that is not trusted."""
        # With single quotes, little needs escaping, and the saved notebook stays small.
        svg = self._repr_svg_().replace("'", "&#39;").replace('"', "'")
        address = "data:image/svg+xml," + quote(svg, safe=" '<>/=:,()")
        return f'<img class="{css_class}" alt="{escape(self.description)}" src="{address}">'

    def _ipython_display_(self) -> None:
        display({"text/html": self.as_image(), "text/plain": self.description}, raw=True)

    def _repr_svg_(self) -> str:
        # The white ground keeps it readable in a dark theme.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width:g}" '
            f'height="{self.height:g}" viewBox="0 0 {self.width:g} {self.height:g}" role="img" '
            f'aria-label="{escape(self.description)}" font-family="sans-serif" font-size="13" '
            'text-anchor="middle"><rect width="100%" height="100%" fill="#fff"/>'
            f"{self.shapes}</svg>"
        )


def grid_places(width: int, height: int) -> list[Place]:
    """Places in rows and columns, in reading order."""
    return [(column, row) for row in range(height) for column in range(width)]


def ring_places(n: int) -> list[Place]:
    """Places on a circle, clockwise from the top."""
    radius = max(0.8, n / 6)
    angles = [math.tau * node / n for node in range(n)]
    return [(radius * math.sin(angle), -radius * math.cos(angle)) for angle in angles]


def draw_graph(
    places: Sequence[Place],
    edges: Iterable[Edge] = (),
    caption: str = "",
    *,
    bold: Iterable[Edge] = (),
    dashed: Iterable[Edge] = (),
    groups: Sequence[Collection[int]] = (),
    ringed: Collection[int] = (),
    labels: Sequence[object] | None = None,
) -> Picture:
    """Draw node i at places[i], showing labels[i] or else i. Each group gets its own colour."""
    left, top = (min(values) for values in zip(*places, strict=True))
    points = [(_MARGIN + (x - left) * _UNIT, _MARGIN + (y - top) * _UNIT) for x, y in places]
    styles = {
        (min(edge), max(edge)): style
        for chosen, style in ((edges, _PLAIN), (dashed, _DASHED), (bold, _BOLD))
        for edge in chosen
    }
    fills = {node: COLOURS[i % len(COLOURS)] for i, group in enumerate(groups) for node in group}
    shapes = [_line(points[a], points[b], style) for (a, b), style in styles.items()]
    for node, (x, y) in enumerate(points):
        if node in ringed:
            shapes.append(_circle(x, y, _RADIUS + 5, "#fff", stroke_width=3))
        shapes.append(_circle(x, y, _RADIUS, fills.get(node, "#fff"), stroke_width=1.5))
        shapes.append(_text(x, y + 4.5, node if labels is None else labels[node]))
    width, height = (max(values) + _MARGIN for values in zip(*points, strict=True))
    return _captioned(Picture("".join(shapes), width, height, tr("A graph")), caption)


def draw_board(board: Board, caption: str = "", rows: Rows | None = None) -> Picture:
    svg = board_svg(board, rows)
    width, height = map(float, re.findall(r' (?:width|height)="([\d.]+)"', svg)[:2])
    return _captioned(Picture(_moved(svg, 8, 8), width + 16, height + 16, tr("A board")), caption)


def draw_bars(values: Mapping[str, float], title: str, unit: str = "") -> Picture:
    start = 16 + _LETTER_WIDTH * max(map(len, values))
    scale = 240 / (max(values.values()) or 1)
    shapes = [f'<g font-weight="bold">{_text(8, 20, title, anchor="start")}</g>']
    for row, (name, value) in enumerate(values.items()):
        y, length = 30 + 24 * row, max(1, value * scale)
        shapes += [
            _text(start - 8, y + 14, name, anchor="end"),
            f'<path d="M{start:g} {y}h{length:g}v18H{start:g}z" fill="{COLOURS[0]}"/>',
            _text(start + length + 6, y + 14, f"{_number(value)} {unit}", anchor="start"),
        ]
    width = max(start + 350, 16 + 1.1 * _LETTER_WIDTH * len(title))
    return Picture("".join(shapes), width, 34 + 24 * len(values), title)


def side_by_side(*pictures: Picture) -> Picture:
    """One picture made of several, in as many rows as the page needs."""
    shapes = []
    x = y = width = height = 0.0
    for picture in pictures:
        if x > 0 and x + picture.width > _PAGE_WIDTH:
            x, y = 0, height + 12
        shapes.append(_moved(picture.shapes, x, y))
        width, height = max(width, x + picture.width), max(height, y + picture.height)
        x += picture.width + 20
    description = " / ".join(picture.description for picture in pictures)
    return Picture("".join(shapes), width, height, description)


def _captioned(picture: Picture, caption: str) -> Picture:
    if not caption:
        return picture
    width = max(picture.width, 170)
    letters = int(width / _LETTER_WIDTH)
    lines = [line for part in caption.splitlines() for line in textwrap.wrap(part, letters)]
    shapes = _moved(picture.shapes, (width - picture.width) / 2, 0) + "".join(
        _text(width / 2, picture.height + 12 + _LINE_HEIGHT * row, line)
        for row, line in enumerate(lines)
    )
    return Picture(shapes, width, picture.height + _LINE_HEIGHT * len(lines) + 4, caption)


def _number(value: float) -> str:
    separator = tr("1,000")[1:-3]  # a comma would be a decimal point in many languages
    return f"{round(value, 2):,}".replace(",", separator)


def _moved(shapes: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:g} {y:g})">{shapes}</g>'


def _line(start: Place, end: Place, style: str) -> str:
    return f'<path d="M{start[0]:g} {start[1]:g}L{end[0]:g} {end[1]:g}" {style}/>'


def _circle(x: float, y: float, radius: float, fill: str, stroke_width: float) -> str:
    outline = f'stroke="#222" stroke-width="{stroke_width}"'
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius}" fill="{fill}" {outline}/>'


def _text(x: float, y: float, text: object, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(str(text))}</text>'
