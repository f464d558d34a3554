"""Makes the browser's Python look enough like a student's own."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType


def started() -> Callable[[str], str]:
    sys.path.insert(0, str(Path.cwd()))
    sys.dont_write_bytecode = True  # two versions of a file can have the same second and size
    sys.modules["psutil"] = _Absent("psutil")
    sys.modules["webbrowser"] = _Absent("webbrowser")
    time.sleep = _sleep  # type: ignore[assignment]

    from grading.harness.language import VARIABLE, published_language

    from .tasks import perform

    os.environ[VARIABLE] = published_language(Path.cwd())
    return perform


class _Absent(ModuleType):
    """The harness imports it, and has no use for it here."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: None


def _sleep(seconds: float) -> None:
    """One that can be interrupted."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass
