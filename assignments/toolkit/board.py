"""Draws a board with its regions, as text or as a picture.

Walls mark the regions, so a board can be read without its colours.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from html import escape
from itertools import product

from .language import tr

Board = Sequence[Sequence[int]]  # [x][y], like Model.region_number
Rows = Sequence[str]  # letters, [y][x]

# Paul Tol's "light" scheme, which colour-blind readers can tell apart, and the nearest of a
# terminal's 256 colours to each.
COLOURS = ["#77aadd", "#ee8866", "#eedd88", "#ffaabb", "#99ddff", "#44bb99", "#bbcc33", "#aaaa00"]
_TERMINAL_COLOURS = [110, 209, 222, 217, 117, 72, 149, 142]
_CELL = 32  # pixels


def board_of(rows: Rows, regions: list[list[int]]) -> Board:
    """The board that these regions, each a list of nodes, make."""
    owner = {node: number for number, region in enumerate(regions) for node in region}
    width = len(rows[0])
    return [[owner[node] for node in range(x, len(owner), width)] for x in range(width)]


def show_board(board: Board, rows: Rows | None = None) -> None:
    """Show the regions with their numbers, or with the letters in `rows`."""
    if _in_a_notebook():
        from IPython.display import SVG, display

        display(SVG(board_svg(board, rows)))
    else:
        print(board_text(board, rows, colour=_terminal_has_colour()))


def board_text(board: Board, rows: Rows | None = None, colour: bool = False) -> str:
    """The board in plain ASCII, which every terminal and every file encoding can hold."""
    width, height = len(board), len(board[0])
    shades = _shades(board)

    def paint(text: str, x: int, y: int) -> str:
        if not colour or _region(board, x, y) in (None, -1):
            return text
        return f"\x1b[38;5;16;48;5;{_TERMINAL_COLOURS[shades[board[x][y]]]}m{text}\x1b[0m"

    def wall(x: int, y: int, dx: int, dy: int) -> bool:
        return _region(board, x, y) != _region(board, x - dx, y - dy)

    lines = []
    for y in range(height + 1):
        above = inside = ""
        for x in range(width + 1):
            if wall(x, y, 1, 0) or wall(x, y - 1, 1, 0):
                above += "+" if wall(x, y, 0, 1) or wall(x - 1, y, 0, 1) else "|"
            else:
                above += "-" if wall(x, y, 0, 1) else paint(" ", x, y)
            above += "---" if wall(x, y, 0, 1) else paint("   ", x, y)
            if y < height:
                inside += "|" if wall(x, y, 1, 0) else paint(" ", x, y)
            if y < height and x < width:
                inside += paint(f"{_label(board, rows, x, y):>2}".ljust(3), x, y)
        lines += [above.rstrip(), inside]
    return "\n".join(lines[:-1])


def board_svg(board: Board, rows: Rows | None = None, name: str = "A board") -> str:
    name = tr("A board") if name == "A board" else name
    width, height = len(board) * _CELL, len(board[0]) * _CELL
    shades = _shades(board)
    cells, walls = [], [f"M0 0H{width}V{height}H0Z"]
    for x, y in _cells(board):
        left, top = x * _CELL, y * _CELL
        fill = "#fff" if board[x][y] == -1 else COLOURS[shades[board[x][y]]]
        cells.append(
            f'<path d="M{left} {top}h{_CELL}v{_CELL}h-{_CELL}z" fill="{fill}" stroke="#0002"/>'
            f'<text x="{left + _CELL // 2}" y="{top + _CELL // 2 + 5}">'
            f"{escape(_label(board, rows, x, y))}</text>"
        )
        if x > 0 and board[x - 1][y] != board[x][y]:
            walls.append(f"M{left} {top}v{_CELL}")
        if y > 0 and board[x][y - 1] != board[x][y]:
            walls.append(f"M{left} {top}h{_CELL}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width + 4}" height="{height + 4}" '
        f'viewBox="-2 -2 {width + 4} {height + 4}" role="img" aria-label="{escape(name)}" '
        f'font-family="sans-serif" font-size="15" text-anchor="middle">{"".join(cells)}'
        f'<path d="{"".join(walls)}" fill="none" stroke="#222" stroke-width="3" '
        'stroke-linecap="square"/></svg>'
    )


def _cells(board: Board) -> Iterator[tuple[int, int]]:
    return product(range(len(board)), range(len(board[0])))


def _region(board: Board, x: int, y: int) -> int | None:
    return board[x][y] if 0 <= x < len(board) and 0 <= y < len(board[0]) else None


def _label(board: Board, rows: Rows | None, x: int, y: int) -> str:
    if rows is not None:
        return rows[y][x].upper()
    return "." if board[x][y] == -1 else str(board[x][y])


def _shades(board: Board) -> dict[int, int]:
    """Give each region the least used colour that no region beside it has."""
    beside: dict[int, set[int | None]] = {}
    for x, y in _cells(board):
        around = (_region(board, x + dx, y + dy) for dx, dy in product((-1, 0, 1), repeat=2))
        beside.setdefault(board[x][y], set()).update(around)
    shades: dict[int, int] = {}
    uses = [0] * len(COLOURS)
    for region, others in beside.items():
        taken = {shades[other] for other in others if other in shades}
        shades[region] = min(range(len(COLOURS)), key=lambda shade: (shade in taken, uses[shade]))
        uses[shades[region]] += 1
    return shades


def _in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _terminal_has_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR"):
        return True
    # IDLE claims to be a terminal, but prints colour codes as they are.
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb" or "idlelib" in sys.modules:
        return False
    if sys.platform == "win32":
        os.system("")  # has the side effect of switching on colour codes in the console
    return True
