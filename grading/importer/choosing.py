"""Which way of importing fits what the teacher has given."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.text import read_text

from .by_hand import by_hand, main_file, read_rubric
from .files import Solution, TeachersFiles
from .importing import Maker
from .model import from_model
from .nbgrader import from_nbgrader
from .plain_notebook import FromNotebook
from .survey import from_tests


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
    is_code = (folder := given.folder) and any(folder.glob("*.py"))
    if folder and is_code and not given.solution and not any(folder.glob("*.ipynb")):
        given = replace(given, folder=None, solution=[folder])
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
        return partial(from_tests, TeachersFiles(main, given.tests, given.stub), rubric)
    solution = Solution(main, given.stub, files := [*given.examples, *given.tests])
    examples = solution.examples
    is_a_project = more or first.is_dir() or (solution.helpers and not (files or examples.own))
    if (is_a_project and examples.calls == examples.own) or (rubric and not files):
        return partial(by_hand, solution, rubric)
    return partial(from_model, solution, rubric, given.is_exact)


def _has_bare_asserts(path: Path) -> bool:
    text = read_text(path) if path.is_file() else ""
    return bool(re.search(r"(?m)^assert\b", text)) and not re.search(r"def test|TestCase", text)
