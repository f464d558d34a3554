"""The word lists. Every word has 4 to 8 letters, in lower case."""

import unicodedata
from pathlib import Path

from .language import tr

FOLDER = Path(__file__).with_name("wordlists")
LANGUAGES = ("en", "de")
SIZES = range(4, 9)


def common_words(language: str = "en") -> list[str]:
    """Everyday words, to put into a puzzle."""
    return _read(language, "common")


def known_words(language: str = "en") -> list[str]:
    """The common words and many rarer ones: all that a player might find in a puzzle."""
    return _read(language, "common") + _read(language, "rarer")


def normalise(text: str) -> str:
    """Spell as the board does: in lower case, an umlaut as one letter, and ß as ss."""
    return unicodedata.normalize("NFKC", text.casefold())


def _read(language: str, kind: str) -> list[str]:
    if language not in LANGUAGES:
        raise ValueError(
            tr(
                "There are no words for {language}. Choose from {languages}.",
                language=repr(language),
                languages=LANGUAGES,
            )
        )
    return (FOLDER / f"{language}-{kind}.txt").read_text("utf-8").split()
