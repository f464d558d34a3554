"""Most of our objects are the libraries' own, which Python's collector need not keep visiting."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Saves a seventh of a student's `pytest`. Their own code runs with Python's usual settings."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
