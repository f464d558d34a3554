"""Assignment a3, solved the way that the hints lead to. Read this one first.

Each function can replace its namesake in your solver.py; find_words also needs prepare and
is_connected. The solver.py in this folder is faster, and harder to read.
"""

from collections.abc import Callable, Iterable


def prepare(words: Iterable[str]) -> tuple[set[str], set[str]]:
    """Step 1. The index is two sets: the words, and all their prefixes."""
    words = set(words)
    return words, {word[:end] for word in words for end in range(1, len(word) + 1)}


def is_connected(region: list[int], width: int) -> bool:
    """A traversal that stays inside the region must reach all of it."""
    reached = [region[0]]
    for node in reached:  # the list grows as we go, so it is also the queue
        for other in region:
            apart = abs(node % width - other % width) + abs(node // width - other // width)
            if apart == 1 and other not in reached:
                reached.append(other)
    return len(reached) == len(region)


def find_words(
    rows: list[str], index: tuple[set[str], set[str]], min_size: int = 4, max_size: int = 8
) -> list[list[int]]:
    """Step 1. Grow regions in reading order, for as long as their letters begin a word."""
    words, prefixes = index
    letters, width = "".join(rows), len(rows[0])
    found = []

    def grow(region: list[int], text: str) -> None:
        if text not in prefixes:
            return
        if text in words and len(region) >= min_size and is_connected(region, width):
            found.append(region)
        if len(region) < max_size:
            # A node further on than the one below the last could never be joined to it.
            for node in range(region[-1] + 1, min(region[-1] + width + 1, len(letters))):
                grow(region + [node], text + letters[node])

    for node, letter in enumerate(letters):
        grow([node], letter)
    return found


def covers(n: int, regions: list[list[int]]) -> list[list[list[int]]]:
    """Step 2. Always serve the first free node, so that each cover is found once."""
    found = []

    def search(chosen: list[list[int]], free: set[int]) -> None:
        if not free:
            found.append(chosen)
            return
        first = min(free)
        for region in regions:
            if first in region and free.issuperset(region):
                # The call gets a new list and a new set, so there is nothing to undo.
                search(chosen + [region], free - set(region))

    search([], set(range(n)))
    return found


def solve(
    rows: list[str], words: Iterable[str], min_size: int = 4, max_size: int = 8
) -> list[list[list[int]]]:
    """Step 3. A solution is a cover made of regions that spell words."""
    regions = find_words(rows, prepare(words), min_size, max_size)
    return covers(len(rows) * len(rows[0]), regions)


def generate(make_candidate: Callable[[], list[str]], words: Iterable[str]) -> list[str]:
    """Step 4. The words stay the same for all candidates, so they are prepared once."""
    index = prepare(words)
    while True:
        rows = make_candidate()
        solutions = covers(len(rows) * len(rows[0]), find_words(rows, index))
        if len(solutions) == 1:
            return rows
