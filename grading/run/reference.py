"""Tests that the reference fails would cost every student the same points."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from grading.course.lessons import Lesson, lessons
from grading.course.notebooks import read_source
from grading.course.stamp import tests_stamp
from grading.course.stubs import solution_files
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.execution.process import PYTHON, with_pytest
from grading.harness.language import ENGLISH, speaking
from grading.harness.notebooks.kernel import KERNEL
from grading.harness.notebooks.running import NotebookRunner
from grading.harness.scores import Check
from grading.harness.suite import Suite
from grading.record.result import Result
from grading.sandbox.choice import Unfit, is_portable
from grading.support.stamps import recall, remember, stamp

from .code import check_code
from .confinement import confinement
from .notebook_witness import NotebookWitness
from .second_witness import beyond_reach


def refuse_failing_reference(assignment: Assignment, outcome: str, notebooks: bool = False) -> None:
    """It is tried once for each state of the tests. A fault of the grader has its own message."""
    has_code = assignment.reference.is_file()
    if Course(assignment.root).is_bundled or not (has_code or (notebooks and not assignment.file)):
        return
    notebooks &= bool(assignment.notebook_sources)
    note = (
        assignment.root
        / "solutions"
        / "__pycache__"
        / f"{assignment.name}.passed-{is_portable():d}"
    )
    with speaking(ENGLISH, assignment.root):
        state = stamp(tests_stamp(assignment, 0), has_code and assignment.reference)
        if recall(note, state, bool) in (notebooks, True):
            return
        if notebooks:
            result = check_solved(assignment)
        else:
            result = Result(check_code(assignment, assignment.reference))
    if not result.grader_fault:
        require_full_marks(assignment, result, outcome)
        with suppress(OSError):
            remember(note, state, notebooks)


def require_fit_sandbox(assignment: Assignment, notebooks: bool) -> None:
    """Raises Unfit unless Pyodide has all that the assignment needs."""
    suite = Suite(assignment)
    if suite.starts_programs and not assignment.reference.is_file():
        raise Unfit(f"The tests of {assignment.name} start programs, which Pyodide cannot.")
    pythons = [PYTHON] * bool(assignment.file) + [with_pytest()] * bool(
        suite.files and not suite.uses_fixture
    )
    pythons += [KERNEL] if notebooks and assignment.notebook_sources else []
    confinement(assignment).warm_up(pythons)
    refuse_failing_reference(assignment, "Nothing was run", notebooks)


def single_witnessed(assignment: Assignment) -> Iterator[str]:
    """Lines for the teacher, on the tests that the second witness cannot run."""
    beyond = dict(beyond_reach(assignment))
    if assignment.notebook_sources and not Course(assignment.root).is_bundled:
        runner = NotebookRunner(assignment, None, 0, confinement(assignment))
        for lesson in lessons(assignment):
            found = NotebookWitness(lesson, runner).beyond_reach()
            beyond |= {f"{lesson.name}/{name}": why for name, why in found.items()}
    if beyond:
        yield (
            f"{assignment.name}: these tests run only in one process with the student's code. "
            "A hand-in that passes one and reaches for the tests goes to review."
        )
    for why in dict.fromkeys(beyond.values()):
        yield f"  {', '.join(name for name in beyond if beyond[name] == why)}: {why}"


def check_solved(assignment: Assignment, among: Assignment | None = None) -> Result:
    """The reference and the notebooks' sources, perhaps `among` the files that students get."""
    import nbformat  # slow, and a run that grades nobody can do without

    from .submission import check_submission

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        files = {path.name: path for path in solution_files(assignment)}
        for source in assignment.notebook_sources:
            name = f"{source.stem}.ipynb"
            files[name] = Path(folder, name)
            nbformat.write(read_source(source), files[name])
        return check_submission(among or assignment, files, notebooks=lessons(assignment))


def require_full_marks(assignment: Assignment, result: Result, outcome: str) -> None:
    for place, check in placed_checks(assignment, result):
        if check.status != "passed" and is_portable():
            raise Unfit(
                f"In Pyodide, which has no threads and cannot start programs, the reference of "
                f"{assignment.name} fails {check.name} in {place}. `celltower build` tells whether "
                f"it passes outside.\n{check.secret or check.message}"
            )
        if check.status != "passed":
            raise UserError(
                f"{outcome}: the reference of {assignment.name} misses full marks. Correct the "
                f"solution or the test {check.name} in {place}:\n{check.secret or check.message}"
            )


def check_untouched(released: Assignment, notebooks: Sequence[Lesson]) -> Result:
    """The files that students start from."""
    from .submission import check_submission

    paths = [released.root / released.file, *released.notebook_folder.glob("[!.]*.ipynb")]
    files = {path.name: path for path in paths if path.is_file()}
    return check_submission(released, files, notebooks=notebooks)


def placed_checks(assignment: Assignment, result: Result) -> Iterator[tuple[str, Check]]:
    """Each check, with where it is written."""
    yield from ((f"tests/{assignment.name}/", check) for check in result.code.checks)
    sources = {path.stem: path.relative_to(assignment.root) for path in assignment.notebook_sources}
    for notebook in result.notebooks:
        yield from ((sources[notebook.name].as_posix(), check) for check in notebook.checks)
