"""Assignment a2: hide a word in each region of the board.

The sheet is assignments/a2/README.md (auf Deutsch: README.de.md).
`pytest` shows your score and what to do next. `python puzzle.py` draws your board with its words.

A region is a list of nodes in reading order: row by row, and each row from left to right.
`rows` holds the letters, as one string for each row. The examples below all use this board:

    nodes       regions     letters
    0  1  2     0  1  1     c  d  o     region_number = [[0, 0], [1, 0], [1, 1]]
    3  4  5     0  0  1     a  t  g     rows = ["cdo", "atg"]
"""

import random

### BEGIN SOLUTION
# isort: split
import sys
from pathlib import Path

if __name__ == "__main__":  # from solutions/: its model.py comes first, then the toolkit's folder
    sys.path.insert(1, str(Path(__file__).resolve().parents[1]))
### END SOLUTION
from assignments.toolkit import guide, show_board


def region_cells(region_number: list[list[int]]) -> list[list[int]]:
    """Step 1. Return the nodes of region 0, of region 1 and so on, each in reading order.

    region_number[x][y] is the region of cell (x, y), as in a1. That cell is node x + width * y.
    region_cells([[0, 0], [1, 0], [1, 1]]) is [[0, 3, 4], [1, 2, 5]].
    """
    ### BEGIN SOLUTION
    width, height = len(region_number), len(region_number[0])
    num_regions = 1 + max(max(column) for column in region_number)
    regions: list[list[int]] = [[] for _ in range(num_regions)]
    for y in range(height):  # with y outside, the cells come up in reading order
        for x in range(width):
            regions[region_number[x][y]].append(x + width * y)
    return regions
    ### END SOLUTION


def read_words(rows: list[str], regions: list[list[int]]) -> list[str]:
    """Step 2. Return the word that each region spells.

    read_words(["cdo", "atg"], [[0, 3, 4], [1, 2, 5]]) is ["cat", "dog"].
    """
    ### BEGIN SOLUTION
    letters = "".join(rows)  # now letters[node] is that node's letter
    return ["".join(letters[node] for node in region) for region in regions]
    ### END SOLUTION


def write_words(width: int, height: int, regions: list[list[int]], words: list[str]) -> list[str]:
    """Step 3. Write words[0] into regions[0] and so on, and return the rows.

    The regions cover the board, and each word is as long as its region.
    write_words(3, 2, [[0, 3, 4], [1, 2, 5]], ["cat", "dog"]) is ["cdo", "atg"].
    """
    ### BEGIN SOLUTION
    letters = [""] * (width * height)
    for region, word in zip(regions, words, strict=True):
        for node, letter in zip(region, word, strict=True):
            letters[node] = letter
    return ["".join(letters[width * y : width * (y + 1)]) for y in range(height)]
    ### END SOLUTION


def pick_words(lengths: list[int], words: list[str]) -> list[str]:
    """Step 4. Return a random word for each of the lengths, in their order, and no word twice.

    `words` may list a word more than once. If it has too few different words of some length,
    raise a ValueError whose message names that length, in digits.

    pick_words([3, 2], ["cat", "ox", "dog"]) returns ["cat", "ox"] or ["dog", "ox"].
    """
    ### BEGIN SOLUTION
    unused: dict[int, list[str]] = {length: [] for length in lengths}
    for word in dict.fromkeys(words):  # like a set, but in the same order on every run
        if len(word) in unused:
            unused[len(word)].append(word)
    picked = []
    for length in lengths:
        if not unused[length]:
            raise ValueError(f"The list has too few words of {length} letters.")
        position = random.randrange(len(unused[length]))
        picked.append(unused[length].pop(position))
    return picked
    ### END SOLUTION


def fill_regions(region_number: list[list[int]], words: list[str]) -> list[str]:
    """Step 5. Fill each region with a random word, no word twice, and return the rows.

    If the words run out, raise a ValueError as in step 4.

    fill_regions([[0, 0], [1, 0], [1, 1]], ["cat", "dog"]) is ["cdo", "atg"] or ["dca", "ogt"].
    """
    ### BEGIN SOLUTION
    regions = region_cells(region_number)
    picked = pick_words([len(region) for region in regions], words)
    return write_words(len(region_number), len(region_number[0]), regions, picked)
    ### END SOLUTION


if __name__ == "__main__":
    from assignments.toolkit.words import common_words
    from model import Model

    with guide(__file__):
        model = Model()
        model.random_regions()
        rows = fill_regions(model.region_number, common_words("en"))  # or "de"
        show_board(model.region_number, rows)
        print(*read_words(rows, region_cells(model.region_number)))
