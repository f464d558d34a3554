"""Grades a code file, by the same tests and the same harness that students run at home."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import ModuleType

import pytest

from grading.course.hidden import as_students_see_it, visible_files
from grading.harness.course import MANIFEST, Assignment
from grading.harness.execution.supplies import copy_data
from grading.harness.judging.graded import Graded
from grading.harness.judging.grader import Grader
from grading.harness.judging.scorecard import Scorecard
from grading.harness.language import speaking, tr, translatable
from grading.harness.scores import GRADER_FAULT, OPEN, Check, CodeResult
from grading.harness.source.file import MAX_BYTES
from grading.harness.text import read_text

from .confinement import confinement
from .other_python import doubt_failures
from .second_witness import doubts

_HIDDEN = translatable(
    "A hidden test fails. Which cases does the task allow that you have not tried?"
)
_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "threadexception", "unraisableexception")


def check_code(
    assignment: Assignment, file: Path, seed: int = 0, private: Sequence[Path] = ()
) -> CodeResult:
    """Whatever a student reads comes from a run in which their code has seen no hidden test."""
    with speaking(None, assignment.root):
        explains = not visible_files(assignment)
        result, graded = _check(assignment, assignment.root, file, seed, private, explains)
        for check in result.checks if graded and graded.student.is_reference else ():
            check.secret = check.message  # with the lines that the teacher's own file has
        unconfirmed = doubts(graded) if graded else {}
        with as_published(assignment) as (published, root):
            if published is not assignment:
                result = _told_as(result, _check(published, root, file, seed, private, True)[0])
        for check in (check for check in result.checks if check.name in unconfirmed):
            check.call_into_doubt(unconfirmed[check.name])
        return result


@contextmanager
def as_published(assignment: Assignment) -> Iterator[tuple[Assignment, Path]]:
    """Without hidden tests: the assignment, and the root of its tests."""
    if not (files := visible_files(assignment)):
        yield assignment, assignment.root
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        _copy_tests(assignment, root := Path(folder).resolve(), files)
        yield as_students_see_it(assignment), root


def _copy_tests(assignment: Assignment, root: Path, changed: Mapping[Path, str]) -> None:
    shutil.copytree(
        assignment.root / "tests",
        root / "tests",
        ignore=shutil.ignore_patterns("project", "__pycache__"),
    )
    copy_data(assignment, root)
    manifest = assignment.folder / MANIFEST
    for path, text in {manifest: "", **changed}.items():
        (copy := root / path.relative_to(assignment.root)).parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text, encoding="utf-8")


def _told_as(whole: CodeResult, seen: CodeResult) -> CodeResult:
    """The marks of the one, in the words of the other."""
    visible = {check.name: check for check in seen.checks}
    for step, shown in zip(whole.steps, seen.steps, strict=True):
        step.pictures, hidden = shown.pictures, count(1)
        for place, check in enumerate(step.checks):
            other = visible.get(check.name)
            title = other.title if other else tr("Hidden test {number}", number=next(hidden))
            if other and other.status == check.status:
                step.checks[place] = replace(
                    other,
                    is_follow_through=check.is_follow_through,
                    part=check.part,
                    secret=check.secret,
                    doubt=check.doubt,
                )
            elif check.status == "passed":
                check.title, check.is_hidden = title, not other
            else:
                is_ours = check.status == "grader fault"
                message = tr(GRADER_FAULT) if is_ours else tr(_HIDDEN)
                step.checks[place] = Check(
                    check.name,
                    title,
                    check.points,
                    check.status,
                    message,
                    check.name,
                    secret=check.message,
                    part=check.part,
                    is_hidden=not other,
                    doubt=check.doubt,
                )
    return replace(whole, notes=seen.notes, pictures=seen.pictures)


def _check(
    assignment: Assignment,
    root: Path,
    file: Path,
    seed: int,
    private: Sequence[Path],
    explains: bool,
) -> tuple[CodeResult, Graded | None]:
    """With the tests that lie in `root`."""
    if not any(step.tests for step in assignment.steps):
        return Scorecard(assignment, seed).result, None
    surroundings = confinement(assignment, private)
    grader = Grader(seed, surroundings, file.resolve(), assignment.follow_through, assignment)
    grader.explains = explains
    status, log = run_pytest(grader, assignment, root)
    result = next(iter(grader.results()), None) or Scorecard(assignment, seed).result
    finished = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    for check in result.checks:
        if check.status in OPEN:
            reason = f"The manifest lists {check.name}, but tests/{assignment.name} lacks it."
            check.blame_grader(reason if finished else log[-2000:])
    graded = next(iter(grader.graded), None)
    source = graded.student.source if graded else None
    texts = {name: "\n".join(lines) for name, lines in source.files.items()} if source else {}
    if not source and file.is_file() and file.stat().st_size <= MAX_BYTES:
        texts = {assignment.file: read_text(file)}
    doubt_failures(result.checks, texts, sys.version_info[:2], surroundings)
    return result, graded


def run_pytest(grader: Grader, assignment: Assignment, root: Path, *more: str) -> tuple[int, str]:
    """Return its exit status, and all that it has printed."""
    log = io.StringIO()
    with _modules_of(root, assignment.root), redirect_stdout(log), redirect_stderr(log):
        status = pytest.main([*_arguments(assignment, root), *more], plugins=[grader])
    if grader.interrupted:
        raise KeyboardInterrupt
    return status, log.getvalue()


def _arguments(assignment: Assignment, root: Path) -> list[str]:
    """No configuration but ours counts, whatever lies around the course."""
    return [
        f"tests/{assignment.name}",  # pytest refuses brackets, which a full path may hold
        f"--config-file={Path(__file__).with_name('pytest.ini')}",
        f"--rootdir={root}",
        f"--confcutdir={root}",
        "--disable-plugin-autoload",
        "-ptimeout",
        *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS),
    ]


@contextmanager
def _modules_of(root: Path, course: Path) -> Iterator[None]:
    """Import the tests afresh, so that nothing carries over from another student or course."""

    def unload() -> dict[str, ModuleType]:
        ours = ("assignments", "conftest", "tests")
        folders = str(root / "tests"), *map(str, course.glob("*.py"))
        names = [
            name
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in ours
            or str(getattr(module, "__dict__", {}).get("__file__")).startswith(folders)
        ]
        return {name: sys.modules.pop(name) for name in names}

    earlier_modules, earlier_path = unload(), list(sys.path)
    sys.path[:0] = dict.fromkeys([str(root), str(course)])
    try:
        with chdir(root):
            yield
    finally:
        unload()
        sys.modules.update(earlier_modules)
        sys.path[:] = earlier_path
