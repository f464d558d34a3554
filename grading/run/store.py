"""Where one assignment's results and pages lie in the output folder. All can be made again."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from grading.files import write_atomically
from grading.harness.errors import UserError

from .result import Result

FORMAT = 1  # of a result
RESULT = "result.json"
_BY_STUDENT = ("autograded", "submitted")  # nbgrader's folders


@dataclass(frozen=True)
class Store:
    """One assignment's part of the output folder."""

    out: Path
    assignment: str

    @property
    def results(self) -> Path:
        """A folder for each result, named after the hand-in's work and the tests."""
        return self.out / "results" / self.assignment / "runs"

    def keep(self, name: str, result: Result) -> None:
        for file, text in result.autograded.items():
            write_atomically(self.results / name / file, text.encode(), durable=False)
        data = {"format": FORMAT} | result.to_json()
        write_atomically(self.results / name / RESULT, json.dumps(data).encode(), durable=False)

    def students(self) -> set[str]:
        """Those who have a file or a folder here."""
        folders = [self.out / top for top in _BY_STUDENT if (self.out / top).is_dir()]
        homes = [home for folder in folders for home in folder.iterdir()]
        names = {home.name for home in homes if (home / self.assignment).is_dir()}
        return names | {file.stem for file in self.feedback.glob("*.html")}

    def forget(self, student: str) -> None:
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


def read_result(path: Path) -> Result | None:
    """None if it is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer celltower. Please upgrade.")
        return Result.from_json(data)
    return None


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
