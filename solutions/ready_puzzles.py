"""Writes the puzzles that students play before a1: python -m solutions.ready_puzzles"""

from pathlib import Path

from assignments.toolkit.board import board_of
from assignments.toolkit.page import puzzle_page
from assignments.toolkit.words import known_words

from .puzzle import read_words
from .solver import solve

FOLDER = Path(__file__).parents[1] / "assignments" / "a1"
FILES = {"en": "puzzle.html", "de": "puzzle.de.html"}
LETTERS = {
    "en": "fischoo hshfril apgaend pyrdbif weenrda atsomil "
    "hengsty rtigare apernem pledwco yelicao lowhken",
    "de": "gurhaso llauvnn üubsoge cbauelg kmgares feteche "
    "riennzu nbblkku ucumnff lhfeten ierühst dlinger",
}


def ready_page(language: str) -> str:
    rows = LETTERS[language].split()
    [solution] = solve(rows, known_words(language))
    regions = sorted(solution)
    return puzzle_page(rows, board_of(rows, regions), read_words(rows, regions), language, None)


if __name__ == "__main__":
    for language, name in FILES.items():
        (FOLDER / name).write_text(ready_page(language), encoding="utf-8", newline="\n")
