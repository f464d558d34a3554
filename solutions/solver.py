"""Assignment a3: solve puzzles, and make one that has exactly one solution.

The sheet is assignments/a3/README.md (auf Deutsch: README.de.md).
`pytest` shows your score and what to do next. `python solver.py` makes a puzzle to print.

As in a2, `rows` holds the letters, and a region is a sorted list of nodes.

    0  1  2     c  d  o
    3  4  5     a  t  g     rows = ["cdo", "atg"]

`words` is anything that a for loop can run through, perhaps only once.
"""

from collections.abc import Callable, Iterable
from typing import Any

### BEGIN SOLUTION
# This solver is built for speed. Stuck? Read solutions/plain_solver.py, which follows the hints.
# isort: split
import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

Shape = tuple[tuple[int, int], ...]  # cells as (down, right) from the first one, in reading order
Tree = dict[Any, Any]
END = None  # the key that marks a place in a tree where a word or a shape is complete


def prefix_tree(sequences: Iterable[str | Shape]) -> Tree:
    """Nested dictionaries, in which sequences that begin alike share a branch.

    prefix_tree(["a", "at"]) is {"a": {END: True, "t": {END: True}}}.
    """
    root: Tree = {}
    for sequence in sequences:
        branch = root
        for item in sequence:
            if item not in branch:
                branch[item] = {}
            branch = branch[item]
        branch[END] = True
    return root


@cache
def shapes(size: int) -> set[Shape]:
    """Every connected shape of this size. Each is a smaller shape with one more cell."""
    if size <= 1:
        return {((0, 0),)}
    return {
        tuple(sorted([*shape, cell]))
        for shape in shapes(size - 1)
        for down, right in shape
        for cell in [(down - 1, right), (down + 1, right), (down, right - 1), (down, right + 1)]
        if cell > (0, 0) and cell not in shape  # (0, 0) stays the first cell
    }


@cache
def shape_tree(min_size: int, max_size: int) -> Tree:
    return prefix_tree(shape for size in range(min_size, max_size + 1) for shape in shapes(size))


### END SOLUTION


def prepare(words: Iterable[str]) -> Any:
    """Step 1. Return an index of the words, in whatever form helps your find_words most.

    One index is made for many boards, so slow work belongs here.
    """
    ### BEGIN SOLUTION
    words = list(words)
    return prefix_tree(words), max(map(len, words), default=0)
    ### END SOLUTION


def find_words(
    rows: list[str], index: Any, min_size: int = 4, max_size: int = 8
) -> list[list[int]]:
    """Step 1. Return every connected region of min_size to max_size cells that spells a word.

    List each region once, in any order. Regions may overlap.
    find_words(["cdo", "atg"], prepare(["cat", "dog", "cog"]), 3, 3) gives [[0, 3, 4], [1, 2, 5]].
    """
    ### BEGIN SOLUTION
    word_tree, longest_word = index
    width, height = len(rows[0]), len(rows)
    all_shapes = shape_tree(min_size, min(max_size, longest_word, width * height))
    found = []

    def grow(
        first_x: int, first_y: int, region: list[int], shapes_left: Tree, words_left: Tree
    ) -> None:
        """Add each cell with which the region still begins both a shape and a word."""
        for step, shape_branch in shapes_left.items():
            if step is END:
                if END in words_left:
                    found.append(region)
                continue
            down, right = step
            x, y = first_x + right, first_y + down
            if 0 <= x < width and y < height and rows[y][x] in words_left:
                longer = region + [x + width * y]
                grow(first_x, first_y, longer, shape_branch, words_left[rows[y][x]])

    for y in range(height):
        for x in range(width):
            grow(x, y, [], all_shapes, word_tree)
    return found
    ### END SOLUTION


### BEGIN SOLUTION
def each_cover(n: int, regions: list[list[int]]) -> Iterator[list[list[int]]]:
    """Yield the covers one by one, so that a caller can stop when it has seen enough."""
    starting_at: list[list[list[int]]] = [[] for _ in range(n)]
    for region in regions:
        starting_at[min(region)].append(region)
    dead_ends = set()  # different choices often leave the same nodes free

    def complete(chosen: list[list[int]], free: frozenset[int]) -> Iterator[list[list[int]]]:
        if not free:
            yield chosen
        elif free not in dead_ends:
            stuck = True
            # The first free node needs a region. All before it are taken, so that starts there.
            for region in starting_at[min(free)]:
                if free.issuperset(region):
                    for cover in complete(chosen + [region], free.difference(region)):
                        stuck = False
                        yield cover
            if stuck:
                dead_ends.add(free)

    return complete([], frozenset(range(n)))


### END SOLUTION
def covers(n: int, regions: list[list[int]]) -> list[list[list[int]]]:
    """Step 2. Return every way to choose regions that hold each of 0 .. n - 1 exactly once.

    A cover is a list of regions. List each cover once; no order matters.
    covers(3, [[0], [0, 1], [1, 2], [2]]) could return [[[0], [1, 2]], [[0, 1], [2]]].
    """
    ### BEGIN SOLUTION
    return list(each_cover(n, regions))
    ### END SOLUTION


def solve(
    rows: list[str], words: Iterable[str], min_size: int = 4, max_size: int = 8
) -> list[list[list[int]]]:
    """Step 3. Return every solution of the puzzle, each a list of regions.

    A solution may use a word twice.
    solve(["cdo", "atg"], ["cat", "dog"], 3, 3) gives [[[0, 3, 4], [1, 2, 5]]]: one solution.
    """
    ### BEGIN SOLUTION
    regions = find_words(rows, prepare(words), min_size, max_size)
    return covers(len(rows) * len(rows[0]), regions)
    ### END SOLUTION


def generate(make_candidate: Callable[[], list[str]], words: Iterable[str]) -> list[str]:
    """Step 4. Call make_candidate() until its rows have exactly one solution, and return them.

    Regions have 4 to 8 cells.
    """
    ### BEGIN SOLUTION
    index = prepare(words)
    while True:
        rows = make_candidate()
        solutions = each_cover(len(rows) * len(rows[0]), find_words(rows, index))
        if len(list(islice(solutions, 2))) == 1:  # a second solution is enough to say no
            return rows
    ### END SOLUTION


### BEGIN SOLUTION
if __name__ == "__main__":  # so that the toolkit is also found from solutions/
    sys.path.append(str(Path(__file__).resolve().parents[1]))
### END SOLUTION
if __name__ == "__main__":
    from assignments.toolkit import guide
    from assignments.toolkit.command_line import Parts, main
    from model import Model
    from puzzle import fill_regions, read_words

    with guide(__file__):
        main(Parts(Model, fill_regions, read_words, solve, generate))
