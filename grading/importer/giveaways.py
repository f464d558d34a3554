"""Finds an answer that a teacher has written above its code, with no line such as "Answer:"."""

import ast
import re
from collections.abc import Sequence
from typing import Any

_PARAGRAPH = re.compile(r"(?ms)^```.*?^```|^#.*?$|\S.*?(?=\n\s*\n|\n```|\Z)")
_SENTENCES = re.compile(r"(?:(?<=[.?!])\s|\n)\s*(?=\S)")
_LABEL = r"(?i)(\w\))?[\W\d]*(hint|tipp?|hinweis|task|aufgabe)\b"
_MEANT = re.compile(rf"{_LABEL}[ \d.*_]*:")
_ASKS = re.compile(rf"{_LABEL}|#(?!.*[:=]\W*\d)|(?s:.*\?\W*$)")
# From 2 on, since "one" and "ein" are mostly no numbers.
_SPELT = "two|zwei three|drei four|vier five|fünf six|sechs seven|sieben eight|acht nine|neun "
_SPELT += "ten|zehn eleven|elf twelve|zwölf"
_NUMBER = re.compile(r"(?<![\w.,])(\d+(?:[.,'’]\d+)*)( ?%)?")


def withhold(
    cells: Sequence[Any], code: Sequence[ast.stmt], values: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Take what shows the code or a value out of its cell. Return it, and what may show one.

    The first sentence is the question. What that says, or the code spells out, is no result.
    A sentence that begins like "Hint:" is meant for students, whatever it shows.
    """
    parts = _parts(cells)
    question = parts[:1] if parts and not parts[0][1].startswith("`") else []
    known = " ".join([*(text for _, text in question), *map(ast.unparse, code)])
    results = [v for v in values if _digits_shown(known, v) < min(3, len(v.removesuffix(".0")))]
    lines = {_squeezed(line) for each in code for line in ast.unparse(each).splitlines()}
    lines = {line for line in lines if "(" in line and not line.startswith(("def", "print("))}
    taken, doubtful = [], []
    for cell, text in (part for part in parts[len(question) :] if not _MEANT.match(part[1])):
        figures = _in_figures(text)
        digits = max((_digits_shown(figures, value) for value in results), default=0)
        if digits > 2 or any(line in _squeezed(text) for line in lines):
            cell.source = "".join(cell.source.rsplit(text, 1)).strip()
            taken.append(text)
        elif digits and not _ASKS.match(text):  # a small number may be there by chance
            doubtful.append(text)
    return taken, doubtful


def _parts(cells: Sequence[Any]) -> list[tuple[Any, str]]:
    """Paragraphs. One that sets a task comes sentence by sentence, so that the task can stay."""
    parts: list[tuple[Any, str]] = []
    for cell in cells:
        for text in _PARAGRAPH.findall(cell.source):
            sentences = [text] if text.startswith(("#", "```")) else _SENTENCES.split(text)
            if not parts and text[0] == "#" and text[-1] != "?":  # a mere title
                continue
            is_a_task = not parts or any(map(_ASKS.match, sentences))
            parts += [(cell, each) for each in (sentences if is_a_task else [text])]
    return parts


def _in_figures(text: str) -> str:
    """With the figure after each number that is spelt out. The word stays: it may be the value."""
    for figure, words in enumerate(_SPELT.split(), 2):
        text = re.sub(rf"(?i)\b({words})\b", rf"\1 {figure}", text)
    return text


def _digits_shown(text: str, value: str) -> int:
    """How much of the value the text shows, if it has all its numbers, or its words."""
    if not (numbers := re.findall(r"(?<![\w.])\d+(?:\.\d+)?", value)):
        return len(value) * bool(re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text))
    shown = [_digits_of(float(number), text) for number in numbers]
    return sum(shown) if all(shown) else 0


def _digits_of(number: float, text: str) -> int:
    found = [0]
    for written, percent in _NUMBER.findall(text):
        # A comma or a point may begin the decimals, or only group the thousands.
        digits, decimals = re.sub(r"\D", "", written), re.search(r"[.,](\d+)$", written)
        for places in {0, len(decimals[1]) if decimals else 0}:
            sizes = [number, 100 * number] if percent else [number]
            is_telling = digits[1:] or number.is_integer()
            if is_telling and int(digits) in (round(size * 10**places) for size in sizes):
                found.append(len(digits))
    return max(found)


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace('"', "'")
