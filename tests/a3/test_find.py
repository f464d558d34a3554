"""Step 1: every place where a word fits."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations
from string import ascii_lowercase

import networkx as nx

from grading.harness import tr

from ..a1.graphs import board
from .puzzles import Puzzle, show_call
from .recorded import FULL_SIZE

TREE = Puzzle("tr ee", "tree", [[0, 1, 2, 3]])


def drawn(letters):
    """The letters spell the only word, and a dot is any other cell."""
    cells = letters.replace(" ", "")
    region = [node for node, letter in enumerate(cells) if letter != "."]
    return Puzzle(letters.replace(".", "x"), cells.replace(".", ""), [region])


def lettered(width, height, node_sets):
    """No letter is on this board twice, so a word fits exactly if its own cells are connected."""
    rows = [ascii_lowercase[width * y : width * (y + 1)] for y in range(height)]
    regions = sorted({tuple(sorted(nodes)) for nodes in node_sets}, key=lambda r: (len(r), r))
    words = ["".join(ascii_lowercase[node] for node in region) for region in regions]
    graph = board(width, height)
    places = [region for region in regions if nx.is_connected(graph.subgraph(region))]
    return Puzzle(" ".join(rows), " ".join(words), places)


def random_node_sets(width, height):
    """The first nodes of walks. Where a walk jumps, its nodes may or may not join up."""
    graph, chance = board(width, height), random.Random(width)
    for _ in range(120):
        node, size, nodes = chance.randrange(len(graph)), chance.randint(4, 8), set()
        while len(nodes) < size:
            nodes.add(node)
            jump = (node + chance.choice([1, 2, width - 1, width + 1])) % len(graph)
            node = jump if chance.random() < 0.1 else chance.choice(list(graph[node]))
        yield nodes


def ask_for_places(student, puzzle, index="prepare(words)", before=""):
    call = f"find_words(rows, {index}{puzzle.size_arguments})"
    shown = f"{before}{call}".replace("(rows", f"({puzzle.rows}")
    shown = show_call(shown.replace("(words)", "({})"), puzzle.words)
    answer = student.run(before + call, shown=shown, rows=puzzle.rows, words=puzzle.words)
    return answer, answer.expect(
        list[list[int]], tr("The result must be a list of regions, such as [[0, 1, 2, 3]], or [].")
    )


def expect_places(student, puzzle, advice="", **how):
    """Return the answer. A region may come twice or unsorted here; that has a test of its own."""
    answer, regions = ask_for_places(student, puzzle, **how)
    found, right = ({tuple(sorted(r)) for r in places} for places in (regions, puzzle.places))
    # Wrong regions come first, so that all found ones are sound by the time a miss is explained.
    for region in sorted(found ^ right, key=lambda region: (region in right, len(region), region)):
        on_the_board = set(region) <= set(range(puzzle.n))
        if len(puzzle.words) > 3 and on_the_board and puzzle.spell(region) in puzzle.words:
            expect_places(student, with_one_word(puzzle, region), advice, **how)
        puzzle.expect_region(answer, region)
        raise answer.wrong(
            tr(
                "{call} misses {word} in the region {region}:",
                call=answer.call,
                word=repr(puzzle.spell(region)),
                region=list(region),
            ),
            drawing=puzzle.draw(region),
            rule=tr("Every connected region that spells a word is in the result."),
            guess=advice or why_missed(puzzle, region, found),
        )
    return answer


def why_missed(puzzle, region, found):
    beginnings = [region[:end] for end in range(1, len(region))]
    if found.intersection(beginnings):
        return tr("A word may begin a longer word.")
    if any(puzzle.spell(other) == puzzle.spell(region) for other in found):
        return tr("You found this word in other cells. A word may fit in several places.")
    if not all(map(puzzle.is_connected, beginnings)):
        return tr("Read in order, the first cells of this region do not touch each other yet.")
    return ""


def with_one_word(puzzle, region):
    """A smaller case, in which the same fault may show."""
    word = puzzle.spell(region)
    places = [place for place in puzzle.places if puzzle.spell(place) == word]
    return replace(puzzle, listed=word, places=places)


def test_rows_and_columns(student):
    """Words are found along rows and down columns."""
    for letters in ["tree", "t r e e", ".tree", ".t .r .e .e", "..... .tree", "e l e p h a n t"]:
        expect_places(student, drawn(letters))
    expect_places(student, drawn("elephant"))
    expect_places(student, Puzzle("tree", "bird eert"))


def test_bent_shapes(student):
    """Words are found in bent and branching shapes."""
    shapes = ["tr ee", "tre .e.", "t.. ree", "tr. .ee", "ele .ph .an .t."]
    for letters in shapes:
        expect_places(student, drawn(letters))


def test_cells_that_join_further_down(student):
    """A word's first cells may join only further down."""
    shapes = [
        "h.o rse",
        ".t. ree",
        ".tr ee.",
        "......e lephant",
        "..h o.r sey",
        "e.l e.p han .t.",
        "ele p.h ant",
        "e....l ephant",
    ]
    for letters in shapes:
        expect_places(student, drawn(letters))


