"""What `python solver.py` does. The real work is done by your own functions."""

import argparse
import io
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from .board import board_of, show_board
from .page import puzzle_page
from .typed_files import WordList, read_puzzle, read_word_list
from .words import LANGUAGES, SIZES, common_words, known_words

MAX_CELLS = 200  # on larger boards, hardly any candidate has just one solution
MAX_BOARDS = 1000  # how many may be drawn for one puzzle
MAX_SHOWN = 3  # solutions


class Parts(NamedTuple):
    """What you wrote in a1, a2 and a3."""

    model: Callable[[int, int], Any]
    fill_regions: Callable[[list[list[int]], list[str]], list[str]]
    read_words: Callable[[list[str], list[list[int]]], list[str]]
    solve: Callable[[list[str], list[str]], list[list[list[int]]]]
    generate: Callable[[Callable[[], list[str]], list[str]], list[str]]


def main(parts: Parts, arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    options = _parser().parse_args(arguments)
    own = options.words or WordList([], [])
    if own.skipped:
        print(
            f"Skipped {len(own.skipped)} of your entries, such as {own.skipped[0]!r}: "
            f"a word has {SIZES[0]} to {SIZES[-1]} letters and nothing else.\n"
        )
    known = list(dict.fromkeys(known_words(options.language) + own.words))
    try:
        if options.solve:
            _solve_puzzle(parts, options, known)
        else:
            _make_puzzle(parts, options, own.words or common_words(options.language), known)
    except KeyboardInterrupt:
        sys.exit("\nInterrupted.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Make a Cell Tower puzzle, or solve one.")
    add = parser.add_argument
    add("--seed", type=int, help="a number: the same one makes the same puzzle")
    add("--size", type=_size, default="7x12", metavar="WIDTHxHEIGHT", help="default: 7x12")
    add("--language", type=str.lower, choices=LANGUAGES, default="en", help="default: en")
    add("--words", type=read_word_list, metavar="FILE", help="your own words, one on each line")
    add("--out", type=_page_path, metavar="FILE", help="the page; default: puzzle-SEED.html")
    add("--solve", type=read_puzzle, metavar="FILE", help="solve the puzzle typed into this file")
    return parser


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX×,]\s*(\d+)\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size. Write it like 7x12.")
    width, height = int(match[1]), int(match[2])
    if not SIZES[0] <= width * height <= MAX_CELLS:
        raise argparse.ArgumentTypeError(
            f"{text} is {width * height} cells. Choose a board of {SIZES[0]} to {MAX_CELLS} cells."
        )
    return width, height


def _page_path(text: str) -> Path:
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f"This saves a web page, so end {text!r} with .html.")
    return Path(text)


def _make_puzzle(
    parts: Parts, options: argparse.Namespace, words: list[str], known: list[str]
) -> None:
    seed = random.randrange(1_000_000) if options.seed is None else options.seed
    random.seed(seed)
    # Each call gets a copy of its words, because a function may change its arguments.
    rows = parts.generate(_candidate_maker(parts, options.size, words), list(known))
    solutions = _solutions(parts, rows, known)
    if len(solutions) != 1:
        sys.exit(f"Your solve finds {len(solutions)} solutions for generate's puzzle. Run pytest.")
    path = options.out or Path(f"puzzle-{seed}.html")
    _save(path, _page(parts, rows, solutions[0], options.language, seed))
    letters = "\n".join(" ".join(row.upper()) for row in rows)
    print(f"{letters}\n\nSeed {seed}. To play or print the puzzle, open {path}.")


def _page(
    parts: Parts, rows: list[str], regions: list[list[int]], language: str, seed: int | None
) -> str:
    board = board_of(rows, regions)
    return puzzle_page(rows, board, parts.read_words(list(rows), regions), language, seed)


def _save(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", newline="\n")
    except OSError as error:
        sys.exit(f"Cannot save {path}: {error.strerror}. Choose another place with --out.")


def _candidate_maker(
    parts: Parts, size: tuple[int, int], words: list[str]
) -> Callable[[], list[str]]:
    """The make_candidate for `generate`. It ends the program once MAX_BOARDS are used up."""
    boards = iter(range(MAX_BOARDS))

    def make_candidate() -> list[str]:
        reason = "None had exactly one solution."
        for _ in boards:
            model = parts.model(*size)
            model.random_regions()
            try:
                return parts.fill_regions(model.region_number, list(words))
            except ValueError as error:  # a short list may still fit the next board
                reason = f"The last one could not be filled: {error}"
        sys.exit(
            f"Gave up after {MAX_BOARDS} boards. {reason}\n"
            "Choose a smaller --size, or give more --words, with some of every length."
        )

    return make_candidate


def _solve_puzzle(parts: Parts, options: argparse.Namespace, known: list[str]) -> None:
    rows = options.solve
    solutions = _solutions(parts, rows, known)
    if not solutions:
        sys.exit(
            "No solution. Check the letters and the --language. "
            "If the puzzle has a rare word, add it with --words."
        )
    for regions in solutions[:MAX_SHOWN]:
        show_board(board_of(rows, regions), rows)
        print(*parts.read_words(list(rows), regions), end="\n\n")
    if len(solutions) == 1:
        print("This is the only solution.")
    else:
        print(f"There are {len(solutions)} solutions; {len(solutions[:MAX_SHOWN])} are shown.")
    if options.out:
        if len(solutions) > 1:
            sys.exit("No page was saved, because a puzzle to play needs exactly one solution.")
        _save(options.out, _page(parts, rows, solutions[0], options.language, None))
        print(f"To play or print the puzzle, open {options.out}.")


def _solutions(parts: Parts, rows: list[str], known: list[str]) -> list[list[list[int]]]:
    """With the regions in reading order, so that their words are too."""
    return [sorted(map(sorted, regions)) for regions in parts.solve(list(rows), known)]
