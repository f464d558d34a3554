"""Makes our own processes start and run sooner."""

import atexit
import gc
import sys
from functools import cache


def collect_garbage_seldom() -> None:
    """Saves a seventh of a student's `pytest`. Their own process keeps Python's usual settings."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


@cache
def spare_the_libraries() -> None:
    """Call it when all is imported. It acts only once, since what it spares is never freed."""
    gc.freeze()


def import_less() -> None:
    """Jupyter's jsonschema would spend over a second on optional grammars for URLs."""
    for grammar in ("rfc3987_syntax", "rfc3986_validator"):
        sys.modules.setdefault(grammar, None)  # type: ignore[arg-type]
