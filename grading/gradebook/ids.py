"""The ids of the gradebook's rows. Each begins with its submission's, and stays the same."""

from functools import lru_cache

from grading.files import short_digest

SUBMISSION = slice(16)

of = lru_cache(maxsize=2**14)(short_digest)


def of_notebook(submission: str, notebook: str) -> str:
    return submission + of(notebook)[:8]


def of_cell(submission: str, cell: str) -> str:
    return of_notebook(submission, cell.partition("/")[0]) + of(cell)[:8]
