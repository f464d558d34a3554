"""Recorded runs of a1's methods, for the sliders. Only what happened is here, not the code."""

from collections.abc import Collection
from itertools import pairwise

from .language import tr, translatable
from .pictures import Edge, Picture, draw_graph, grid_places

SMALL_BOARD = [(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)]
# The edge that was picked, whether it was kept, and the labels afterwards.
LABELLING = [
    ((0, 1), True, "AACDEF"),
    ((4, 5), True, "AACDEE"),
    ((3, 4), True, "AACDDD"),
    ((1, 4), True, "AACAAA"),
    ((0, 3), False, "AACAAA"),
    ((1, 2), True, "AAAAAA"),
]

# The node whose turn it is, and its answer once it has one.
COUNTING = [
    (0, None, translatable("A is asked. It will ask B and C.")),
    (1, None, translatable("B will ask D and E, but not A, who asked B.")),
    (3, 1, translatable("D has nobody to ask. It counts itself: 1.")),
    (4, 1, translatable("E answers 1 too.")),
    (1, 3, translatable("B adds itself to both answers: 1 + 1 + 1 = 3.")),
    (2, 1, translatable("Now A asks C, which answers 1.")),
    (0, 5, translatable("A has its answers:\n1 + 3 + 1 = 5.")),
]

TREE_TO_CUT = [
    *[(0, 1), (1, 2), (3, 4), (6, 7), (7, 8), (8, 9), (10, 11), (12, 13), (15, 16), (16, 17)],
    *[(18, 19), (0, 5), (1, 6), (3, 8), (6, 11), (8, 13), (10, 15), (13, 18), (14, 19)],
]
# The edges that were allowed, the one that was cut, and the parts afterwards.
CUTTING = [
    (
        [(1, 6), (6, 7), (6, 11), (7, 8), (8, 13), (10, 11)],
        (6, 11),
        [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 14, 18, 19], [10, 11, 15, 16, 17]],
    ),
    (
        [(1, 6), (6, 7), (7, 8), (8, 13)],
        (7, 8),
        [[0, 1, 2, 5, 6, 7], [10, 11, 15, 16, 17], [3, 4, 8, 9, 12, 13, 14, 18, 19]],
    ),
    (
        [(8, 13)],
        (8, 13),
        [[0, 1, 2, 5, 6, 7], [10, 11, 15, 16, 17], [12, 13, 14, 18, 19], [3, 4, 8, 9]],
    ),
]

SNAKE = [0, 1, 2, 5, 4, 3, 6, 7, 8]
# The end, the neighbour that it bit, the node that lost an edge, and the path afterwards.
BACKBITING = [
    (8, 5, 4, [0, 1, 2, 5, 8, 7, 6, 3, 4]),
    (0, 3, 6, [6, 7, 8, 5, 2, 1, 0, 3, 4]),
    (4, 7, 8, [6, 7, 4, 3, 0, 1, 2, 5, 8]),
]


def labelling_steps() -> list[Picture]:
    places, before = grid_places(3, 2), "ABCDEF"
    tree: list[Edge] = []

    def draw(labels: str, caption: str, picked: Collection[int] = ()) -> Picture:
        groups = [[node for node in range(6) if labels[node] == label] for label in "ABCDEF"]
        return draw_graph(
            places,
            [],
            caption,
            dashed=SMALL_BOARD,
            bold=tree,
            labels=labels,
            groups=groups,
            ringed=picked,
        )

    steps = [draw(before, tr("Each node has its own label."))]
    for (a, b), kept, labels in LABELLING:
        if kept:
            tree.append((a, b))
            caption = tr(
                "{first} and {second} differ: keep the edge. Every {second} becomes {first}.",
                first=before[a],
                second=before[b],
            )
        else:
            caption = tr(
                "Both ends are {label}. This edge would close a cycle: leave it out.",
                label=before[a],
            )
        steps.append(draw(labels, caption, picked=(a, b)))
        before = labels
    return steps


def counting_steps() -> list[Picture]:
    places = [(1.3, 0), (0.6, 1), (2, 1), (0, 2), (1.2, 2)]
    tree = [(0, 1), (0, 2), (1, 3), (1, 4)]
    labels = list("ABCDE")
    done, steps = [], []
    for node, answer, english in COUNTING:
        caption = tr(english)
        if answer is not None:
            labels[node] += f":{answer}"
            done.append(node)
        steps.append(draw_graph(places, tree, caption, labels=labels, groups=[done], ringed=[node]))
    return steps


def cutting_steps() -> list[Picture]:
    places, edges = grid_places(5, 4), TREE_TO_CUT
    parts = [list(range(20))]
    steps = []
    for allowed, cut, new_parts in CUTTING:
        caption = tr(
            "A part of {size} nodes is too big. Any bold edge may be cut.",
            size=max(map(len, parts)),
        )
        steps.append(draw_graph(places, edges, caption, bold=allowed, groups=parts))
        edges, parts = [edge for edge in edges if edge != cut], new_parts
        sizes = [len(part) for part in parts]
        caption = tr("We cut {edge}. The sizes are now\n{sizes}.", edge=cut, sizes=sizes)
        steps.append(draw_graph(places, edges, caption, dashed=[cut], groups=parts))
    return steps


def backbite_steps() -> list[Picture]:
    places, edges = grid_places(3, 3), list(pairwise(SNAKE))
    steps = [draw_graph(places, edges, tr("We begin with a snake."), ringed=[SNAKE[0], SNAKE[-1]])]
    for end, bitten, freed, path in BACKBITING:
        caption = tr("The end {end} bites {node}. That closes a cycle.", end=end, node=bitten)
        steps.append(draw_graph(places, edges, caption, bold=[(end, bitten)], ringed=[end]))
        edges = list(pairwise(path))
        caption = tr("Drop the edge {edge}. The new end is {end}.", edge=(bitten, freed), end=freed)
        steps.append(draw_graph(places, edges, caption, dashed=[(bitten, freed)], ringed=[freed]))
    return steps
