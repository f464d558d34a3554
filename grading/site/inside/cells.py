"""Runs a notebook's cells in IPython, as Jupyter does."""

import re
from functools import cache
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .screen import show

_KINDS = {"text/html": "html", "image/svg+xml": "svg", "image/png": "png"}


def run_cell(source: str) -> bool:
    return bool(_shell().run_cell(source, store_history=True).success)


def _display(data: dict[str, Any]) -> None:
    if kind := next((kind for kind in _KINDS if isinstance(data.get(kind), str)), None):
        show(_KINDS[kind], data[kind])
    elif "text/plain" in data:
        print(data["text/plain"])


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        _display(data)


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """The page numbers no cells."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _display(format_dict)


class _Shell(InteractiveShell):
    kernel = None  # by this name, code knows that it runs in a notebook

    def _showtraceback(self, etype: object, evalue: object, stb: list[str]) -> None:
        print(re.sub(r"\x1b\[[\d;]*m", "", "\n".join(stb)))


@cache
def _shell() -> InteractiveShell:
    config = Config(HistoryManager={"enabled": False}, InteractiveShell={"xmode": "Plain"})
    return _Shell.instance(
        config=config, display_pub_class=_Publisher, displayhook_class=_LastValue, separate_in=""
    )
