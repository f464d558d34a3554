"""Text as people save it, and text that is safe to show."""

import codecs
import re
import unicodedata

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or cp1252, with or without a byte order mark, with any line endings."""
    try:
        text = data.decode(_unicode_encoding(data))
    except UnicodeDecodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    # \x1a is the end-of-file mark of old Windows tools.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r*\n|\r", "\n", text) if "\r" in text else text


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 4:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    return "utf-8"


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


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
