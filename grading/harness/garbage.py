"""Most of our objects are the libraries' own, which Python's collector need not keep visiting."""

import atexit
import gc
from functools import cache


def collect_garbage_seldom() -> None:
    """Saves a seventh of a student's `pytest`. Their own process keeps Python's usual settings."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@cache
def spare_the_libraries() -> None:
    """Call it when all is imported. It acts only once, since what it spares is never freed."""
    gc.freeze()
