"""Runs a teacher's tests on their solution, to learn the tests' names and what each one uses."""

import ast
import math
import re
from collections import Counter
from dataclasses import replace

from grading.harness.answer import Mistake
from grading.harness.course import Assignment, Step
from grading.harness.errors import UserError
from grading.harness.judging.witness import Case, FirstWitness
from grading.harness.language import tr
from grading.harness.suite import Suite
from grading.harness.syntax import Definition
from grading.run.confinement import running_reference

from .files import TeachersFiles
from .importing import Imported, Rubric, steps_of

_PATIENCE = 60  # seconds for a call of the solution
_MARGIN = 10  # a student's code may be so many times slower


def from_tests(files: TeachersFiles, rubric: Rubric, empty: Assignment) -> Imported:
    """With a step for each function, and limits that the solution keeps with ease."""
    assignment = files.placed(empty)
    nodes = [
        node
        for top in files.tree.body
        for node in [top, *(top.body if isinstance(top, ast.ClassDef) else [])]
        if isinstance(node, Definition)
    ]
    names = list(dict.fromkeys(node.name for node in nodes))
    is_script = files.words.isdisjoint(set(names) - {"main"})
    errors = {
        n.name for n in nodes if getattr(n, "bases", []) and re.search("(Error|Exception)$", n.name)
    }
    points = _tests(_on_trial(assignment, is_script, {}))
    suite = Suite(_on_trial(assignment, is_script, points))
    groups: dict[str, dict[str, float]] = {name: {} for name in [*names, ""]}
    for test, worth in points.items():
        reached = {name.lstrip(".") for name in suite.reached_by(test)}
        if not (node := suite.function(test)):  # it is made at run time, and may use anything
            reached = set()
        elif suite.uses_fixture:
            reached |= set(re.findall(r"\w+", ast.unparse(node)))
        used = [name for name in names if name in reached - errors and suite.preloads]
        named = [name for name in used or names if name.lower() in test.lower().rpartition("::")[2]]
        groups[max(named, key=len, default="") or "".join(used[-1:])][test] = worth
    steps = steps_of(groups, tr("The program") if is_script else tr("Other tests"))
    seconds = max(assignment.limits.seconds_per_call, math.ceil(_MARGIN * _slowest(suite)))
    limits = replace(assignment.limits, seconds_per_call=min(seconds, _PATIENCE))
    assignment = replace(assignment, steps=steps, limits=limits, rubric=rubric, follow_through=True)
    return Imported(assignment)


def _on_trial(assignment: Assignment, is_script: bool, tests: dict[str, float]) -> Assignment:
    """With all tests in one step, and time to spare."""
    steps = (Step(1, "" if is_script else "all", "", "", tests, False),)
    limits = replace(assignment.limits, seconds_per_call=_PATIENCE)
    return replace(assignment, steps=steps, limits=limits)


def _slowest(suite: Suite) -> float:
    with running_reference(suite.assignment) as reference:
        (witness := FirstWitness(reference, suite)).run(suite.assignment.steps[0].tests)
    return max((each.cost.seconds for runs in witness.runs.values() for _, each in runs), default=0)


def _tests(assignment: Assignment) -> dict[str, float]:
    """By the shortest names that tell them apart. One that the teacher has switched off earns 0."""
    with running_reference(assignment) as reference:
        witness = FirstWitness(reference, Suite(assignment))
        try:
            cases, failure = witness.cases(), witness.load_failure()
        except Mistake as mistake:
            failure = mistake
    if failure:
        raise UserError(f"Nothing was imported: the tests cannot be loaded.\n{failure}")
    if not cases:
        raise UserError(
            "Nothing was imported: pytest finds no test. The name of a test must begin with `test`."
        )
    found: dict[tuple[str, ...], list[Case]] = {}
    for case in cases:
        found.setdefault(tuple(case.path), []).append(case)
    ends = Counter(path[-length:] for path in found for length in range(1, len(path) + 1))
    points = {}
    for path in found:
        shortest = next(path[-n:] for n in range(1, len(path) + 1) if ends[path[-n:]] == 1)
        points["::".join(shortest)] = _points(found[path])
    return points


def _points(cases: list[Case]) -> float:
    if not (weights := [case.weight for case in cases if not case.is_off]):
        return 0
    points = 1 if weights[0] is None else weights[0]
    return int(points) if points == int(points) else points
