"""A file that is too large to grade is the teacher's to look at, and not a zero."""

from dataclasses import replace

from grading.harness.answer import Mistake
from grading.harness.code.reading import MAX_BYTES
from grading.harness.notebooks.cells import MAX_CELLS, MAX_CHARACTERS, TooManyCells, parse_cells

from .entries import MEGABYTE
from .handin import Handin


def within_limits(handin: Handin) -> Handin:
    """The same hand-in, with a refusal if a file is beyond what the grader reads."""
    problems = (_problem(name, path.read_bytes()) for name, path in handin.files.items())
    return replace(handin, refusal=handin.refusal or next(filter(None, problems), ""))


def _problem(name: str, content: bytes) -> str:
    if not name.endswith(".ipynb"):
        is_large = len(content) > MAX_BYTES
        return f"{name} is larger than {MAX_BYTES // MEGABYTE} MB." if is_large else ""
    try:
        cells = parse_cells(content)
    except TooManyCells:
        return f"{name} has more than {MAX_CELLS} cells."
    except Mistake:  # a damaged notebook costs its own points, and says why
        return ""
    answers = (cell for cell in cells if cell.is_code_answer)
    if any(len(cell.source) >= MAX_CHARACTERS for cell in answers):
        return f"An answer in {name} has more than {MAX_CHARACTERS} characters."
    return ""
