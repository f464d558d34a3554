"""Text drawings for the feedback."""

import networkx as nx


def draw_cells(rows, marked=()):
    """Rows of values, with brackets round the cells (x, y) in `marked`."""
    size = max(len(str(value)) for row in rows for value in row)
    return "\n".join(
        "".join(
            f"[{value!s:>{size}}]" if (x, y) in marked else f" {value!s:>{size}} "
            for x, value in enumerate(row)
        ).rstrip()
        for y, row in enumerate(rows)
    )


def draw_board(width, height, edges=(), marked=()):
    """The nodes of a board, with lines for `edges` and brackets round the marked nodes."""
    joined = {frozenset(edge) for edge in edges}
    size = len(str(width * height - 1))
    lines = []
    for y in range(height):
        nodes = below = ""
        for node in range(width * y, width * (y + 1)):
            nodes += f"[{node:>{size}}]" if node in marked else f" {node:>{size}} "
            nodes += "-" if {node, node + 1} in joined and (node + 1) % width else " "
            below += f" {'|' if {node, node + width} in joined else ' ':>{size}}  "
        lines += [nodes.rstrip(), below.rstrip()]
    return "\n".join(lines[:-1] if joined else lines[::2])


def draw_tree(tree, marked=(), root=0):
    """A tree or forest as an outline, with brackets round the marked nodes."""
    names = {node: f"[{node}]" if node in marked else str(node) for node in tree}
    starts = [root, *(min(piece) for piece in nx.connected_components(tree) if root not in piece)]
    return "\n".join(_branch(nx.dfs_tree(tree, start), start, names) for start in starts)


def _branch(rooted, node, names):
    lines = []
    children = list(rooted[node])
    for child in children:
        first, *rest = _branch(rooted, child, names).splitlines()
        space = " " * len(names[node])
        lines.append(f"{space} `- {first}" if lines else f"{names[node]} -- {first}")
        lines += [f"{space} {' ' if child == children[-1] else '|'}  {line}" for line in rest]
    return "\n".join(lines) or names[node]


def draw_edges(edges, marked=()):
    """With brackets round an edge between marked nodes."""
    drawn = (f"[{a}-{b}]" if a in marked and b in marked else f"{a}-{b}" for a, b in edges[:20])
    return "  ".join(drawn) + "  ..." * (len(edges) > 20)
