"""Turns a reference solution into the file that students start from.

A marked block in a function becomes a stub. One at the top level, such as a helper, is left out.
A reference without markers has its stub in solutions/stubs/.
"""

import re
from contextlib import suppress

from grading.harness.course import Assignment
from grading.harness.errors import UserError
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
