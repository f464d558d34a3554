"""Tries the graded tests harder than CI has time for: many seeds, and mutants of the reference."""

import ast
import copy
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from grading.course.stubs import stub
from grading.harness.course import Assignment, Course
from grading.run.code import check_code
from solutions.samples import Sample, points_lost, samples

_OTHER_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Mod: [ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_PAIRS = [("x", "y"), ("a", "b"), ("width", "height"), ("min_size", "max_size")]
_OTHER_NAMES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


def changes(node: ast.AST) -> Iterator[Mapping[str, object]]:
    """The ways to get one node slightly wrong, as new values for its fields."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from ({"op": other()} for other in _OTHER_OPERATORS.get(type(op), []))
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in _OTHER_OPERATORS.get(type(comparison), []):
                    yield {"ops": [*ops[:i], other(), *ops[i + 1 :]]}
        case ast.Constant(value=int(value)):
            yield from ({"value": value + 1}, {"value": value - 1})
        case ast.Name(id=name, ctx=ast.Load()) if name in _OTHER_NAMES:
            yield {"id": _OTHER_NAMES[name]}
        case ast.Attribute(attr=name) if name in _OTHER_NAMES:
            yield {"attr": _OTHER_NAMES[name]}
        case ast.If():
            yield from ({"test": ast.Constant(True)}, {"test": ast.Constant(False)})
        case ast.Expr(value=ast.Call()) | ast.Return(value=ast.expr()):
            yield {"value": ast.Constant(None)}


def mutants(assignment: Assignment) -> Iterator[tuple[str, str]]:
    """A description and the code. Only lines that students write are changed."""
    text = assignment.reference.read_text(encoding="utf-8")
    lines, given = text.splitlines(), set(stub(assignment).splitlines())
    tree = ast.parse(text)
    for node in list(ast.walk(tree)):
        line = getattr(node, "lineno", 0)
        for change in changes(node) if line and lines[line - 1] not in given else ():
            original = copy.copy(node)
            vars(node).update(change)
            before, after = (ast.unparse(version).splitlines()[0] for version in (original, node))
            code = ast.unparse(tree)
            vars(node).update(vars(original))
            yield f"line {line}: {before}  ->  {after}", code


def try_mutant(assignment: Assignment, mutant: tuple[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mutant.py").write_text(mutant[1], encoding="utf-8")
        result = check_code(assignment, Path(folder, "mutant.py"))
    if result.grader_fault:
        return f"Grader fault, {mutant[0]}"
    return f"Full marks, {mutant[0]}" if result.full_marks else ""


def try_seed(case: tuple[Sample, int]) -> str:
    sample, seed = case
    with tempfile.TemporaryDirectory() as folder:
        lost = points_lost(check_code(sample.assignment, sample.write(Path(folder)), seed))
    return "" if lost == sample.loses else f"{sample.name} lost {lost} under seed {seed}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("assignment")
    parser.add_argument("kind", choices=["mutants", "correct", "wrong"])
    parser.add_argument("--seeds", type=int, default=10, help="for each correct or wrong sample")
    options = parser.parse_args()
    assignment = Course.find().assignment(options.assignment)
    with ProcessPoolExecutor() as pool:
        if options.kind == "mutants":
            findings = pool.map(partial(try_mutant, assignment), mutants(assignment))
        else:
            chosen = [s for s in samples(assignment) if bool(s.loses) == (options.kind == "wrong")]
            seeds = range(1, options.seeds + 1)
            findings = pool.map(try_seed, [(sample, seed) for seed in seeds for sample in chosen])
        runs = 0
        for finding in findings:
            runs += 1
            print(finding, end="\n" * bool(finding), flush=True)
    print(f"{runs} runs. Those that are not listed came out as they should.")


if __name__ == "__main__":
    main()
