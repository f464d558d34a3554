"""Advice for steps 3 and 4."""

from grading.harness import tr
from grading.harness.answer import fits

from . import probe

# Ends a loop that keeps looking at the only edge.
_PICKS_FOR_EVER = """
class Enough(BaseException):
    pass
class Edges(list):
    looks = 0
    def __getitem__(self, position):
        self.looks += 1
        if self.looks > 100:
            raise Enough
        return list.__getitem__(self, position)
edges = Edges([(0, 1)])
try:
    random_spanning_tree(2, edges)
except (Enough, IndexError):
    pass
edges.looks > 100
"""


def for_no_tree(mistake, student):
    if mistake.error == "timeout" and probe(student, _PICKS_FOR_EVER):
        return tr(
            "Your loop goes on picking edges when all nodes are joined. A tree has n - 1 edges."
        )
    return None


def for_tree(mistake, answers, graph):
    """How many edges the calls return tells more than one wrong tree does."""
    trees = [answer.value for answer in answers]
    if not fits(trees, list[list[tuple[int, int]]]):
        return None
    if not all(graph.has_edge(*edge) for tree in trees for edge in tree):
        return None
    lengths = {len(tree) for tree in trees}
    if lengths == {0}:
        return tr("You keep no edge.")
    if lengths == {1} and len(graph) > 2:
        return tr("You stop after the first edge.")
    if min(lengths) >= len(graph):
        return tr("You always keep too many edges.")
    return None


def for_no_count(mistake):
    if mistake.error == "RecursionError" and not mistake.is_certain:
        return tr(
            "In the call for a neighbour, the previous node is the one you are at now.\n"
            "That call must not come back to it."
        )
    return None


def for_count(count, right, tree, node, previous):
    if count > right and previous == (0,):
        return tr("Node 0 is a node too, but `if previous:` treats it like None.")
    if count > right and previous:
        return tr("You count nodes on the side of `previous`. Skip that neighbour altogether.")
    if count == len(tree) > right:
        return tr("The tree may be in pieces. Count only what you reach from `node`.")
    if count > right:
        return tr("Some node counts twice. Each call adds 1 for its own node, and for no other.")
    if count == 0:
        return tr("`node` itself counts too, even if it has no neighbours.")
    if count == 1:
        return tr("Only `node` itself is counted.")
    if count == 1 + len(set(tree[node]) - set(previous)):
        return tr("You count the direct neighbours only. Each of them has more nodes behind it.")
    return tr("A branch is missing.")
