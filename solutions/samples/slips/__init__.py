"""Single slips in correct solutions, to measure the feedback on. They are model-written.

`tuning.toml` was at hand while the feedback was built, and `held_out.toml` was written without
sight of it. A table [ASSIGNMENT.NAME] has:

    solution = "union_find"    an independent answer to a1, a correct sample, or "reference"
    step = 3                   the one that the slip belongs to
    right, wrong = "...", "..."    text that occurs once in the solution, and what replaces it
"""

import tomllib
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from grading.course.stubs import stub
from grading.harness.course import Assignment, Course

from .. import Sample, samples
from ..independent.answers import answers, filled_in


@dataclass(frozen=True)
class Slip:
    assignment: Assignment
    name: str
    solution: str
    step: int
    right: str
    wrong: str

    @property
    def code(self) -> str:
        if (correct := correct_code(self.assignment, self.solution)).count(self.right) != 1:
            raise ValueError(f"{self.name}: {self.right!r} must occur once")
        return correct.replace(self.right, self.wrong)

    @property
    def lines(self) -> set[int]:
        """Those that differ. For a line that is missing, those beside it and its block's first."""
        correct, faulty = correct_code(self.assignment, self.solution), self.code.split("\n")
        lines, before = set(), correct.split("\n")
        for kind, old, _, start, end in SequenceMatcher(None, before, faulty, False).get_opcodes():
            if kind == "delete":
                heads = (
                    n for n in range(start) if 0 < _indent(faulty[n]) + 1 <= _indent(before[old])
                )
                lines |= {start, start + 1, max(heads, default=0) + 1}
            elif kind != "equal":
                lines |= set(range(start + 1, end + 1))
        return lines


def slips(course: Course, part: str) -> list[Slip]:
    tables = tomllib.loads(Path(__file__).with_name(f"{part}.toml").read_text(encoding="utf-8"))
    return [
        Slip(course.assignment(assignment), name, **table)
        for assignment, named in tables.items()
        for name, table in named.items()
    ]


def correct_code(assignment: Assignment, solution: str) -> str:
    if assignment.name == "a1" and solution in answers():
        return filled_in(stub(assignment), answers()[solution])
    known = {each.name: each for each in [Sample(assignment, "reference"), *samples(assignment)]}
    with TemporaryDirectory() as folder:
        return known[solution].write(Path(folder)).read_text(encoding=known[solution].encoding)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else -1
