"""Sends what is printed or displayed to the page."""

import io
from importlib import import_module

_MAX_CHARACTERS = 200_000  # of one task
_LEAST = 25  # that a write counts as, or a flood of short ones would keep Stop waiting


class Page(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self._room = _MAX_CHARACTERS

    def write(self, text: str) -> int:
        if self._room > 0:
            self._room -= max(len(text), _LEAST)
            show("text", text[:_MAX_CHARACTERS] + ("\n..." if self._room <= 0 else ""))
        return len(text)


def show(kind: str, content: str) -> None:
    """`kind` is text, html, svg, png, or page."""
    import_module("page").show(kind, content)
