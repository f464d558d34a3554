"""Finds the likely cause of a failure, with one module for each file of tests.

All of this runs only after a test has failed, and chooses words, never points.
"""

from contextlib import contextmanager

from grading.harness import Mistake, tr
from grading.harness.answer import NotStarted

NODES_ARE_NUMBERS = tr("A node is one number, not a pair: cell (x, y) is node x + width * y.")
WIDTH_FOR_HEIGHT = tr(
    "Your code is right on a square board, so it mixes up width and height somewhere.\n"
    "Cell (x, y) is node x + width * y: each row has `width` nodes."
)
FIXED_SIZE = tr("Your code is right on 7 x 12.")


@contextmanager
def advised_by(find_advice, *arguments):
    """Give a Mistake the advice of find_advice(mistake, *arguments), if that finds any."""
    try:
        yield
    except NotStarted:
        raise
    except Mistake as mistake:
        if advice := find_advice(mistake, *arguments):
            raise mistake.but(advice=advice, is_guess=True, is_certain=False) from None
        raise


def probe(student, code, **variables):
    """The value of one more small call, or None if it gives none."""
    try:
        return student.run(code, **variables).value
    except Mistake:
        return None
