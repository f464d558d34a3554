"""Which sandbox is in force. It is kept in the environment, so a pool's processes share it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from grading.harness.errors import UserError

from .confine import unprotected

_VARIABLE = "CELLTOWER_SANDBOX"


class Unfit(UserError):
    """An assignment needs what Pyodide lacks."""


def is_portable() -> bool:
    """Else code runs in this computer's own Python, confined as far as its kernel can."""
    chosen = os.environ.get(_VARIABLE)
    return chosen != "kernel" if chosen else bool(unprotected())


@contextmanager
def using(sandbox: str) -> Iterator[None]:
    before, os.environ[_VARIABLE] = os.environ.get(_VARIABLE, ""), sandbox
    try:
        yield
    finally:
        os.environ[_VARIABLE] = before