def test_only_connected_regions(student):
    """Cells that are apart do not make a region."""
    expect_places(student, TREE)
    for letters in ["tr.ee", "tr.. ..ee", "..tr ee..", "t..r e..e", "tr .. ee", "t. r. .e .e"]:
        expect_places(student, replace(drawn(letters), places=[]))
    expect_places(student, Puzzle("rt ee", "tree"))  # a path, but not in reading order


def test_all_shapes(student):
    """Many words at once, in shapes of every kind."""
    every_set = [nodes for size in range(4, 9) for nodes in combinations(range(9), size)]
    expect_places(student, lettered(3, 3, every_set))
    for size in [(5, 5), (8, 3), (3, 8)]:
        expect_places(student, lettered(*size, random_node_sets(*size)))


def test_each_place_is_listed_once(student):
    """Each place is listed once, with its nodes in order."""
    for puzzle in [
        replace(TREE, listed="tree tree"),
        Puzzle("trees", "tree trees", [[0, 1, 2, 3], [0, 1, 2, 3, 4]]),
        Puzzle("trees", "trees tree", [[0, 1, 2, 3], [0, 1, 2, 3, 4]]),
        Puzzle("xtr eee", "tree", [[1, 2, 3, 4], [1, 2, 4, 5]]),
        Puzzle("tree tree", "tree", [[0, 1, 2, 3], [0, 1, 2, 6], [4, 5, 6, 7]]),
        drawn("... ... ..h o.r sey"),
    ]:
        answer = expect_places(student, puzzle)
        for region, times in Counter(map(tuple, answer.value)).items():
            if times > 1 or list(region) != sorted(region):
                blanks = {"call": answer.call, "region": list(region)}
                repeated = tr("{call} lists {region} {times} times:", times=times, **blanks)
                unsorted = tr("{call} lists {region} out of order:", **blanks)
                raise answer.wrong(
                    repeated if times > 1 else unsorted,
                    drawing=puzzle.draw(region),
                    rule=tr("Each region is in the result once, as a sorted list of nodes."),
                )


def test_size_limits(student):
    """Regions have min_size to max_size cells."""
    words = "a at ten tent attent attention"
    places = [[0], [0, 1], [2, 3, 4], [2, 3, 4, 5], list(range(6)), list(range(9))]
    advice = tr("Both limits are allowed sizes.")
    for low, high in [(4, 8), (3, 3), (1, 2), (4, 5), (6, 9)]:
        fitting = [place for place in places if low <= len(place) <= high]
        expect_places(student, Puzzle("attention", words, fitting, sizes=(low, high)), advice)


def test_index_can_be_used_again(student):
    """Any iterable makes an index for many boards."""
    advice = tr("An iterator can be run through only once.")
    expect_places(student, TREE, advice, index="prepare(iter(words))")
    for between in ["find_words(['tree'], index)", "prepare(['bird'])"]:
        before = f"index = prepare(words); {between}; "
        puzzle = Puzzle("bird tree", "tree", [[4, 5, 6, 7]])
        expect_places(student, puzzle, index="index", before=before)


def test_words_on_a_full_board(student):
    """All words are found on a board of 7 x 12."""
    expect_places(student, FULL_SIZE)
