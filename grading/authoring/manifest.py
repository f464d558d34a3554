"""Writes a manifest, as harness/course.py reads it."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial

from grading.harness.course import Assignment, Limits


def manifest_text(assignment: Assignment) -> str:
    top = {
        "title": assignment.title,
        "order": assignment.order if assignment.order < math.inf else None,
        "file": assignment.file or None,
        "packages": assignment.packages or None,
        "given": assignment.given or None,
        "follow_through": assignment.follow_through or None,
        "stub_may_score": assignment.stub_may_score or None,
        "hidden_points": assignment.hidden_points,
    }
    limits = dict(asdict(assignment.limits).items() - asdict(Limits()).items())
    tables = [
        _lines(top),
        *([["[limits]", *_lines(dict(sorted(limits.items())))]] if limits else []),
    ]
    for step in assignment.steps:
        own = {"function": step.function or None, "title": step.title, "bonus": step.bonus or None}
        own["title_de"] = step.title_de if step.title_de != step.title else None
        tests = [f"tests.{line}" for line in _lines(step.tests)] or ["tests = {}"]
        tables.append(["[[step]]", *_lines(own), *tests])
    return "\n\n".join("\n".join(lines) for lines in tables) + "\n"


def _lines(table: Mapping[str, object]) -> list[str]:
    """JSON's texts, numbers and lists are TOML's too."""
    write = partial(json.dumps, ensure_ascii=False)
    return [
        f"{key if re.fullmatch('[A-Za-z0-9_]+', key) else write(key)} = {write(value)}"
        for key, value in table.items()
        if value is not None
    ]
