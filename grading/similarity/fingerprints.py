"""The code that a student wrote, as short passages in which names, comments and layout are gone."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Name, String
from pygments.token import is_token_subtype as is_a

PASSAGE = 12  # tokens, or about a line and a half
END = 10_000  # tokens. Of a longer file only both ends count, or it would slow down every run.

# No renaming changes these, so they tell solutions apart.
_METHODS = {name for kind in (list, dict, set, str) for name in dir(kind)}


class Token(NamedTuple):
    text: str
    line: int
    is_variable: bool = False


@dataclass(frozen=True)
class Fingerprint:
    passages: list[int]  # a hash for each run of PASSAGE tokens
    lines: list[int]  # of each token

    def lines_with(self, wanted: frozenset[int]) -> set[int]:
        starts = (start for start, passage in enumerate(self.passages) if passage in wanted)
        return {line for start in starts for line in self.lines[start : start + PASSAGE]}


class Given:
    """The code that everyone started from."""

    def __init__(self, text: str) -> None:
        self._lines = {line.strip() for line in text.split("\n")}
        self._passages = set(_passages(list(_tokens(text))))

    def taken_from(self, text: str) -> list[Token]:
        """The tokens that remain. Given code goes even if it was renamed or laid out anew."""
        tokens, lines = list(_tokens(text)), [line.strip() for line in text.split("\n")]
        is_given = [lines[token.line - 1] in self._lines for token in tokens]
        for start, passage in enumerate(_passages(tokens)):
            if passage in self._passages:
                is_given[start : start + PASSAGE] = [True] * PASSAGE
        return [token for token, given in zip(tokens, is_given, strict=True) if not given]


def fingerprint(text: str, given: Given) -> Fingerprint:
    own = given.taken_from(text)
    del own[END:-END]
    return Fingerprint(list(_passages(own)), [token.line for token in own])


def _tokens(text: str) -> Iterator[Token]:
    """Unlike Python's own tokenizer, Pygments reads on after a syntax error."""
    line, before = 1, ""
    # Pygments takes quadratic time over a run of lines that hold only spaces.
    text = "\n".join(row.strip() for row in text.split("\n")) + "\n"
    for _, kind, value in PythonLexer().get_tokens_unprocessed(text):
        word = '"' if is_a(kind, String) else value.strip()
        is_noise = is_a(kind, Comment) or is_a(kind, String.Doc) or word in ("", "\\")
        if not is_noise and not word == before == '"':
            is_fixed = word in _METHODS if before == "." else is_a(kind, Name.Builtin)
            yield Token(word, line, is_a(kind, Name) and not is_fixed)
            before = word
        line += value.count("\n")


def _passages(tokens: Sequence[Token]) -> Iterator[int]:
    """Variables are numbered anew in each: `a = a + b` is like `x = x + y`, not `x = y + z`."""
    for start in range(len(tokens) - PASSAGE + 1):
        numbers: dict[str, int] = {}
        shape = [
            f"${numbers.setdefault(text, len(numbers))}" if is_variable else text
            for text, _, is_variable in tokens[start : start + PASSAGE]
        ]
        yield zlib.crc32(" ".join(shape).encode(errors="replace"))
