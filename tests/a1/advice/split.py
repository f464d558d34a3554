"""Advice for step 5."""

import ast

import networkx as nx

from grading.harness import tr
from grading.harness.answer import fits

from ..graphs import as_neighbors
from . import probe

_WHEN_NO_EDGE_IS_LEFT = (
    *("IndexError", "ValueError", "TypeError", "UnboundLocalError"),
    *("timeout", "MemoryError", "RecursionError"),
)
_EXACTLY_MIN_SIZE = tr("A cut may leave exactly min_size nodes.")
# Notices a walk through the lists while only one of them holds the middle edge.
_CUTS_AT_ONE_END = """
class Lists(list):
    reads = 0
    def __getitem__(self, node):
        _, left, right, _ = self
        self.reads += (2 in left) != (1 in right)
        if self.reads > 3:
            raise LookupError
        return list.__getitem__(self, node)
neighbors = Lists([[1], [0, 2], [1, 3], [2]])
try:
    split_tree(neighbors, 2, 3)
except Exception:
    pass
neighbors.reads > 3
"""


def for_failed_cut(mistake, student, tree, max_size):
    """For a tree that cannot get stuck."""
    if len(tree) <= max_size:
        return None
    if probe(student, _CUTS_AT_ONE_END):
        return tr(
            "Your cut removes the edge at one end only, so a walk can still cross it.\n"
            "An edge (a, b) is in two lists: b is in neighbors[a], and a is in neighbors[b]."
        )
    if mistake.error not in _WHEN_NO_EDGE_IS_LEFT or len(tree) != 4:
        return None
    # The only cut of this tree leaves exactly min_size nodes.
    return _EXACTLY_MIN_SIZE if _splits_path(student, 6, 2, 5) else None


def for_parts_shape(mistake, value):
    if value and fits(value, list[int]):
        return tr(
            "Your parts have run together. Add each as one item, with `append`, not `extend`."
        )
    parts = value if isinstance(value, list) else []
    if any(isinstance(node, list) for part in parts if isinstance(part, list) for node in part):
        return tr(
            "Your parts hold lists in place of nodes. `append` adds a list as one item.\n"
            "To add each of its items, use `extend`."
        )
    return None


def for_small_part():
    return tr(
        "Before a cut, check the size of both sides.\n"
        "To count one side only, count_nodes needs the edge's other end as `previous`."
    )


def for_stuck_tree(mistake):
    """The trees that cannot get stuck have all passed by now."""
    if mistake.error in _WHEN_NO_EDGE_IS_LEFT:
        return tr(
            "This tree can get stuck: a part is too big, but none of its edges may be cut.\n"
            "Notice that, and return None for the whole tree, even after earlier cuts."
        )
    return None


def for_giving_up(student, answers, tree, max_size):
    if not _splits_path(student, 3, 1, 5):
        return _for_none_without_a_cut(student)
    if not _splits_path(student, 3, 2, 3):
        return tr("A part of exactly max_size nodes is fine, and needs no cut.")
    if len(tree) <= max_size:
        return tr("A part that is small enough needs no cut, so it cannot be stuck.")
    if any(answer.value is not None for answer in answers):
        return tr("Other calls split this tree.")
    if _splits_path(student, 6, 2, 5) and not _splits_path(student, 4, 2, 3):
        return _EXACTLY_MIN_SIZE
    return ""


def _for_none_without_a_cut(student):
    match student.source.function("split_tree"):
        case ast.FunctionDef(body=[*_, ast.Return(value=ast.Name())]):
            return tr(
                "Even a tree that needs no cut gives None. Keep a part that is small enough, and\n"
                "do not cut it."
            )
    return tr("Even a tree that needs no cut gives None.")


def for_misplaced_node(node, times, parts):
    if times == 0 and all(len(part) < 2 for part in parts):
        return tr("A part lists all its nodes.")
    if any(part.count(node) > 1 for part in parts):
        return tr("The walk that collects a part adds a node twice. Each node adds only itself.")
    return ""


def _splits_path(student, n, min_size, max_size):
    arguments = as_neighbors(nx.path_graph(n)), min_size, max_size
    return bool(probe(student, "split_tree(*arguments)", arguments=arguments))
