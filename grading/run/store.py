"""Where one assignment's results and pages lie in the output folder. All can be made again."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from grading.files import write_atomically
from grading.harness.errors import UserError
from grading.harness.old_names import old_names

from .result import Result

FORMAT = 1  # of a result
_BY_STUDENT = ("autograded", "submitted")  # nbgrader's folders
__getattr__ = old_names(__name__)


@dataclass(frozen=True)
class Store:
    """One assignment's part of the output folder."""

    out: Path
    assignment: str

    def load_class(self) -> Any:
        return __getattr__("load_class")(self)

    def save_class(self, record: Any) -> None:
        __getattr__("save_class")(self, record)

    def load_result(self, student: str, fingerprint: str | None = None) -> Result | None:
        """None if there is none, or if it came from other files or tests than `fingerprint`."""
        try:
            data = _read(self._result_file(student))
            result = Result.from_json(data)
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        shown = (
            self.autograded(student) / f"{notebook.name}.ipynb" for notebook in result.notebooks
        )
        is_current = data.get("fingerprint") == fingerprint and all(map(Path.is_file, shown))
        return result if fingerprint is None or (is_current and not result.grader_fault) else None

    def save_result(self, student: str, fingerprint: str, result: Result) -> None:
        self._result_file(student).unlink(missing_ok=True)  # it must never vouch for other files
        for name, text in result.autograded.items():
            write_atomically(self.autograded(student) / name, text.encode())
        _write(self._result_file(student), {"fingerprint": fingerprint} | result.to_json())

    def copy_result(self, student: str, to: str) -> None:
        with suppress(FileNotFoundError):
            write_atomically(self._result_file(to), self._result_file(student).read_bytes())
            shutil.copytree(self.autograded(student), self.autograded(to), dirs_exist_ok=True)

    def students(self) -> set[str]:
        """Those who have a file or a folder here."""
        files = [*self._result_file("_").parent.glob("*.json"), *self.feedback.glob("*.html")]
        folders = [self.out / top for top in _BY_STUDENT if (self.out / top).is_dir()]
        homes = [home for folder in folders for home in folder.iterdir()]
        names = {home.name for home in homes if (home / self.assignment).is_dir()}
        return names | {file.stem for file in files}

    def forget(self, student: str) -> None:
        self._result_file(student).unlink(missing_ok=True)
        self.feedback_page(student).unlink(missing_ok=True)
        for home in (self.out / top / student for top in _BY_STUDENT):
            shutil.rmtree(home / self.assignment, ignore_errors=True)
            with suppress(OSError):  # it still holds another assignment
                home.rmdir()

    def autograded(self, student: str) -> Path:
        return self.out / "autograded" / student / self.assignment

    def feedback_page(self, student: str) -> Path:
        return self.feedback / f"{student}.html"

    @property
    def feedback(self) -> Path:
        return self.out / "feedback" / self.assignment

    @property
    def spoken_notebooks(self) -> Path:
        return self.out / "results" / self.assignment / "notebooks"

    @property
    def class_page(self) -> Path:
        return self.out / f"class-{self.assignment}.html"

    def _result_file(self, student: str) -> Path:
        return self.out / "results" / self.assignment / "students" / f"{student}.json"


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """The system releases the lock when its holder ends, even by a kill."""
    lock = FileLock(out / "results" / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another celltower is working in {out}. Wait until it ends.") from None
    try:
        yield
    finally:
        lock.release()


def _read(path: Path) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(path.read_bytes())
    if data["format"] > FORMAT:
        raise UserError(f"{path} was written by a newer celltower. Please upgrade.")
    return data


def _write(path: Path, data: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT} | data, indent=1).encode())
