"""What a program printed and was typed, and where that first differs from what a test expects."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any, NamedTuple

from .shapes import fits
from .text import shorten

_WORD = re.compile(r"\w+|[^\w\s]")
_SHOWN_BEFORE, _SHOWN_AFTER = 14, 4


class _Piece(NamedTuple):
    """Of one line on the screen."""

    line: int
    words: list[str]
    is_optional: bool = False  # it may be a prompt that was printed


@dataclass
class Dialogue:
    lines: list[str]  # as on the screen
    pieces: list[_Piece]  # without the prompts, and without what was typed
    exactly: bool = False  # then each line is one word

    @classmethod
    def of(
        cls, printed: str, turns: Any, only: int | None = None, exactly: bool = False
    ) -> "Dialogue":
        """With `only`, it ends at that turn, and the earlier ones do not count."""
        dialogue, turns = cls([""], [], exactly), turns_of(printed, turns)
        for number, (before, prompt, typed) in enumerate(turns):
            start, is_last = len(dialogue.pieces), number == len(turns) - 1
            dialogue._print(before, counts=only in (None, number))
            if dialogue.pieces[start:] and not is_last:
                dialogue.pieces[-1] = dialogue.pieces[-1]._replace(is_optional=True)
            if is_last or number == only:
                break
            dialogue._print(prompt + ("" if typed is None else f"{typed}\n"), counts=False)
        while dialogue.pieces and dialogue.pieces[-1].words == [""]:
            dialogue.pieces.pop()
        return dialogue

    def drawn(self, marked: int | None = None) -> str:
        """The lines around the marked one, or else the last lines."""
        lines = self.lines if self.lines[-1] or marked == len(self.lines) - 1 else self.lines[:-1]
        focus = len(lines) - 1 if marked is None else marked
        first, end = max(focus - _SHOWN_BEFORE, 0), focus + _SHOWN_AFTER + 1
        rows = [
            f"{'>' if number == marked else '|'} {shorten(line, 90)}".rstrip()
            for number, line in list(enumerate(lines))[first:end]
        ]
        return "\n".join([*(["..."] if first else []), *rows, *(["..."] if lines[end:] else [])])

    def first_difference(self, expected: str) -> tuple[int, str | None] | None:
        """Our line, and the expected one, which is None if there should be no more."""
        lines = expected.rstrip().splitlines()
        words = [
            (word, word if self.exactly else line.strip())
            for line in lines
            for word in self._words(line)
        ]
        wanted, positions = [word for word, _ in words], {0}

        def line_at(position: int) -> str | None:
            return words[position][1] if position < len(words) else None

        for piece in self.pieces:
            size = len(piece.words)
            matched = {at + size for at in positions if wanted[at : at + size] == piece.words}
            if not matched and not piece.is_optional:
                pairs = zip(piece.words, wanted[max(positions) :], strict=False)
                same = next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), 0)
                return piece.line, line_at(max(positions) + same)
            positions = matched | (positions if piece.is_optional else set())
        return None if len(wanted) in positions else (len(self.lines) - 1, line_at(max(positions)))

    def _words(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", line)
        return [line.rstrip()] if self.exactly else _WORD.findall(line)

    def _print(self, text: str, counts: bool = True) -> None:
        parts = text.split("\n")
        for number, part in enumerate(parts):
            if number:
                self.lines.append("")
            self.lines[-1] += part
            if counts and (part or number < len(parts) - 1) and (words := self._words(part)):
                self.pieces.append(_Piece(len(self.lines) - 1, words))


def turns_of(printed: str, turns: Any) -> list[Any]:
    """Each is what was printed, a prompt, and what was typed. The last has only the first."""
    is_valid = turns and fits(turns, list[tuple[str, str, str | None]])
    return list(turns) if is_valid else [(printed, "", "")]
