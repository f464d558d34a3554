"""Grade one submission: a code file, or a folder with the code and the notebooks."""

import json
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import published_language, speaking, spoken

from .language import add_language_argument, chosen_language
from .protection import add_protection_argument, announce_protection

if TYPE_CHECKING:
    from grading.run.result import Result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", help="such as a1")
    parser.add_argument("path", type=Path, help="a .py file is graded without the notebooks")
    parser.add_argument("--json", action="store_true", help="print JSON in Gradescope's shape")
    parser.add_argument("--seed", type=int, default=0, help="for `random` (default: 0, as at home)")
    add_language_argument(parser, "the course's, else en")
    add_protection_argument(parser)


def run(options: Namespace) -> int:
    course = Course.find()
    with speaking(chosen_language(options, course) or published_language(course.root), course.root):
        return _check(course.assignment(options.assignment), options)


def _check(assignment: Assignment, options: Namespace) -> int:
    from grading.harness.code.packages import modules_of
    from grading.harness.report.table import encodable
    from grading.reports.single import as_gradescope, as_text
    from grading.run.code import check_code
    from grading.run.result import Result

    path: Path = options.path
    if not path.exists():
        raise UserError(
            f"{path} does not exist. Give a {assignment.files[0]}, or a folder with one."
        )
    modules_of(assignment)  # refuses if a package is not installed
    announce_protection(options)
    notes: list[str] = []
    if _is_plain_code(path) and assignment.file:
        result = Result(check_code(assignment, path, options.seed))
    else:
        result, notes = _check_folder(assignment, path, options.seed)
    if options.json:
        print(json.dumps(as_gradescope(result, notes), indent=2))
    else:
        print(encodable(as_text(result, notes), sys.stdout.encoding))
    return 1 if result.grader_fault else 0


def _is_plain_code(path: Path) -> bool:
    from grading.handins.contents import is_notebook

    is_file = path.is_file() and path.suffix.lower() not in (".zip", ".ipynb")
    return is_file and not is_notebook(path.read_bytes())


def _check_folder(assignment: Assignment, path: Path, seed: int) -> tuple["Result", list[str]]:
    from grading.handins import find_files
    from grading.run.lesson import identify, lessons, starter_of
    from grading.run.submission import check_submission

    is_code_alone = path.is_file() and path.suffix.lower() == ".py" and bool(assignment.file)
    notebooks = [] if is_code_alone else lessons(assignment)
    starter, recognise = starter_of(assignment, notebooks), partial(identify, notebooks)
    with tempfile.TemporaryDirectory() as staging:
        found = find_files(path, starter.wanted, Path(staging), recognise, starter)
        result = check_submission(assignment, found.files, seed, [path], notebooks)
    notes = dict.fromkeys([found.refusal, *found.warnings, *found.notes])
    return result, [spoken(note) for note in notes if note]
