"""What a student might do to a copied file. Each disguise includes the ones before it."""

import ast
import copy
import random
from collections.abc import Callable

_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_MIRRORED |= {ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}


def rename(tree: ast.Module, chance: random.Random) -> None:
    """Every variable and parameter. Comments and layout go when the tree is written out."""
    nodes = list(ast.walk(tree))
    names = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    names |= {n.arg for n in nodes if isinstance(n, ast.arg)} - {"self"}
    numbers = chance.sample(range(1000), len(names))
    new = {name: f"v{number}" for name, number in zip(sorted(names), numbers, strict=True)}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg | ast.keyword) and node.arg in new:
            node.arg = new[node.arg]


def reorder(tree: ast.Module, chance: random.Random) -> None:
    places = [i for i, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef)]
    functions = chance.sample([tree.body[place] for place in places], len(places))
    for place, function in zip(places, functions, strict=True):
        tree.body[place] = function


def pad(tree: ast.Module, chance: random.Random) -> None:
    """A useless line before one statement in five."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            for place in reversed(range(len(node.body))):
                if chance.random() < 0.2:
                    line = chance.choice(["unused = 0", "print(end='')", "assert True"])
                    node.body.insert(place, ast.parse(line).body[0])


def reword(tree: ast.Module, chance: random.Random) -> None:
    """`a < b` becomes `b > a`, `a += b` becomes `a = a + b`, `a.append(b)` becomes `a += [b]`."""
    _Rewording().visit(tree)


class _Rewording(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if len(node.ops) == 1 and (mirrored := _MIRRORED.get(type(node.ops[0]))):
            return ast.Compare(node.comparators[0], [mirrored()], [node.left])
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        total = ast.BinOp(copy.copy(node.target), node.op, node.value)
        return ast.Assign([node.target], total, lineno=node.lineno)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name() | ast.Subscript() as target, "append"), items):
                return ast.AugAssign(target, ast.Add(), ast.List(items, ast.Load()))
        return node


DISGUISES: dict[str, list[Callable[[ast.Module, random.Random], None]]] = {
    "unchanged": [],
    "renamed": [rename],
    "reordered": [rename, reorder],
    "padded": [rename, reorder, pad],
    "reworded": [rename, reorder, pad, reword],
}


def disguised(code: str, disguise: str, seed: int = 0) -> str:
    tree, chance = ast.parse(code), random.Random(seed)
    for change in DISGUISES[disguise]:
        change(tree, chance)
    return ast.unparse(tree) + "\n" if DISGUISES[disguise] else code
