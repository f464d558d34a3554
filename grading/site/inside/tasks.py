"""What the buttons do. Each task takes and gives plain data, and may `show` things meanwhile."""

import io
import json
import linecache
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from importlib import invalidate_caches
from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.harness.language import VARIABLE, published_language, speaking
from grading.harness.notebooks.own import check_own_notebooks
from grading.harness.plugin import DRAWING
from grading.harness.report import notebook_report

from .running import ROOT, run_file
from .screen import Page, show

_PYTEST = ["-qq", "--color=no", "--capture=sys", "--disable-plugin-autoload", "-Wignore"]
_PYTEST += [f"-pno:{plugin}" for plugin in ("cacheprovider", "faulthandler", "threadexception")]
_written: dict[str, str] = {}


def perform(request: str) -> str:
    task, work, arguments = json.loads(request)
    os.chdir(ROOT)
    sys.dont_write_bytecode = True  # two versions of a file can have the same second and size
    os.environ[VARIABLE] = published_language(ROOT)
    for name in _written.keys() - work.keys():  # a file of their own that the student has deleted
        if name.endswith(".py"):
            (ROOT / name).unlink(missing_ok=True)
    has_changed = _written != work
    _written.clear()
    _written.update(work)
    for name, text in work.items():
        (ROOT / name).write_bytes(text.encode("utf-8", "replace"))
    if task != "cell" or has_changed:
        _forget_modules()
    with redirect_stdout(screen := Page()), redirect_stderr(screen):
        return json.dumps(_TASKS[task](*arguments))


def run_pytest(arguments: list[str]) -> None:
    pytest.main([*_PYTEST, *arguments])


def _check(arguments: list[str]) -> None:
    run_pytest(arguments)
    if (ROOT / DRAWING).is_file():
        show("svg", (ROOT / DRAWING).read_text(encoding="utf-8"))


def warm_up() -> None:
    """The site's image has Python as it is after this."""
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        Path(folder, "test_warm_up.py").write_text("def test(): assert 1 == 2", encoding="utf-8")
        run_pytest([folder])


def _check_notebooks(name: str) -> str:
    from .kernel import InThisWorker  # only a site with notebooks has IPython

    with speaking(published_language(ROOT), ROOT):
        return notebook_report(check_own_notebooks(Course(ROOT).assignment(name), 0, InThisWorker))


def _replay(arguments: list[str]) -> None:
    """pytest's last paragraph says why, if there is nothing to step through."""
    with redirect_stdout(report := io.StringIO()):
        run_pytest([*arguments, "--replay"])
    if (page := ROOT / "replay.html").is_file():
        show("page", page.read_text(encoding="utf-8"))
    else:
        print(report.getvalue().strip().rpartition("\n\n")[2])


def _cell(folder: str, source: str, typed: list[str], may_ask: bool) -> str:
    from .cells import run_cell

    return run_cell(folder, source, typed, may_ask)


def _forget_modules() -> None:
    for name, module in list(sys.modules.items()):
        file = Path(str(getattr(module, "__dict__", {}).get("__file__")))
        is_ours = file.is_relative_to(ROOT / "grading") or file.is_relative_to(ROOT / "assignments")
        if name.partition(".")[0] == "tests" or (file.is_relative_to(ROOT) and not is_ours):
            del sys.modules[name]
    linecache.clearcache()
    invalidate_caches()


_TASKS: dict[str, Callable[..., object]] = {
    "start": list,
    "check": _check,
    "notebooks": _check_notebooks,
    "replay": _replay,
    "run": run_file,
    "cell": _cell,
}
