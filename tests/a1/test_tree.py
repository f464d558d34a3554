"""Steps 3 and 4: making a tree, and counting it."""

from collections import Counter
from functools import partial

import networkx as nx

from grading.harness import tr

from .advice import advised_by
from .advice.tree import for_count, for_no_count, for_no_tree, for_tree
from .drawings import draw_board, draw_edges, draw_tree
from .graphs import as_edges, as_neighbors, board, random_tree, shuffled, spider
from .variety import expect_variety

SMALL_TREES = [nx.path_graph(2), nx.path_graph(3), spider(1, 1, 1), spider(2, 1, 3)]
CUT_TREE = nx.Graph([(0, 1), (2, 3), (3, 4)])


def ask_for_trees(student, graph, times, draw=draw_edges):
    """Return the answers, and their trees as sets of edges."""
    with advised_by(for_no_tree, student):
        answers = student.call_often(times, "random_spanning_tree", *as_edges(graph))
    with advised_by(for_tree, answers, graph):
        return answers, [expect_spanning_tree(answer, graph, draw) for answer in answers]


def expect_spanning_tree(answer, graph, draw):
    edges = answer.expect(
        list[tuple[int, int]], tr("The result must be a list of edges, such as [(0, 1), (1, 2)].")
    )
    for a, b in edges:
        if not graph.has_edge(a, b):
            raise answer.wrong(
                tr(
                    "{call} returned the edge ({a}, {b}), which is not in the graph:",
                    call=answer.call,
                    a=a,
                    b=b,
                ),
                drawing=draw(list(graph.edges)),
                rule=tr("The tree may use only the edges that it is given."),
            )
    tree = nx.empty_graph(len(graph))
    tree.add_edges_from(edges)
    if len(edges) == len(graph) - 1 and nx.is_connected(tree):
        return frozenset(map(frozenset, edges))
    rule = tr("A tree joins all n nodes with n - 1 edges, and has no cycle.")
    for (a, b), times in Counter(tuple(sorted(edge)) for edge in edges).items():
        if times > 1:
            raise answer.wrong(
                tr(
                    "{call} returned the edge ({a}, {b}) {times} times:",
                    call=answer.call,
                    a=a,
                    b=b,
                    times=times,
                ),
                drawing=draw(edges, marked={a, b}),
                rule=rule,
                guess=tr(
                    "Once you keep an edge, all nodes that it joins must have the same label."
                ),
            )
    if not nx.is_forest(tree):
        cycle = [a for a, _ in nx.find_cycle(tree)]
        raise answer.wrong(
            tr(
                "{call} returned the cycle {cycle}:",
                call=answer.call,
                cycle="-".join(map(str, cycle + cycle[:1])),
            ),
            drawing=draw(edges),
            rule=rule,
            guess=tr("Once you keep an edge, all nodes that it joins must have the same label."),
        )
    apart = min(set(graph) - nx.node_connected_component(tree, 0))
    raise answer.wrong(
        tr(
            "{call} returned {found} of {needed} edges, with no path from 0 to {apart}:",
            call=answer.call,
            found=len(edges),
            needed=len(graph) - 1,
            apart=apart,
        ),
        drawing=draw(edges),
        rule=rule,
    )


def test_tree_spans_a_board(student):
    """The tree joins all cells of a board, with no cycle."""
    for size, times in [((2, 1), 1), ((2, 2), 30), ((3, 2), 30), ((3, 3), 30), ((7, 12), 10)]:
        ask_for_trees(student, board(*size), times, partial(draw_board, *size))


def test_tree_spans_any_connected_graph(student):
    """It works on any connected graph."""
    graphs = [nx.cycle_graph(3), nx.empty_graph(1), nx.complete_graph(5), spider(2, 1, 3)]
    graphs += [nx.barbell_graph(4, 2), nx.petersen_graph(), nx.lollipop_graph(12, 8)]
    for graph in graphs:
        ask_for_trees(student, shuffled(graph), 15)


def test_tree_is_random(student):
    """The tree is random."""
    for graph in (board(6, 6), shuffled(nx.hypercube_graph(5))):
        expect_variety(
            *ask_for_trees(student, graph, 150),
            one_in=100,
            advice=tr("A tree is random only if its edges are taken in a random order."),
        )


def expect_count(student, tree, node, *previous):
    with advised_by(for_no_count):
        answer = student.call("count_nodes", as_neighbors(tree), node, *previous)
    count = answer.expect(int, tr("The result must be a whole number."))
    reached = nx.node_connected_component(nx.restricted_view(tree, previous, []), node)
    if count == len(reached):
        return
    raise answer.wrong(
        tr(
            "{call} returned {count}, but {right} is right (the nodes in brackets):",
            call=answer.call,
            count=count,
            right=len(reached),
        ),
        drawing=draw_tree(tree, marked=reached, root=node),
        rule=tr("Count what can be reached from `node` without crossing to `previous`."),
        guess=for_count(count, len(reached), tree, node, previous),
    )


def test_count_from_any_node(student):
    """Counting from any node gives the size of its tree."""
    for tree in [nx.empty_graph(1), *SMALL_TREES, CUT_TREE, random_tree(30, 4, seed=1)]:
        for node in sorted(tree):
            expect_count(student, tree, node)


def test_count_stops_at_previous(student):
    """Counting does not cross to `previous`."""
    for tree in [*SMALL_TREES, CUT_TREE, random_tree(30, 4, seed=2)]:
        for a, b in tree.edges:
            expect_count(student, tree, a, b)
            expect_count(student, tree, b, a)
