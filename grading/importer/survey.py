"""Runs a teacher's tests on their solution, to learn the tests' names and what each one uses."""

import ast
import math
from collections import Counter
from dataclasses import replace

import pytest

from grading.harness.course import Assignment, Step
from grading.harness.errors import UserError
from grading.harness.judging.grader import Grader
from grading.harness.language import tr
from grading.run.code import run_pytest
from grading.run.confinement import Confinement

_PATIENCE = 60  # seconds for a call of the solution
_MARGIN = 10  # a student's code may be so many times slower


class _Survey(Grader):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(0, Confinement(assignment, ()), assignment.reference, in_class=assignment)
        self.found: dict[
            tuple[str, ...], bool
        ] = {}  # each test's path, and whether it is marked off
        self.seconds = 0.0  # of the slowest test

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        for item in items:
            path = (
                node.name.partition("[")[0] for node in item.listchain() if node.path == item.path
            )
            owners = getattr(item, "function", None), getattr(item, "cls", None)
            flags = ("__unittest_skip__", "__unittest_expecting_failure__")
            is_off = any(getattr(owner, flag, False) for owner in owners for flag in flags)
            is_off |= any(map(item.get_closest_marker, ("skip", "xfail")))
            key = tuple(path)
            self.found[key] = self.found.get(key, False) or is_off
        if not items or not items[0].config.option.collectonly:
            super().pytest_collection_modifyitems(items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.seconds = max(self.seconds, report.duration)

    def used_by(self, function: str) -> set[str]:
        students = [graded.student for graded in self._graded.values()]
        return {
            n for s in students for table in (s.reached, s.called) for n in table.get(function, ())
        }

    def load_failure(self) -> str:
        return next((str(g.uncollected) for g in self._graded.values() if g.uncollected), "")


def surveyed(assignment: Assignment, solution: ast.Module, words: set[str]) -> Assignment:
    """With a step for each function, and limits that the solution keeps with ease."""
    points = _tests(assignment)
    kinds = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    nodes = [
        node
        for top in solution.body
        for node in [top, *(top.body if isinstance(top, ast.ClassDef) else [])]
    ]
    names = list(dict.fromkeys(node.name for node in nodes if isinstance(node, kinds)))
    is_script = words.isdisjoint(set(names) - {"main"})
    each_alone = tuple(
        Step(n, "" if is_script else f"test {n}", test, test, {test: worth}, False)
        for n, (test, worth) in enumerate(points.items(), 1)
    )
    limits = replace(assignment.limits, seconds_per_call=_PATIENCE)
    survey = _Survey(
        patient := replace(assignment, steps=each_alone, limits=limits, follow_through=False)
    )
    run_pytest(survey, patient, patient.root, "--exitfirst")
    groups: dict[str, dict[str, float]] = {name: {} for name in [*names, ""]}
    errors = {
        node.name
        for node in nodes
        if isinstance(node, ast.ClassDef)
        and node.bases
        and node.name.endswith(("Error", "Exception"))
    }
    for step in each_alone:
        used = [name for name in names if name in survey.used_by(step.function) - errors]
        named = [
            name for name in used or names if name.lower() in step.title.lower().rpartition("::")[2]
        ]
        groups[max(named, key=len, default="") or "".join(used[-1:])] |= step.tests
    steps: list[Step] = []
    for function, tests in ((function, tests) for function, tests in groups.items() if tests):
        title = function or (tr("The program") if is_script else tr("Other tests"))
        steps.append(Step(len(steps) + 1, function, title, title, tests, False))
    seconds = max(assignment.limits.seconds_per_call, math.ceil(_MARGIN * survey.seconds))
    limits = replace(assignment.limits, seconds_per_call=min(seconds, _PATIENCE))
    return replace(assignment, steps=tuple(steps), limits=limits)


def _tests(assignment: Assignment) -> dict[str, float]:
    """By the shortest names that tell them apart. One that the teacher has switched off earns 0."""
    status, log = run_pytest(
        survey := _Survey(assignment), assignment, assignment.root, "--collect-only"
    )
    if reason := survey.load_failure() or (log.strip()[-1500:] if status not in (0, 5) else ""):
        raise UserError(f"Nothing was imported: the tests cannot be loaded.\n{reason}")
    if not survey.found:
        raise UserError(
            "Nothing was imported: pytest finds no test. The name of a test must begin with `test`."
        )
    ends = Counter(path[-length:] for path in survey.found for length in range(1, len(path) + 1))
    return {
        "::".join(next(path[-n:] for n in range(1, len(path) + 1) if ends[path[-n:]] == 1)): int(
            not is_off
        )
        for path, is_off in survey.found.items()
    }
