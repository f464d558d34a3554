"""Which way of importing fits what the teacher has given."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.text import read_text

from .by_hand import Rubric, by_hand, main_file, read_rubric
from .examples import Examples
from .files import Solution, TeachersFiles
from .importing import Imported, Maker, from_exercise
from .model import FromModel
from .nbgrader import from_nbgrader
from .plain_notebook import FromNotebook


@dataclass
class Material:
    folder: Path | None
    solution: list[Path]
    tests: list[Path]
    examples: list[Path]
    stub: Path | None
    rubric: Path | None
    is_exact: bool


def maker_for(given: Material) -> Maker:
    others = given.tests or given.examples or given.stub or given.rubric or given.is_exact
    if given.folder and not given.solution and not any(given.folder.glob("*.ipynb")):
        given = (
            replace(given, folder=None, solution=[given.folder])
            if any(given.folder.glob("*.py"))
            else given
        )
    if (given.solution or others) if given.folder else not given.solution:
        raise UserError("Give either a folder of nbgrader's, or --solution.")
    if given.folder:
        return partial(from_nbgrader, given.folder.resolve())
    [first, *more], rubric = given.solution, read_rubric(given.rubric) if given.rubric else ()
    if first.suffix == ".ipynb" and first.is_file() and not (more or others):
        return FromNotebook(first)
    main = main_file(given.solution) if more or first.is_dir() else first
    if not all(map(_has_bare_asserts, given.tests)):
        if given.examples or given.is_exact:
            raise UserError(
                "--examples and --exact are for a solution without tests. Leave them out."
            )
        return partial(_with_rubric, TeachersFiles(main, given.tests, given.stub), rubric)
    solution = Solution(main, given.stub, examples := [*given.examples, *given.tests])
    own, found = Examples(solution.tree).calls, Examples(solution.tree, examples)
    is_a_project = more or first.is_dir() or (solution.helpers and not (examples or own))
    if (is_a_project and found.calls == own) or (rubric and not examples):
        return partial(by_hand, solution, rubric, examples)
    return FromModel(solution, examples, given.is_exact, rubric)


def _has_bare_asserts(path: Path) -> bool:
    text = read_text(path) if path.is_file() else ""
    return bool(re.search(r"(?m)^assert\b", text)) and not re.search(r"def test|TestCase", text)


def _with_rubric(files: TeachersFiles, rubric: Rubric, empty: Assignment) -> Imported:
    return Imported(replace(from_exercise(files, empty).assignment, rubric=rubric))
