"""Text as people save it, and text that is safe to show."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
_MAX_NAMED = 5


def decode(data: bytes) -> str:
    """Text from UTF-8, cp1252, or anything with a byte order mark, with Unix line endings."""
    from bs4 import UnicodeDammit  # a student's `python model.py` must work without it

    text = data and UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup
    # A match begins only at the first of several \r, or a long run would take quadratic time.
    return re.sub(r"\r(?<!\r\r)\r*+\n", "\n", text or "").replace("\r", "\n")


def read_text(path: Path) -> str:
    """A file that a user has saved. Our own are UTF-8."""
    return decode(path.read_bytes())


def printable(text: str) -> str:
    """Spell out control characters, so that a student's text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1]
        if character != "\n" and unicodedata.category(character) in ("Cc", "Cf", "Cs")
        else character
        for character in text.expandtabs(4)
    )


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 4] + " ..."


def counted(number: float, noun: str) -> str:
    return f"{number:.10g} {noun}{'' if number == 1 else 's'}"


def first_of(names: Sequence[str]) -> str:
    """Without words, so that it fits into a sentence of any language."""
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f", ... (+{more})" if more > 0 else "")


def some_of(names: Sequence[str]) -> str:
    """In English, for the teacher."""
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
