"""What `python solver.py` does. The real work is done by your own functions."""

import argparse
import io
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from .board import board_of, show_board
from .language import language, tr, tr_count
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
            tr(
                "Skipped {number} of your entries, such as {entry}: "
                "a word has {least} to {most} letters and nothing else.",
                number=len(own.skipped),
                entry=repr(own.skipped[0]),
                least=SIZES[0],
                most=SIZES[-1],
            ),
            end="\n\n",
        )
    known = list(dict.fromkeys(known_words(options.language) + own.words))
    try:
        if options.solve:
            _solve_puzzle(parts, options, known)
        else:
            _make_puzzle(parts, options, own.words or common_words(options.language), known)
    except KeyboardInterrupt:
        sys.exit("\n" + tr("Interrupted."))


class _Parser(argparse.ArgumentParser):
    """Translates what argparse puts around our texts."""

    def format_usage(self) -> str:
        return super().format_usage().replace("usage:", tr("usage:"), 1)

    def format_help(self) -> str:
        return super().format_help().replace("usage:", tr("usage:"), 1)

    def error(self, message: str) -> NoReturn:
        line = tr("{program}: error: {message}", program=self.prog, message=message)
        self.exit(2, f"{self.format_usage()}{line}\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(description=tr("Make a Cell Tower puzzle, or solve one."), add_help=False)
    add = parser.add_argument_group(tr("options")).add_argument
    file, spoken = tr("FILE"), language() if language() in LANGUAGES else "en"
    add("-h", "--help", action="help", help=tr("show this help message and exit"))
    add("--seed", type=int, help=tr("a number: the same one makes the same puzzle"))
    add(
        "--size",
        type=_size,
        default="7x12",
        metavar=tr("WIDTHxHEIGHT"),
        help=tr("default: {value}", value="7x12"),
    )
    add(
        "--language",
        type=str.lower,
        choices=LANGUAGES,
        default=spoken,
        help=tr("default: {value}", value=spoken),
    )
    add("--words", type=read_word_list, metavar=file, help=tr("your own words, one on each line"))
    add("--out", type=_page_path, metavar=file, help=tr("the page; default: puzzle-SEED.html"))
    add("--solve", type=read_puzzle, metavar=file, help=tr("solve the puzzle typed into this file"))
    return parser


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX×,]\s*(\d+)\s*", text)
    if not match:
        raise argparse.ArgumentTypeError(
            tr("{text} is not a size. Write it like 7x12.", text=repr(text))
        )
    width, height = int(match[1]), int(match[2])
    if not SIZES[0] <= width * height <= MAX_CELLS:
        raise argparse.ArgumentTypeError(
            tr_count(
                "{size} is {count} cell. Choose a board of {least} to {most} cells.",
                "{size} is {count} cells. Choose a board of {least} to {most} cells.",
                width * height,
                size=text,
                least=SIZES[0],
                most=MAX_CELLS,
            )
        )
    return width, height


def _page_path(text: str) -> Path:
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(
            tr("This saves a web page, so end {name} with .html.", name=repr(text))
        )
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
        sys.exit(
            tr(
                "Your solve finds {number} solutions for generate's puzzle. Run pytest.",
                number=len(solutions),
            )
        )
    path = options.out or Path(f"puzzle-{seed}.html")
    _save(path, _page(parts, rows, solutions[0], options.language, seed))
    letters = "\n".join(" ".join(row.upper()) for row in rows)
    print(letters, end="\n\n")
    print(tr("Seed {seed}. To play or print the puzzle, open {file}.", seed=seed, file=path))


def _page(
    parts: Parts, rows: list[str], regions: list[list[int]], language: str, seed: int | None
) -> str:
    board = board_of(rows, regions)
    return puzzle_page(rows, board, parts.read_words(list(rows), regions), language, seed)


def _save(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", newline="\n")
    except OSError as error:
        sys.exit(
            tr(
                "Cannot save {file}: {reason}. Choose another place with --out.",
                file=path,
                reason=error.strerror,
            )
        )


def _candidate_maker(
    parts: Parts, size: tuple[int, int], words: list[str]
) -> Callable[[], list[str]]:
    """The make_candidate for `generate`. It ends the program once MAX_BOARDS are used up."""
    boards = iter(range(MAX_BOARDS))

    def make_candidate() -> list[str]:
        reason = tr("None had exactly one solution.")
        for _ in boards:
            model = parts.model(*size)
            model.random_regions()
            try:
                return parts.fill_regions(model.region_number, list(words))
            except ValueError as error:  # a short list may still fit the next board
                reason = tr("The last one could not be filled: {error}", error=error)
        sys.exit(
            tr(
                "Gave up after {number} boards. {reason}\n"
                "Choose a smaller --size, or give more --words, with some of every length.",
                number=MAX_BOARDS,
                reason=reason,
            )
        )

    return make_candidate


def _solve_puzzle(parts: Parts, options: argparse.Namespace, known: list[str]) -> None:
    rows = options.solve
    solutions = _solutions(parts, rows, known)
    if not solutions:
        sys.exit(
            tr(
                "No solution. Check the letters and the --language. "
                "If the puzzle has a rare word, add it with --words."
            )
        )
    for regions in solutions[:MAX_SHOWN]:
        show_board(board_of(rows, regions), rows)
        print(*parts.read_words(list(rows), regions), end="\n\n")
    if len(solutions) == 1:
        print(tr("This is the only solution."))
    else:
        print(
            tr(
                "There are {number} solutions; {shown} are shown.",
                number=len(solutions),
                shown=len(solutions[:MAX_SHOWN]),
            )
        )
    if options.out:
        if len(solutions) > 1:
            sys.exit(tr("No page was saved, because a puzzle to play needs exactly one solution."))
        _save(options.out, _page(parts, rows, solutions[0], options.language, None))
        print(tr("To play or print the puzzle, open {file}.", file=options.out))


def _solutions(parts: Parts, rows: list[str], known: list[str]) -> list[list[list[int]]]:
    """With the regions in reading order, so that their words are too."""
    return [sorted(map(sorted, regions)) for regions in parts.solve(list(rows), known)]
