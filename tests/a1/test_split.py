"""Step 5: cutting a tree into parts."""

from collections import Counter

import networkx as nx

from grading.harness import tr

from .advice import advised_by
from .advice.split import (
    for_failed_cut,
    for_giving_up,
    for_misplaced_node,
    for_parts_shape,
    for_small_part,
    for_stuck_tree,
)
from .drawings import draw_tree
from .graphs import as_neighbors, random_tree, shuffled, spider
from .variety import expect_variety

# Each case is (tree, min_size, max_size).
# These cannot get stuck. If no node has more than d neighbours, every part with more than
# d * (min_size - 1) + 1 nodes has an edge to cut. The spiders need no cut, or have one.
NEVER_STUCK = [
    (nx.path_graph(3), 2, 3),
    (nx.path_graph(4), 2, 3),
    (nx.path_graph(5), 2, 3),
    (nx.path_graph(7), 2, 3),
    (spider(1, 1, 1), 1, 2),
    (nx.path_graph(1), 1, 2),
    (spider(2, 2, 2, 1), 4, 8),
    (spider(1, 1, 1, 1, 4), 4, 8),
    (nx.path_graph(9), 4, 8),
    (shuffled(nx.path_graph(20)), 4, 7),
    (random_tree(16, 3, seed=1), 2, 4),
    (random_tree(40, 3, seed=2), 4, 10),
    (random_tree(60, 4, seed=3), 3, 9),
]
# These cannot be split at all. The last ones get stuck only after a first cut.
ALWAYS_STUCK = [
    (spider(1, 1, 1), 2, 3),
    (nx.path_graph(5), 3, 4),
    (spider(2, 2, 2, 2), 4, 8),
    (spider(1, 1, 1, 4), 2, 3),
    (shuffled(spider(3, 3, 3, 9)), 4, 8),
]
# Here luck decides, so None is as right as a split.
SOMETIMES_STUCK = [(nx.path_graph(12), 4, 6), (random_tree(50, 4, seed=4), 4, 8)]


def ask_for_splits(student, tree, min_size, max_size, times):
    answers = student.call_often(times, "split_tree", as_neighbors(tree), min_size, max_size)
    for answer in answers:
        if answer.value is not None:
            expect_valid_parts(student, answer, tree, min_size, max_size)
    return answers


def expect_valid_parts(student, answer, tree, min_size, max_size):
    with advised_by(for_parts_shape, answer.value):
        parts = answer.expect(
            list[list[int]], tr("The result must be a list of lists of nodes, or None when stuck.")
        )
    if not parts:
        raise answer.wrong(
            tr("{call} returned no parts.", call=answer.call),
            rule=tr("When you are stuck, return None, not []."),
        )
    times = Counter(node for part in parts for node in part)
    for node in [*tree, *times]:
        if times[node] != 1 or node not in tree:
            raise answer.wrong(
                tr(
                    "{call} has node {node} in {times} of its parts, {parts}:",
                    call=answer.call,
                    node=node,
                    times=times[node],
                    parts=str(parts)[:200],
                ),
                drawing=draw_tree(tree, marked={node}),
                rule=tr("Every node of the tree is in exactly one part."),
                guess=for_misplaced_node(node, times[node], parts),
            )
    edges = list(tree.edges)
    for part in parts:
        if not min_size <= len(part) <= max_size:
            if len(part) == len(tree) and (tree, min_size, max_size) in NEVER_STUCK:
                advice = tr("Nothing was cut. Check your comparisons with max_size and min_size.")
            elif len(part) > max_size:
                advice = tr(
                    "Look at both sides again after a cut. If a part is stuck, return None."
                )
            else:
                advice = for_small_part()
            raise answer.wrong(
                tr(
                    "{call} returned the part {part}, of size {size}:",
                    call=answer.call,
                    part=part,
                    size=len(part),
                ),
                drawing=draw_tree(tree, marked=part),
                rule=tr("Every part has min_size to max_size nodes."),
                guess=advice,
            )
        # In a tree, n nodes are connected exactly when n - 1 edges lie between them.
        if sum(a in part and b in part for a, b in edges) != len(part) - 1:
            raise answer.wrong(
                tr(
                    "{call} returned the part {part}, which is not connected:",
                    call=answer.call,
                    part=part,
                ),
                drawing=draw_tree(tree, marked=part),
                rule=tr("The nodes of a part hang together by edges of the tree."),
                guess=tr("Collect a part by walking along the edges that are left."),
            )


def ask_for_successes(student, tree, min_size, max_size, times):
    with advised_by(for_failed_cut, student, tree, max_size):
        answers = ask_for_splits(student, tree, min_size, max_size, times)
    for answer in answers:
        if answer.value is None:
            raise answer.wrong(
                tr("{call} returned None, but this tree cannot get stuck:", call=answer.call),
                drawing=draw_tree(tree),
                rule=tr("None means that a part is too big and none of its edges can be cut."),
                guess=for_giving_up(student, answers, tree, max_size),
            )
    return answers


def test_parts_keep_the_rules(student):
    """Connected parts of the right size hold every node."""
    for case in NEVER_STUCK:
        ask_for_successes(student, *case, times=12)


def test_none_exactly_when_stuck(student):
    """The result is None when stuck, and only then."""
    for case in NEVER_STUCK:
        ask_for_successes(student, *case, times=3)
    for case in ALWAYS_STUCK + SOMETIMES_STUCK:
        with advised_by(for_stuck_tree):
            ask_for_splits(student, *case, times=12)


def test_cuts_are_random(student):
    """The edges to cut are picked at random."""
    answers = ask_for_successes(student, nx.path_graph(40), 4, 8, times=40)
    expect_variety(
        answers,
        [frozenset(map(frozenset, answer.value)) for answer in answers],
        one_in=10,
    )
