"""Runs a notebook's cells for the student."""

import os
import random
import sys
from contextlib import suppress
from copy import deepcopy
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from grading.harness.drawing import picture, shapes_of
from grading.harness.worker.shell import png_in, start_shell
from grading.harness.worker.turtles import windowless

from .keyboard import typing
from .running import ROOT
from .screen import show

_KINDS = {"text/html": "html", "image/svg+xml": "svg"}
_drawn: list[Any] = []  # by turtles, which go on from cell to cell


def run_cell(folder: str, source: str, typed: list[str], may_ask: bool) -> str:
    """It has "passed" or "failed", or is "waiting" for a line, and then has changed no name."""
    os.chdir(ROOT / folder)
    shell, strokes = _shell(), len(_drawn)
    if "import" in source and "turtle" in source:
        _drawn.clear()
        sys.modules["turtle"], strokes = windowless(_drawn), 0
    before, chance = _copy(shell.user_ns) if may_ask else {}, random.getstate()
    with typing(typed, lambda path: path.startswith("<ipython-input")) as keyboard:
        shell.display = lambda data: None if keyboard.is_waiting else _display(data)
        has_passed = shell.run_cell(source, store_history=True).success
    if keyboard.is_waiting:
        shell.user_ns.update(before)
        random.setstate(chance)
        return "waiting"
    if len(_drawn) > strokes:
        show("svg", picture(shapes_of(_drawn)))
    return "passed" if has_passed else "failed"


def _copy(names: dict[str, Any]) -> dict[str, Any]:
    copies, known = {}, dict[int, Any]()
    for name in names.keys() - _shell().user_ns_hidden.keys():
        with suppress(Exception):
            if not isinstance(names[name], ModuleType | FunctionType | type):
                copies[name] = deepcopy(names[name], known)
    return copies


def _display(data: dict[str, Any]) -> None:
    if kind := next((kind for kind in _KINDS if isinstance(data.get(kind), str)), None):
        show(_KINDS[kind], data[kind])
    elif png := png_in(data):
        show("png", png)
    elif "text/plain" in data:
        print(data["text/plain"])


@cache
def _shell() -> Any:
    sys.path.append("")  # the notebook's folder, as in Jupyter
    return start_shell(_display, "Plain")
