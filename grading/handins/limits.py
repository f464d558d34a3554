"""A file that is too large to grade is the teacher's to look at, and not a zero."""

from dataclasses import replace

from grading.harness.answer import Mistake
from grading.harness.code.reading import MAX_BYTES
from grading.harness.language import translatable
from grading.harness.notebooks.cells import MAX_CELLS, MAX_CHARACTERS, TooManyCells, parse_cells

from .entries import MEGABYTE
from .handin import Handin


def within_limits(handin: Handin) -> Handin:
    """The same hand-in, with a refusal if a file is beyond what the grader reads."""
    problems = (_problem(name, path.read_bytes()) for name, path in handin.files.items())
    return replace(handin, refusal=handin.refusal or next(filter(None, problems), ""))


def _problem(name: str, content: bytes) -> str:
    if not name.endswith(".ipynb"):
        if len(content) <= MAX_BYTES:
            return ""
        return translatable(
            "{path} is larger than {limit} MB.", path=name, limit=MAX_BYTES // MEGABYTE
        )
    try:
        cells = parse_cells(content)
    except TooManyCells:
        return translatable("{name} has more than {limit} cells.", name=name, limit=MAX_CELLS)
    except Mistake:  # a damaged notebook costs its own points, and says why
        return ""
    answers = (cell for cell in cells if cell.is_code_answer)
    if any(len(cell.source) >= MAX_CHARACTERS for cell in answers):
        return translatable(
            "An answer in {name} has more than {limit} characters.", name=name, limit=MAX_CHARACTERS
        )
    return ""
