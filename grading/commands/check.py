"""The command check. It imports late, so that its processes start meanwhile."""

import json
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import spoken
from grading.sandbox.choice import is_portable

from .options import prepare_sandbox, speaking_as_chosen

if TYPE_CHECKING:
    from grading.record.result import Result


def check_command(options: Namespace) -> int:
    course = Course.find()
    with speaking_as_chosen(options, course.root):
        return _check(course.assignment(options.assignment), options)


def _warm_up(assignment: Assignment) -> None:
    from grading.harness.execution.process import PYTHON, with_pytest
    from grading.harness.suite import Suite
    from grading.run.confinement import confinement

    is_plain = not Suite(assignment).uses_fixture
    confinement(assignment).warm_up([PYTHON, with_pytest()][: 1 + is_plain])


def _check(assignment: Assignment, options: Namespace) -> int:
    if not is_portable():
        _warm_up(assignment)
    from grading.harness.execution.supplies import modules_of
    from grading.harness.report import encodable
    from grading.outputs.terminal import as_gradescope, as_text
    from grading.record.result import Result
    from grading.run.code import check_code

    path: Path = options.path
    if not path.exists():
        raise UserError(
            f"{path} does not exist. Give a {assignment.files[0]}, or a folder with one."
        )
    modules_of(assignment)  # refuses if a package is not installed
    is_code_alone = _is_plain_code(path) and bool(assignment.file)
    prepare_sandbox(options, assignment, notebooks=not is_code_alone)
    notes: list[str] = []
    if is_code_alone:
        result = Result(check_code(assignment, path, options.seed))
    else:
        result, notes = _check_folder(assignment, path, options.seed)
    if options.json:
        print(json.dumps(as_gradescope(result, notes), indent=2))
    else:
        print(encodable(as_text(result, notes), sys.stdout.encoding))
    return 1 if result.grader_fault else 0


def _is_plain_code(path: Path) -> bool:
    from grading.handins.choosing import is_notebook

    is_file = path.is_file() and path.suffix.lower() not in (".zip", ".ipynb")
    return is_file and not is_notebook(path.read_bytes())


def _check_folder(assignment: Assignment, path: Path, seed: int) -> tuple["Result", list[str]]:
    from grading.course.lessons import lessons, starter_of
    from grading.handins.download import read_one
    from grading.run.submission import check_submission

    is_code_alone = path.is_file() and path.suffix.lower() == ".py" and bool(assignment.file)
    notebooks = [] if is_code_alone else lessons(assignment)
    starter = starter_of(assignment, notebooks)
    with tempfile.TemporaryDirectory() as staging:
        found = read_one(path, starter, Path(staging)).handin
        result = check_submission(assignment, found.files, seed, [path], notebooks)
    notes = dict.fromkeys([found.refusal, *found.remarks.warnings, *found.remarks.notes])
    return result, [spoken(note) for note in notes if note]
