"""The puzzle as one web page: a game on screen, and on paper the puzzle or also its solution."""

import json
from base64 import b64encode
from html import escape
from pathlib import Path
from string import Template

from .board import COLOURS, Board, Rows, board_svg
from .page_texts import TEXTS
from .words import SIZES

_EXAMPLE_REGIONS = [[0, 0, 0], [0, 1, 1], [1, 1, 1]]


def puzzle_page(
    rows: Rows, solution: Board, words: list[str], language: str, seed: int | None
) -> str:
    """A web page that needs no other file. A typed puzzle has no seed."""
    texts = TEXTS[language]
    width, height = len(rows[0]), len(rows)
    regions = _regions(solution)
    sizes = [*SIZES, *map(len, regions)]
    limits = {"min": min(sizes), "max": max(sizes)}
    puzzle = {
        "width": width,
        "limits": limits,
        "colours": COLOURS,
        "texts": texts,
        "secret": _veil(json.dumps({"regions": regions, "words": ", ".join(words).upper()})),
    }
    return Template(_read("page.html")).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=language,
        tab=texts["title" if seed is None else "numbered_title"].format(seed=seed),
        footer=texts["credit" if seed is None else "numbered_credit"].format(seed=seed),
        rules=escape(texts["rules"].format_map(limits)),
        example=board_svg(_EXAMPLE_REGIONS, texts["example"].split(), texts["example_name"]),
        width=width,
        height=height,
        cells="\n".join(map(_table_row, rows)),
        blank_picture=board_svg([[-1] * height] * width, rows, texts["board"]),
        solved_picture=_veil(board_svg(solution, rows)),
        puzzle=json.dumps(puzzle, ensure_ascii=False, indent=1).replace("<", r"\u003c"),
        style=_read("page.css"),
        script=_read("page.js"),
    )


def _regions(board: Board) -> list[list[int]]:
    """Each region's nodes, all in reading order."""
    regions: dict[int, list[int]] = {}
    width = len(board)
    for node in range(width * len(board[0])):
        regions.setdefault(board[node % width][node // width], []).append(node)
    return list(regions.values())


def _table_row(row: str) -> str:
    cells = "".join(f"<td>{escape(letter.upper())}</td>" for letter in row)
    return f"<tr>{cells}</tr>"


def _veil(text: str) -> str:
    """Enough to keep a glance at the page's source from spoiling the puzzle."""
    return b64encode(text.encode()).decode()


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
