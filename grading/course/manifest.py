"""Writes a manifest, as harness/course.py reads it."""

import math
from collections.abc import Mapping
from dataclasses import asdict

import tomlkit
from tomlkit.items import Table

from grading.harness.course import Assignment, Limits, Step


def manifest_text(assignment: Assignment) -> str:
    """Without what is as by default."""
    limits = asdict(assignment.limits).items() - asdict(Limits()).items()
    top = {
        "title": assignment.title,
        "order": assignment.order if assignment.order < math.inf else None,
        "file": assignment.file or None,
        "file_at": assignment.file_at or None,
        "tests_at": assignment.tests_at or None,
        "packages": assignment.packages or None,
        "given": assignment.given or None,
        "follow_through": assignment.follow_through or None,
        "stub_may_score": assignment.stub_may_score or None,
        "hidden_points": assignment.hidden_points,
        "typed": assignment.typed or None,
        "rubric": dict(assignment.rubric) or None,
        "limits": dict(sorted(limits)) or None,
        "step": list(map(_table, assignment.steps)) or None,
    }
    return tomlkit.dumps(_stated(top))


def _table(step: Step) -> Table:
    own = {"function": step.function or None, "title": step.title, "bonus": step.bonus or None}
    own["title_de"] = step.title_de if step.title_de != step.title else None
    (table := tomlkit.table()).update(_stated(own))
    for name, points in step.tests.items():  # as teachers write them: tests.NAME = 1
        table.add(tomlkit.key(["tests", name]), points)
    return table if step.tests else table.add("tests", tomlkit.inline_table())


def _stated(table: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in table.items() if value is not None}
