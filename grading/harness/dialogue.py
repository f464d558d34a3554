"""What a program printed and was typed, and where that first differs from what a test expects."""

import re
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

    @classmethod
    def of(cls, printed: str, turns: Any) -> "Dialogue":
        dialogue = cls([""], [])
        is_valid = turns and fits(turns, list[tuple[str, str, str | None]])
        *questions, (rest, _, _) = turns if is_valid else [(printed, "", "")]
        for before, prompt, typed in questions:
            start = len(dialogue.pieces)
            dialogue._print(before)
            if not prompt.strip() and dialogue.pieces[start:]:
                dialogue.pieces[-1] = dialogue.pieces[-1]._replace(is_optional=True)
            dialogue._print(prompt, counts=False)
            dialogue._print("" if typed is None else f"{typed}\n", counts=False)
        dialogue._print(rest)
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

    def first_difference(self, expected: str) -> tuple[int, str] | None:
        """Our line, and the expected one, which is empty if there should be no more."""
        words = [
            (word, line.strip()) for line in expected.splitlines() for word in _WORD.findall(line)
        ]
        wanted, positions = [word for word, _ in words], {0}

        def line_at(position: int) -> str:
            return words[position][1] if position < len(words) else ""

        for piece in self.pieces:
            size = len(piece.words)
            matched = {at + size for at in positions if wanted[at : at + size] == piece.words}
            if not matched and not piece.is_optional:
                pairs = zip(piece.words, wanted[max(positions) :], strict=False)
                same = next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), 0)
                return piece.line, line_at(max(positions) + same)
            positions = matched | (positions if piece.is_optional else set())
        return None if len(wanted) in positions else (len(self.lines) - 1, line_at(max(positions)))

    def _print(self, text: str, counts: bool = True) -> None:
        for number, part in enumerate(text.split("\n")):
            if number:
                self.lines.append("")
            self.lines[-1] += part
            if counts and (words := _WORD.findall(part)):
                self.pieces.append(_Piece(len(self.lines) - 1, words))
