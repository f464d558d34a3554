"""What the buttons do. Each task takes and gives plain data, and may `show` things meanwhile."""

import base64
import io
import json
import linecache
import os
import random
import runpy
import sys
import traceback
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module, invalidate_caches
from pathlib import Path, PurePosixPath
from typing import Any

from grading.harness.answer import Mistake
from grading.harness.drawing import lines_of, picture
from grading.harness.execution.in_browser import ending
from grading.harness.execution.supplies import file_stamps
from grading.harness.language import tr
from grading.harness.notebooks.cells import parse_cells
from grading.harness.text import decode, read_text
from grading.harness.worker.turtles import windowless

from .screen import Page, show

ROOT = Path.cwd()
_PYTEST = ["-qq", "--color=no", "--capture=sys", "--disable-plugin-autoload", "-Wignore"]
_PYTEST += [f"-pno:{plugin}" for plugin in ("cacheprovider", "faulthandler", "threadexception")]
_SHOWN = {".html": "page", ".svg": "svg"}
_MAX_BYTES = 20 * 2**20


def perform(request: str) -> str:
    task, work, arguments = json.loads(request)
    for name, text in work.items():
        (ROOT / name).write_text(text, encoding="utf-8")
    if task != "cell":
        _forget_modules()
    with redirect_stdout(screen := Page()), redirect_stderr(screen):
        return json.dumps(_TASKS[task](*arguments))


def _prepare(modules: list[str]) -> None:
    """While the student reads."""
    for module in modules:
        import_module(module)


def _check(arguments: list[str]) -> None:
    import pytest

    pytest.main([*_PYTEST, *arguments])


def _replay(arguments: list[str]) -> None:
    """pytest's last paragraph says why, if there is nothing to step through."""
    with redirect_stdout(report := io.StringIO()):
        _check([*arguments, "--replay"])
    if (page := ROOT / "replay.html").is_file():
        show("page", page.read_text(encoding="utf-8"))
    else:
        print(report.getvalue().strip().rpartition("\n\n")[2])


def _run(file: str, typed: list[str], seed: int) -> bool:
    """Whether it waits for a line. Nothing can wait here, so it then runs again with that line."""
    drawn: list[list[float]] = []
    if b"turtle" in (ROOT / file).read_bytes():
        sys.modules["turtle"] = windowless(drawn)
    before = file_stamps(ROOT)
    random.seed(seed)
    with ending(lambda path: (ROOT / path).parent == ROOT) as end, _typing(typed, end) as keyboard:
        try:
            runpy.run_path(str(ROOT / file), run_name="__main__")
        except SystemExit as error:
            print(error.code if isinstance(error.code, str) else "", end="")
        except Exception as error:
            report = traceback.TracebackException.from_exception(error)
            report.stack[:] = [
                each for each in report.stack if each.filename.startswith(str(ROOT))
            ][1:]
            print("".join(report.format()).replace(f"{ROOT}/", ""))
    if drawn:
        show("svg", picture(lines_of(drawn)))
    for name, stamp in file_stamps(ROOT).items():
        if name.suffix in _SHOWN and before.get(name) != stamp:
            show(_SHOWN[name.suffix], read_text(ROOT / name))
    return keyboard.is_waiting


class _Keyboard(io.TextIOBase):
    def __init__(self, typed: list[str], end: Callable[[], object]) -> None:
        self._typed, self._end, self.is_waiting = typed, end, False

    def readline(self, *_: object) -> str:  # type: ignore[override]
        if not self._typed:
            self.is_waiting = True
            self._end()
        print(line := self._typed.pop(0))
        return f"{line}\n"


@contextmanager
def _typing(typed: list[str], end: Callable[[], object]) -> Iterator[_Keyboard]:
    before, sys.stdin = sys.stdin, (keyboard := _Keyboard(typed, end))
    try:
        yield keyboard
    finally:
        sys.stdin = before
        os.chdir(ROOT)


def _cell(folder: str, source: str) -> bool:
    from .cells import run_cell  # IPython is slow to import

    os.chdir(ROOT / folder)
    return run_cell(source)


def _pack(files: dict[str, str]) -> str:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return base64.b64encode(content.getvalue()).decode()


def _unpack(name: str, data: str, wanted: list[str]) -> dict[str, Any] | str:
    """The text of each wanted file that it holds, or a notebook's cells. Else what is wrong."""
    content = base64.b64decode(data)
    try:
        files = {name: content}
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                names = {PurePosixPath(path).name for path in wanted}
                files = {
                    each.filename: archive.read(each)
                    for each in archive.infolist()
                    if PurePosixPath(each.filename).name in names and each.file_size < _MAX_BYTES
                }
        found = {path: files[best] for path in wanted if (best := _namesake(path, list(files)))}
        work = {path: _read(path, content) for path, content in found.items()}
    except (Mistake, zipfile.BadZipFile, RuntimeError, NotImplementedError, zlib.error):
        return tr("{file} is damaged, so nothing was changed.", file=name)
    return work or tr("{file} holds no work for this course, so nothing was changed.", file=name)


def _namesake(path: str, names: list[str]) -> str:
    alike = (name for name in names if f"/{name}".endswith(f"/{path}") or path.endswith(f"/{name}"))
    return min(alike, key=len, default="")


def _read(path: str, content: bytes) -> object:
    if path.endswith(".py"):
        return decode(content)
    return {cell.name or cell.id: cell.source for cell in parse_cells(content)}


def _forget_modules() -> None:
    for name, module in list(sys.modules.items()):
        file = Path(str(getattr(module, "__dict__", {}).get("__file__")))
        if (
            name.partition(".")[0] == "tests"
            or file.parent == ROOT
            or ROOT / "tests" in file.parents
        ):
            del sys.modules[name]
    linecache.clearcache()
    invalidate_caches()


_TASKS: dict[str, Callable[..., object]] = {
    "prepare": _prepare,
    "check": _check,
    "replay": _replay,
    "run": _run,
    "cell": _cell,
    "pack": _pack,
    "unpack": _unpack,
}
