"""What must hold before students receive anything."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import nbformat

from grading.authoring.build import stale_files
from grading.authoring.notebooks import read_source
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.report.scores import Check
from grading.run.lesson import lessons
from grading.run.result import Result
from grading.run.submission import check_submission

from .contents import release_tree


def refuse_stale_files(course: Course) -> None:
    if stale := stale_files(course):
        names = ", ".join(path.relative_to(course.root).as_posix() for path in stale)
        raise UserError(f"Nothing was published. Run `celltower build` first, to update {names}.")


def refuse_wrong_marks(course: Course, assignments: Sequence[Assignment]) -> None:
    """Grades among the files that students get, so a test that needs any other is found out."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        for path, content in release_tree(course, assignments).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        for assignment in assignments:
            released = replace(assignment, root=root)
            check = partial(check_submission, released, notebooks=lessons(assignment))
            _require_full_marks(assignment, check(_solved_files(assignment, root / "solutions")))
            _require_no_marks(assignment, check(_starting_files(released)))


def _solved_files(assignment: Assignment, folder: Path) -> dict[str, Path]:
    folder.mkdir(exist_ok=True)
    files = {assignment.file: assignment.reference}
    for source in assignment.notebook_sources:
        name = f"{source.stem}.ipynb"
        files[name] = folder / name
        nbformat.write(read_source(source), files[name])
    return files


def _starting_files(released: Assignment) -> dict[str, Path]:
    paths = [released.root / released.file, *released.notebook_folder.glob("*.ipynb")]
    return {path.name: path for path in paths}


def _require_full_marks(assignment: Assignment, result: Result) -> None:
    name = assignment.name
    if result.grader_fault:
        raise UserError(
            f"Nothing was published: the tests of {name} do not run among the files that students "
            f"get. If they read data, keep it in tests/{name}/data/.\n{result.grader_fault}"
        )
    if failed := [(place, check) for place, check in _checks(result) if check.status != "passed"]:
        place, check = failed[0]
        raise UserError(
            f"Nothing was published: the reference of {name} misses full marks. "
            f"Correct the solution or the test {check.name} in {place}:\n{check.message}"
        )


def _require_no_marks(assignment: Assignment, result: Result) -> None:
    if earned := [f"{check.name} in {place}" for place, check in _checks(result) if check.score]:
        raise UserError(
            f"Nothing was published: the stub of {assignment.name} scores {result.score:g}, not 0. "
            f"Make these tests ask for more: {', '.join(earned)}."
        )


def _checks(result: Result) -> Iterator[tuple[str, Check]]:
    """Each check, with where it is written."""
    name = result.code.assignment
    yield from ((f"tests/{name}/", check) for check in result.code.checks)
    for notebook in result.notebooks:
        source = f"solutions/notebooks/{name}/{notebook.name}.md"
        yield from ((source, check) for check in notebook.checks)
