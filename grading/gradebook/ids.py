"""Where the gradebook holds what. It knows only notebooks, so the code's mark poses as one.

Each row's id begins with its submission's, and stays the same.
"""

from functools import lru_cache

from grading.course.notebooks import CODE_NOTEBOOK
from grading.record.entries import CODE, Item
from grading.support.files import short_digest

SUBMISSION = slice(16)
of = lru_cache(maxsize=2**14)(short_digest)


def as_cell(item: Item) -> tuple[str, str]:
    """A notebook, and a cell in it."""
    return (CODE_NOTEBOOK, CODE_NOTEBOOK) if item == CODE else item


def as_item(notebook: str, cell: str) -> Item:
    return CODE if notebook == CODE_NOTEBOOK else Item(notebook, cell)


def of_notebook(submission: str, notebook: str) -> str:
    return submission + of(notebook)[:8]


def of_cell(submission: str, notebook: str, cell: str) -> str:
    return of_notebook(submission, notebook) + of(f"{notebook}/{cell}")[:8]
