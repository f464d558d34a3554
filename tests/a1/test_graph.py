"""Steps 1 and 2: the board as a graph."""

from collections import Counter

import networkx as nx

from grading.harness import tr

from .advice import advised_by
from .advice.graph import for_edge_shape, for_edges, for_neighbours
from .drawings import draw_board, draw_edges
from .graphs import as_edges, board, shuffled

BOARDS = [(2, 1), (1, 2), (2, 2), (3, 2), (2, 3), (1, 1), (5, 1), (1, 5), (4, 4), (7, 12), (12, 7)]
NEIGHBOUR_RULE = tr("An edge (a, b) makes b a neighbour of a, and a a neighbour of b, once each.")


def ask_for_edges(student, width, height):
    answer = student.call("grid_edges", width, height)
    with advised_by(for_edge_shape, answer.value):
        pairs = answer.expect(
            list[tuple[int, int]],
            tr("The result must be a list of pairs of nodes, such as [(0, 1)]."),
        )
    return answer, [tuple(sorted(pair)) for pair in pairs]


def expect_the_boards_edges(answer, edges, width, height):
    graph = board(width, height)
    rule = tr("There is an edge between two cells exactly when they share a side.")
    for a, b in edges:
        if not graph.has_edge(a, b):
            raise answer.wrong(
                tr(
                    "{call} has the edge ({a}, {b}), which the board does not have:",
                    call=answer.call,
                    a=a,
                    b=b,
                ),
                drawing=draw_board(width, height, marked={a, b}),
                rule=rule,
                guess=tr("Cell (x, y) is node x + width * y."),
            )
    for a, b in sorted({tuple(sorted(edge)) for edge in graph.edges} - set(edges)):
        raise answer.wrong(
            tr(
                "{call} lacks the edge ({a}, {b}). The lines are your edges:",
                call=answer.call,
                a=a,
                b=b,
            ),
            drawing=draw_board(width, height, edges, marked={a, b}),
            rule=rule,
        )


def ask_for_the_boards_edges(student, width, height):
    answer, edges = ask_for_edges(student, width, height)
    with advised_by(for_edges, student):
        expect_the_boards_edges(answer, edges, width, height)
    return answer, edges


def test_edges_join_cells_that_share_a_side(student):
    """Edges join the cells that share a side."""
    for size in BOARDS:
        ask_for_the_boards_edges(student, *size)


def test_each_edge_is_listed_once(student):
    """Each of the board's edges is listed once."""
    for size in BOARDS:
        answer, edges = ask_for_the_boards_edges(student, *size)
        for (a, b), times in Counter(edges).items():
            if times > 1:
                raise answer.wrong(
                    tr(
                        "{call} lists the edge ({a}, {b}) {times} times:",
                        call=answer.call,
                        a=a,
                        b=b,
                        times=times,
                    ),
                    drawing=draw_board(*size, edges, marked={a, b}),
                    rule=tr(
                        "({a}, {b}) and ({b}, {a}) are the same edge, so list only one.", a=a, b=b
                    ),
                    guess=tr("From each cell, it is enough to look in two of the four directions."),
                )


def expect_neighbours(student, graph):
    answer = student.call("neighbor_lists", *as_edges(graph))
    lists = answer.expect(
        list[list[int]], tr("The result must be a list of lists of nodes, such as [[1], [0]].")
    )
    if len(lists) != len(graph):
        raise answer.wrong(
            tr(
                "{call} returned {lists} lists for {nodes} nodes.",
                call=answer.call,
                lists=len(lists),
                nodes=len(graph),
            ),
            rule=tr("Each of the n nodes has a list, which is empty if it has no neighbours."),
            guess=tr("Make exactly n lists first, then go through the edges."),
        )
    for node, neighbours in enumerate(lists):
        if sorted(neighbours) != sorted(graph[node]):
            raise answer.wrong(
                tr(
                    "{call} gives node {node} the neighbours {found}, not {right}:",
                    call=answer.call,
                    node=node,
                    found=neighbours[:20],
                    right=sorted(graph[node]),
                ),
                drawing=draw_edges(list(graph.edges)),
                rule=NEIGHBOUR_RULE,
                guess=for_neighbours(lists, graph),
            )


def test_neighbours_in_both_directions(student):
    """Every edge counts in both directions."""
    small = [nx.path_graph(2), nx.path_graph(3), nx.Graph([(2, 0), (2, 1)]), nx.cycle_graph(3)]
    for graph in [*small, shuffled(nx.wheel_graph(7)), board(7, 12)]:
        expect_neighbours(student, graph)


def test_nodes_without_neighbours(student):
    """A node without edges has an empty list."""
    for n, edges in [(3, [(0, 1)]), (3, [(1, 2)]), (1, []), (6, [(1, 4), (3, 4)])]:
        graph = nx.empty_graph(n)
        graph.add_edges_from(edges)
        expect_neighbours(student, graph)
