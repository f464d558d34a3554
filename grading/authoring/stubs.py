"""Turns a reference solution into the file that students start from.

The markers are nbgrader's, so code and notebooks share one syntax. A marked block inside a
function becomes a stub. One at the top level, such as a helper, is left out.
"""

import re
from contextlib import suppress

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.text import decode

_BLOCK = re.compile(
    r"^(?P<indent>[ \t]*)### BEGIN SOLUTION *\n(?P<body>.*?)^[ \t]*### END SOLUTION *(?:\n|\Z)",
    re.MULTILINE | re.DOTALL,
)
_MARKER = re.compile(r"#.*\b(BEGIN|END)\s+SOLUTION", re.IGNORECASE)


def stub(assignment: Assignment) -> str:
    text = _BLOCK.sub(_placeholder, _reference(assignment))
    return re.sub(r"\n{4,}", "\n\n\n", text)


def given_code(assignment: Assignment) -> str:
    """Grading needs no reference, so a course without one has only the students' file."""
    with suppress(UserError):
        return stub(assignment)
    file = assignment.root / assignment.file
    return decode(file.read_bytes()) if file.is_file() else ""


def solution_blocks(assignment: Assignment) -> list[str]:
    """The text that `stub` leaves out."""
    return [block["body"] for block in _BLOCK.finditer(_reference(assignment))]


def _placeholder(block: re.Match[str]) -> str:
    indent = block["indent"]
    return indent and f"{indent}raise NotImplementedError  # Replace this line with your code.\n"


def _reference(assignment: Assignment) -> str:
    path = assignment.reference
    if not path.is_file():
        raise UserError(f"{path} is missing. Write the reference solution there.")
    text = decode(path.read_bytes())
    blocks = len(_BLOCK.findall(text))
    if blocks == 0 or len(_MARKER.findall(text)) != 2 * blocks:
        raise UserError(
            f"The markers in {path} do not pair up. Put each solution between a line "
            "'### BEGIN SOLUTION' and a line '### END SOLUTION'."
        )
    return text
