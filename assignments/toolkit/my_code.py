"""Lets a notebook use the student's own file, whatever state it is in."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

from IPython.display import display

from .board import Board, Rows
from .language import tr
from .next_step import guide
from .pictures import draw_board

_ROOT = Path(__file__).resolve().parents[2]


def try_my_code(file_name: str, use: Callable[[SimpleNamespace], None]) -> None:
    """Call `use` with what the file defines, as it is saved now. A fault becomes a message."""
    if "NBGRADER_EXECUTION" in os.environ:
        return
    from unittest.mock import patch  # slow to import, and of no use in grading

    path = _ROOT / file_name
    if not path.is_file():
        print(
            tr(
                "There is no {file} in {folder}. Put it back there, and run this cell again.",
                file=file_name,
                folder=_ROOT,
            )
        )
        return
    for earlier_file in _ROOT.glob("*.py"):  # it may import them, and they may have changed too
        sys.modules.pop(earlier_file.stem, None)
    mine = None
    try:
        with guide(str(path)), patch("assignments.toolkit.show_board", show_board):
            mine = SimpleNamespace(**runpy.run_path(str(path)))
            use(mine)
    except (Exception, SystemExit, KeyboardInterrupt) as error:
        frames = traceback.extract_tb(error.__traceback__)
        in_file = [frame for frame in frames if Path(frame.filename).parent == _ROOT]
        if in_file or mine is None:
            message, place = _fault_in_file, in_file[-1:]
        else:
            message, place = _fault_in_cell, frames[1:2]
        lines = traceback.format_list(place) + traceback.format_exception_only(error)
        print(message(file_name, "".join(lines)))


def show_board(board: Board, rows: Rows | None = None) -> None:
    """Stands in for the toolkit's show_board: it saves a picture, or says why there is none."""
    if rows is None and all(region == -1 for column in board for region in column):
        print(
            tr(
                "No cell has a region: region_number still holds -1 everywhere.\n"
                "Does random_regions store its result in self.region_number[x][y]?"
            )
        )
    else:
        display(draw_board(board, rows=rows))


def _fault_in_file(file: str, error: str) -> str:
    return tr(
        "{file} does not work yet:\n\n{error}\n"
        "`pytest` tells you more. Save your file, then run this cell again.",
        file=file,
        error=error,
    )


def _fault_in_cell(file: str, error: str) -> str:
    return tr(
        "This cell stopped at one of its own lines:\n\n{error}\n"
        "Look for a typo in that line. If there is none, `pytest` tells you whether {file}\n"
        "has the names and returns the values that the line needs.",
        file=file,
        error=error,
    )
