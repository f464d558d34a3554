"""The graphs that the tests hand to the student's code."""

import random
from functools import cache

import networkx as nx


@cache
def board(width, height):
    """The board as a graph, with cell (x, y) as node x + width * y."""
    grid = nx.grid_2d_graph(height, width)
    return nx.freeze(nx.convert_node_labels_to_integers(grid, ordering="sorted"))


def shuffled(graph, seed=1):
    """The same shape with other node numbers, so that no code can rely on their order."""
    numbers = random.Random(seed).sample(range(len(graph)), len(graph))
    return nx.relabel_nodes(graph, dict(zip(graph, numbers, strict=True)))


def random_tree(n, max_degree, seed):
    """Each new node hangs on one of the last few that have room, which gives long branches."""
    choose = random.Random(seed).choice
    tree = nx.empty_graph(1)
    for node in range(1, n):
        with_room = [other for other in tree if tree.degree[other] < max_degree]
        tree.add_edge(choose(with_room[-4:]), node)
    return shuffled(tree, seed)


def spider(*legs):
    """Paths of the given lengths that meet in node 0."""
    tree = nx.empty_graph(1)
    for length in legs:
        nx.add_path(tree, [0, *range(len(tree), len(tree) + length)])
    return tree


def as_edges(graph):
    return len(graph), list(graph.edges)


def as_neighbors(graph):
    return [list(graph[node]) for node in range(len(graph))]


@cache
def cell_graph(width, height):
    """The cells (x, y), column by column, each with the set of those that share a side with it."""
    return {cell: set(beside) for cell, beside in nx.grid_2d_graph(width, height).adjacency()}


@cache
def cell_pairs(width, height):
    """The pairs of cells (x, y) that share a side."""
    return list(nx.grid_2d_graph(width, height).edges)
