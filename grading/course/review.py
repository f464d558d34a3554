"""Finds an author's slips before students or a class run do. Each names its file and the fix."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from grading.harness.course import MANIFEST, Assignment, Course
from grading.harness.errors import UserError
from grading.harness.execution.supplies import modules_of
from grading.harness.source.file import imported_by
from grading.harness.suite import is_test_file
from grading.harness.text import read_text

from .hidden import tests_in, visible_files

_MAX_DATA_MEGABYTES = 20  # the copy counts towards the disk that a student's code may use


def review(course: Course) -> list[str]:
    """Raises UserError for what would spoil marks. Returns what is only likely to be a slip."""
    assignments = course.assignments()
    if faults := [fault for assignment in assignments for fault in _faults(assignment)]:
        raise UserError("\n".join(faults))
    return [doubt for n, each in enumerate(assignments) for doubt in _doubts(each, assignments[:n])]


def _faults(assignment: Assignment) -> Iterator[str]:
    manifest = _shown(assignment, assignment.folder / MANIFEST)
    listed = [test for step in assignment.steps for test in step.tests]
    known = {name.rpartition("::")[2] for name in listed}
    files = sorted(assignment.tests.glob("*.py"))
    for path in (path for path in files if is_test_file(path.name)):
        for test in sorted(name for name in tests_in(parsed(path)) - known if "::" not in name):
            yield (
                f"{_shown(assignment, path)} has {test}, which has no points. "
                f"Add `tests.{test} = 1` to a step in {manifest}."
            )
    visible_files(assignment)  # refuses markers that do not pair up
    for name in assignment.given:
        if not (assignment.root / name).is_file():
            yield f"{manifest} gives out {name}, which is missing. Add it, or correct the name."
    words = {word for path in files for word in re.findall(r"\w+", read_text(path))}
    for test in (test for test in listed if test.rpartition("::")[2] not in words):
        yield (
            f"{manifest} lists {test}, which is not in tests/{assignment.name}/. Write it, "
            "or correct the name."
        )
    if assignment.reference.is_file():
        parsed(assignment.reference)


def _doubts(assignment: Assignment, earlier: list[Assignment]) -> Iterator[str]:
    manifest, name = _shown(assignment, assignment.folder / MANIFEST), assignment.name
    if assignment.steps and not (assignment.tests / "__init__.py").is_file():
        yield f"Add an empty tests/{name}/__init__.py, or tests of two assignments can clash."
    if not (assignment.folder / "README.md").is_file():
        yield f"assignments/{name}/README.md is missing, so students get no sheet. Write one."
    if Path(assignment.file).stem in sys.stdlib_module_names:
        yield f"{manifest}: {assignment.file} would hide a module of Python's. Choose another file."
    if assignment.file and assignment.file in (each.file for each in earlier):
        yield (
            f"{manifest}: an earlier assignment has the file {assignment.file} too. Choose another."
        )
    megabytes = sum(path.stat().st_size for path in assignment.data.rglob("*")) / 2**20
    if megabytes > _MAX_DATA_MEGABYTES:
        yield (
            f"assignments/{name}/data/ is copied for every student. "
            f"Keep it under {_MAX_DATA_MEGABYTES} MB."
        )
    if assignment.reference.is_file():
        yield from _doubts_about_the_reference(assignment, manifest)


def _doubts_about_the_reference(assignment: Assignment, manifest: str) -> Iterator[str]:
    tree, reference = parsed(assignment.reference), _shown(assignment, assignment.reference)
    try:
        allowed = {*modules_of(assignment), Path(assignment.file).stem}
    except UserError as error:
        yield str(error)
        return
    for module in imported_by(tree):
        is_beside = assignment.reference.with_name(f"{module}.py").is_file()
        if not (module in allowed or is_beside or f"{module}.py" in assignment.given):
            yield (
                f'{reference} imports {module}. Allow it with `packages = ["{module}"]` at the '
                f"top of {manifest}."
            )
    defined = {getattr(node, "name", "") for node in ast.walk(tree)}
    tests = "".join(read_text(path) for path in assignment.tests.glob("*.py"))
    for step in assignment.steps:
        if step.function not in {*defined, ""} and "run_program" not in tests:
            yield (
                f"{manifest} has the function {step.function}, but {reference} does not. "
                "Correct the name."
            )


def parsed(path: Path) -> ast.Module:
    try:
        return ast.parse(read_text(path))
    except (SyntaxError, ValueError) as error:
        line, problem = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise UserError(f"Please correct {path}, line {line}: {problem}.") from None


def _shown(assignment: Assignment, path: Path) -> str:
    return path.relative_to(assignment.root).as_posix()
