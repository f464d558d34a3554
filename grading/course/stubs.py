"""Turns a reference solution into the file that students start from.

A marked block in a function becomes a stub. One at the top level, such as a helper, is left out.
A reference without markers has its stub in solutions/stubs/.
"""

import re
from contextlib import suppress
from pathlib import Path

from grading.harness.answer import Mistake
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.source.source import Source
from grading.harness.stubs import STUB
from grading.harness.text import read_text

from .markers import SOLUTION, Block, is_well_marked_file, replace_blocks


def stub(assignment: Assignment) -> str:
    if not assignment.file:
        return ""
    if assignment.own_stub.is_file():
        return read_text(assignment.own_stub)
    text = replace_blocks(_reference(assignment), _placeholder, SOLUTION)
    return re.sub(r"\n{4,}", "\n\n\n", text)


def given_code(assignment: Assignment) -> str:
    """Grading needs no reference, so a course without one has only the students' file."""
    with suppress(UserError):
        return stub(assignment)
    file = assignment.root / assignment.file
    return read_text(file) if file.is_file() else ""


def _placeholder(block: Block) -> str:
    return f"{block.indent}{STUB}\n" if block.indent else ""


def _reference(assignment: Assignment) -> str:
    path = assignment.reference
    if not path.is_file():
        raise UserError(f"{path} is missing. Write the reference solution there.")
    text = read_text(path)
    if not is_well_marked_file(text):
        raise UserError(
            f"The markers in {path} do not pair up. Put each solution between a line "
            "'### BEGIN SOLUTION' and a line '### END SOLUTION'."
        )
    return text


def solution_files(assignment: Assignment) -> list[Path]:
    """The reference, and the modules beside it that it imports and students do not get."""
    others = {*assignment.given, *(each.file for each in Course(assignment.root).assignments())}
    with suppress(Mistake):
        helpers = Source(assignment.reference, assignment.file).helpers.values()
        own = (Path(each.path) for each in helpers if each.name not in others)
        return [assignment.reference, *own]
    return [assignment.reference] if assignment.file else []
