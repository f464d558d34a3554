"""Reads the two files that people type themselves: a puzzle, and a list of words.

Both are arguments of `python solver.py`, so a bad one raises argparse's error for that.
"""

import re
from argparse import ArgumentTypeError
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from .language import tr, tr_count
from .words import SIZES, normalise

MAX_LETTERS = 400  # a puzzle has 84; a longer file is probably something else
# What may stand between the letters of a puzzle: from a spreadsheet, a table or Python code.
_BETWEEN_LETTERS = re.compile(r"""[\s,;|+\-"'\[\]]""")
_AROUND_WORDS = "\"'„“”‘’«»()[].:!?*•-–"


class WordList(NamedTuple):
    words: list[str]
    skipped: list[str]  # entries that no region can hold


def read_puzzle(file: str) -> list[str]:
    """One row on each line, in either case, with or without spaces."""
    lines = {number: _BETWEEN_LETTERS.sub("", line) for number, line in _lines(file)}
    rows = {number: row for number, row in lines.items() if row}
    if not rows:
        raise ArgumentTypeError(
            tr("{file} has no letters. Type one row of the puzzle on each line.", file=file)
        )
    if sum(map(len, rows.values())) > MAX_LETTERS:
        raise ArgumentTypeError(
            tr(
                "{file} has over {most} letters. Choose a smaller puzzle.",
                file=file,
                most=MAX_LETTERS,
            )
        )
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    for number, row in rows.items():
        if strangers := [character for character in row if not character.isalpha()]:
            raise ArgumentTypeError(
                tr(
                    "{file}, line {line}: {character} is not a letter. "
                    "Remove it, or put # before the line if it is not a row.",
                    file=file,
                    line=number,
                    character=repr(strangers[0]),
                )
            )
        if len(row) != width:
            raise ArgumentTypeError(
                tr_count(
                    "{file}, line {line}: {row} has {count} letter, but other rows have {width}. "
                    "Correct it, or put # before the line if it is not a row.",
                    "{file}, line {line}: {row} has {count} letters, but other rows have {width}. "
                    "Correct it, or put # before the line if it is not a row.",
                    len(row),
                    file=file,
                    line=number,
                    row=row.upper(),
                    width=width,
                )
            )
    return list(rows.values())


def read_word_list(file: str) -> WordList:
    """Words on their own lines, or with spaces, commas or semicolons between them."""
    pieces = [piece for _, line in _lines(file) for piece in re.split(r"[\s,;|]+", line)]
    entries = dict.fromkeys(piece.strip(_AROUND_WORDS) for piece in pieces)
    found = WordList([], [])
    for entry in filter(None, entries):
        fits = entry.isalpha() and len(entry) in SIZES
        (found.words if fits else found.skipped).append(entry)
    if not found.words:
        raise ArgumentTypeError(
            tr(
                "{file} has no word of {least} to {most} letters. Type one on each line.",
                file=file,
                least=SIZES[0],
                most=SIZES[-1],
            )
        )
    return found


def _lines(file: str) -> list[tuple[int, str]]:
    """Each line with its number, and without the comment that a # begins."""
    # Imported late: while the tests run a student's file, the harness is out of its reach.
    from grading.harness.text import decode

    try:
        data = Path(file).read_bytes()
    except FileNotFoundError:
        raise ArgumentTypeError(
            tr("Cannot read {file}: No such file or directory. Check the name.", file=file)
        ) from None
    except OSError as error:
        raise ArgumentTypeError(
            tr("Cannot read {file}: {reason}. Check the name.", file=file, reason=error.strerror)
        ) from None
    text = decode(data)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise ArgumentTypeError(
            tr("{file} is not plain text. Save it as a .txt or .csv file.", file=file)
        )
    visible = re.sub("[\u00ad\u200b\ufeff]", "", text)  # these come along from web pages
    lines = normalise(visible).split("\n")
    return [(number, line.partition("#")[0]) for number, line in enumerate(lines, 1)]
