"""What must hold before students receive anything."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from grading.course.build import stale_files
from grading.course.lessons import lessons
from grading.harness.course import MANIFEST, Assignment, Course, read_manifest
from grading.harness.errors import UserError
from grading.record.result import Result
from grading.run.reference import (
    check_solved,
    check_untouched,
    placed_checks,
    refuse_failing_reference,
    require_full_marks,
)
from grading.support.files import write_tree

from .contents import release_tree

_OUTCOME = "Nothing was published"


def refuse_stale_files(course: Course) -> None:
    if stale := stale_files(course):
        names = ", ".join(path.relative_to(course.root).as_posix() for path in stale)
        raise UserError(f"Nothing was published. Run `celltower build` first, to update {names}.")


def refuse_wrong_marks(course: Course, assignments: Sequence[Assignment]) -> None:
    """Grades among the files that students get, so a test that needs any other is found out."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        write_tree(root, release_tree(course, assignments))
        for assignment in assignments:
            released = read_manifest(root / "assignments" / assignment.name / MANIFEST)
            _require_full_marks(assignment, check_solved(assignment, released))
            if released.hidden_points is not None:
                refuse_failing_reference(assignment, _OUTCOME)
            if not assignment.stub_may_score:
                _require_no_marks(assignment, check_untouched(released, lessons(assignment)))


def _require_full_marks(assignment: Assignment, result: Result) -> None:
    name = assignment.name
    if result.grader_fault:
        raise UserError(
            f"Nothing was published: the tests of {name} do not run among the files that students "
            f"get. If they read data, keep it in tests/{name}/data/.\n{result.grader_fault}"
        )
    require_full_marks(assignment, result, _OUTCOME)


def _require_no_marks(assignment: Assignment, result: Result) -> None:
    checks = placed_checks(assignment, result)
    if earned := [f"{check.name} in {place}" for place, check in checks if check.score]:
        raise UserError(
            f"Nothing was published: the stub of {assignment.name} scores {result.score:g}, not 0. "
            f"Make these tests ask for more: {', '.join(earned)}. "
            "If that is as you want it, write `stub_may_score = true` at the top of the manifest."
        )
