"""Grades a code file, by the same tests and the same harness that students run at home."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType

import pytest

from grading.harness.code.grader import Grader
from grading.harness.code.scorecard import Scorecard
from grading.harness.course import Assignment
from grading.harness.language import speaking
from grading.harness.report.scores import CodeResult

from .confinement import Confinement

_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "threadexception", "unraisableexception")


def check_code(
    assignment: Assignment, file: Path, seed: int = 0, private: Sequence[Path] = ()
) -> CodeResult:
    with speaking(None, assignment.root):
        return _check(assignment, file, seed, private)


def _check(assignment: Assignment, file: Path, seed: int, private: Sequence[Path]) -> CodeResult:
    log = io.StringIO()
    grader = Grader(seed, Confinement(assignment, private), file.resolve(), in_class=assignment)
    with _modules_of(assignment.root), redirect_stdout(log), redirect_stderr(log):
        status = pytest.main(_arguments(assignment), plugins=[grader])
    if grader.interrupted:
        raise KeyboardInterrupt
    result = next(iter(grader.results()), None) or Scorecard(assignment, seed).result
    finished = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    for check in result.checks:
        if check.status == "not run":
            reason = f"The manifest lists {check.name}, but tests/{assignment.name} lacks it."
            check.blame_grader(reason if finished else log.getvalue()[-2000:])
    return result


def _arguments(assignment: Assignment) -> list[str]:
    """No configuration but ours counts, whatever lies around the course."""
    return [
        f"tests/{assignment.name}",  # pytest refuses brackets, which a full path may hold
        f"--config-file={Path(__file__).with_name('pytest.ini')}",
        f"--rootdir={assignment.root}",
        f"--confcutdir={assignment.root}",
        "--disable-plugin-autoload",
        "-ptimeout",
        *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS),
    ]


@contextmanager
def _modules_of(root: Path) -> Iterator[None]:
    """Import the tests afresh, so that nothing carries over from another student or course."""

    def unload() -> dict[str, ModuleType]:
        ours = ("assignments", "conftest", "tests")
        folder = str(root / "tests")
        names = [
            name
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in ours
            or str(getattr(module, "__dict__", {}).get("__file__")).startswith(folder)
        ]
        return {name: sys.modules.pop(name) for name in names}

    earlier_modules, earlier_path = unload(), list(sys.path)
    sys.path.insert(0, str(root))
    try:
        with chdir(root):
            yield
    finally:
        unload()
        sys.modules.update(earlier_modules)
        sys.path[:] = earlier_path
