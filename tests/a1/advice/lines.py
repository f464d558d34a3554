"""Finds the line behind a failure, where the failure tells what kind of line to look for."""

import ast

from grading.harness import tr
from grading.harness.causes.crashes import wrapped
from grading.harness.causes.kinds import called_name
from grading.harness.causes.scene import text


def pointed_at(student, function, is_suspect, advice):
    """The advice below the only suspect line in `function` and its helpers, or None."""
    source = student.source
    used = [each for each in source.definitions if each.name in source.used_by(function)]
    lines = {node.lineno for each in used for node in ast.walk(each) if is_suspect(node, source)}
    if len(lines) != 1:
        return None
    return tr("Look at {place}", place=source.quote(*lines)) + "\n" + wrapped(advice)


def appends_a_recursive_result(node, source):
    return called_name(node) == "append" and any(
        called_name(argument) == source.function_at(node.lineno) for argument in node.args
    )


def recurses_on_its_own_node(node, source):
    if called_name(node) != "count_nodes" or source.function_at(node.lineno) != "count_nodes":
        return False
    return [text(argument) for argument in node.args[1:2]] == ["node"]


def goes_only_to_previous(node, source):
    match node:
        case ast.If(test=ast.Compare(left, [ast.Eq() | ast.Is()], [right]), body=[first, *_]):
            steps = {called_name(part) for part in ast.walk(first)} & {"count_nodes", "append"}
            sides = {text(left), text(right)}
            return bool(steps) and "previous" in sides and "None" not in sides
    return False


def counts_across_the_edge(node, source):
    """In the loop over a part's edges, count_nodes gets no `previous`, and nothing is cut first."""
    if called_name(node) != "count_nodes" or len(node.args) + len(node.keywords) != 2:
        return False
    loops = [loop for loop in source.loops_at(node.lineno) if isinstance(loop, ast.For)]
    return bool(loops) and "remove" not in map(called_name, ast.walk(loops[0]))


def lets_one_side_suffice(node, source):
    """`a >= min_size or b >= min_size`, or `a < min_size and b < min_size`."""
    if not isinstance(node, ast.BoolOp):
        return False
    signs = (">", ">=") if isinstance(node.op, ast.Or) else ("<", "<=")
    return all(
        text(side).endswith(tuple(f" {sign} min_size" for sign in signs)) for side in node.values
    )


def counts_in_an_inner_loop(node, source):
    match node:
        case (
            ast.AugAssign(value=ast.Constant(1))
            | ast.Assign(value=ast.BinOp(right=ast.Constant(1)))
        ):
            loops = source.loops_at(node.lineno)
            return len(loops) > 1 and "self.region_number" in map(text, ast.walk(loops[-1]))
    return False
