"""Chooses the sandbox. Nothing else in run/ knows which one it has."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.execution.student import Student
from grading.harness.execution.watched import Surroundings
from grading.sandbox.choice import is_portable
from grading.sandbox.kernel import InKernel


def confinement(assignment: Assignment, private: Sequence[Path] = ()) -> Surroundings:
    """Submitted code cannot read the `private` paths, wherever they are."""
    if not is_portable():
        return InKernel(assignment, private)
    from grading.pyodide.sandbox import Portable

    return Portable(assignment)


def running_reference(assignment: Assignment) -> closing[Student]:
    return closing(Student(assignment, assignment.reference, 0, confinement(assignment)))
