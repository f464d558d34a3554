"""Sample submissions, which prove the grader.

`NAME/samples.toml` has one table for each sample of that assignment. A sample starts from the
reference, unless `functions` names a file whose definitions fill in the stub. Then come:

    edits = [["old", "new"], ...]   each replaces text that occurs exactly once
    append = "..."                  code for the end of the file
    encoding = "utf-16"             how the file is saved

`loses = {1 = 3}` gives the points that it must lose, by step, and `says` lists text that its
feedback must contain. Without `loses`, the sample is correct. `experiment = true` says that
this text comes from the search for an edit, which is otherwise left out.
"""

import ast
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeGuard

from grading.course.stubs import stub
from grading.harness.course import Assignment
from grading.harness.scores import CodeResult


@dataclass(frozen=True)
class Sample:
    assignment: Assignment
    name: str
    functions: str = ""
    edits: list[list[str]] = field(default_factory=list)
    append: str = ""
    encoding: str = "utf-8"
    loses: dict[str, float] = field(default_factory=dict)
    says: list[str] = field(default_factory=list)
    experiment: bool = False

    def write(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / self.assignment.file
        path.write_text(self._text(), encoding=self.encoding)
        return path

    def _text(self) -> str:
        if self.functions:
            own = (_folder(self.assignment) / self.functions).read_text(encoding="utf-8")
            text = _fill_in(stub(self.assignment), own)
        else:
            reference = self.assignment.reference.read_text(encoding="utf-8")
            text = re.sub(r" *### (BEGIN|END) SOLUTION\n", "", reference)
        for old, new in self.edits:
            if text.count(old) != 1:
                raise ValueError(f"{self.name}: {old!r} occurs {text.count(old)} times, not once")
            text = text.replace(old, new)
        return text + self.append


def samples(assignment: Assignment) -> list[Sample]:
    path = _folder(assignment) / "samples.toml"
    tables = tomllib.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
    return [Sample(assignment, name, **table) for name, table in tables.items()]


def points_lost(result: CodeResult) -> dict[str, float]:
    """In the form of `Sample.loses`. A bonus that was not started is no loss."""
    counted = (step for step in result.steps if not (step.bonus and step.status == "not started"))
    return {str(s.number): s.points - s.score for s in counted if s.score < s.points}


def _folder(assignment: Assignment) -> Path:
    return assignment.root / "solutions" / "samples" / assignment.name


def _fill_in(given: str, own: str) -> str:
    """Replace the given functions and methods by their namesakes. All else goes before them."""
    lines, own_lines = given.splitlines(), own.splitlines()
    places = {node.name: node for node in ast.walk(ast.parse(given)) if _is_function(node)}
    replacements, extra = {}, []
    for statement in ast.parse(own).body[1:]:  # after the docstring
        is_given_class = isinstance(statement, ast.ClassDef) and f"class {statement.name}:" in lines
        for node in getattr(statement, "body", []) if is_given_class else [statement]:
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            text = own_lines[first - 1 : node.end_lineno]
            if _is_function(node) and node.name in places:
                replacements[places[node.name]] = text
            else:
                extra += [*text, ""]
    for place in sorted(replacements, key=lambda node: -node.lineno):
        lines[place.lineno - 1 : place.end_lineno] = replacements[place]
    start = min(place.lineno for place in places.values()) - 1
    return "\n".join([*lines[:start], *extra, *lines[start:], ""])


def _is_function(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef)
