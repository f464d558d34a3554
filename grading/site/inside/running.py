"""Runs the student's file, as `python FILE` would."""

import random
import runpy
import sys
import traceback
from contextlib import chdir
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from grading.harness.drawing import picture, shapes_of
from grading.harness.execution.supplies import file_stamps
from grading.harness.text import read_text
from grading.harness.worker.turtles import windowless

from .keyboard import typing
from .screen import show

ROOT = Path("/course")
_SHOWN = {".html": "page", ".svg": "svg"}


def run_file(file: str, typed: list[str], seed: int) -> bool:
    """Whether it waits for a line."""
    code = b"".join(path.read_bytes() for path in ROOT.glob("*.py"))
    if b"matplotlib" in code and find_spec("matplotlib"):
        from grading.harness.worker import plots

        plots.send_to(partial(show, "png"), closes=True, most=20)
    before, sys.argv = file_stamps(ROOT), [file]
    random.seed(seed)
    drawn: list[Any] = []
    if b"turtle" in code:
        sys.modules["turtle"] = windowless(drawn)
    with chdir(ROOT), typing(typed, _is_theirs) as keyboard:
        try:
            runpy.run_path(str(ROOT / file), run_name="__main__")
        except SystemExit as error:
            print(error.code if isinstance(error.code, str) else "", end="")
        except Exception as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = [each for each in report.stack if each.filename.startswith(str(ROOT))]
            print("".join(report.format()).replace(f"{ROOT}/", ""))
    if drawn:
        show("svg", picture(shapes_of(drawn)))
    for name, stamp in file_stamps(ROOT).items():
        if name.suffix in _SHOWN and before.get(name) != stamp:
            show(_SHOWN[name.suffix], read_text(ROOT / name))
    return keyboard.is_waiting


def _is_theirs(path: str) -> bool:
    return (ROOT / path).parent == ROOT and not path.startswith("<")
