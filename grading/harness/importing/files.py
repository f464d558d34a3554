"""Files that a test and the student's code share. Each side has its own copy."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from ..course import Assignment
from ..execution.student import Student
from ..execution.supplies import copy_data

WORDS = {"open", "Path", "os", "tempfile", "tmp_path", "tmpdir", "__file__"}  # of tests that do
Stamps = dict[Path, object]


class Files:
    """The tests run in a folder of their own. A path to another file becomes that file's name."""

    def __init__(self, assignment: Assignment, tests: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name).resolve()
        self._course, self._temporary = assignment.root.resolve(), self.folder.parent
        self._readable = [tests, assignment.folder]
        self._readable += [assignment.root / name for name in assignment.given]
        copy_data(assignment, self.folder)
        self._given = _stamps(self.folder)
        self.begin()

    def begin(self) -> None:
        self._named: dict[str, Path] = {}
        self._sent, self._theirs = dict(self._given), Stamps()

    def as_seen_there(self, value: object) -> object:
        is_path = type(value) is str or hasattr(type(value), "__fspath__")
        if not (is_path and os.path.isabs(text := os.fspath(value))) or "\0" in text:  # type: ignore[call-overload]  # noqa: PTH117
            return value
        path = Path(text).resolve()
        if not (
            self._is_temporary(path)
            or any(path.is_relative_to(each.resolve()) for each in self._readable)
        ):
            return value
        if (name := self._name_of(path)) is None:
            self._named[name := path.name] = path
        return name if type(value) is str else Path(name)

    def send(self, student: Student) -> None:
        for name, top in self._tops().items():
            if name and top.is_dir():
                student.write_file(f"{name}/", b"")
            for path, stamp in _stamps(top).items():
                if self._sent.get(path) != stamp:
                    student.write_file(str(self._name_of(path)), path.read_bytes())
                    self._sent[path] = stamp

    def fetch(self, student: Student, read: Callable[[str], object]) -> None:
        """The student's process reads them, so that no link can lead elsewhere."""
        for name, stamp in student.files().items():
            path = self._tops().get(name.parts[0], self._tops()[""] / name.parts[0])
            path = path.joinpath(*name.parts[1:])
            is_new = self._theirs.get(name) != stamp and self._is_temporary(path)
            self._theirs[name] = stamp
            if is_new and name.suffix != ".py" and type(data := read(str(name))) is bytes:
                with suppress(OSError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    if not (path.is_file() and path.read_bytes() == data):
                        path.write_bytes(data)
                    self._sent |= _stamps(path)

    def close(self) -> None:
        self._folder.cleanup()

    def _is_temporary(self, path: Path) -> bool:
        is_apart = not (path.is_relative_to(self._course) or self._course.is_relative_to(path))
        return is_apart and self._temporary in path.parents

    def _tops(self) -> dict[str, Path]:
        here = Path.cwd().resolve()
        return {"": here if self._is_temporary(here) else self.folder} | self._named

    def _name_of(self, path: Path) -> str | None:
        inside = ((name, top) for name, top in self._tops().items() if path.is_relative_to(top))
        return next((Path(name, path.relative_to(top)).as_posix() for name, top in inside), None)


def _stamps(top: Path) -> Stamps:
    found: Iterator[Path] = top.rglob("*") if top.is_dir() else iter([top])
    return {p: (p.stat().st_mtime_ns, p.stat().st_size) for p in found if p.is_file()}
