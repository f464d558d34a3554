"""Where things lie in an output folder."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from grading.handins.handin import Handin
from grading.harness.errors import UserError
from grading.support.files import digest

LEDGER = "ledger"
MARKER = "record.json"  # where earlier releases look for the format
BACKUPS = "backups"
GRADEBOOK = "gradebook.db"
GRADES, CHANGES = "grades.csv", "changes.csv"
HISTORY = "history"
EXPORTS = "exports"  # a note of where each one went, for `remove`
TOLD = "results/told.json"  # the totals as the teacher was last told them
RESULT = "result.json"
_BY_STUDENT = ("autograded", "submitted")  # nbgrader's folders


@dataclass(frozen=True)
class Layout:
    """One assignment's part of the output folder."""

    out: Path
    assignment: str

    @property
    def scratch(self) -> Path:
        """Whatever lies here can be made again."""
        return self.out / "results" / self.assignment

    @property
    def source(self) -> Path:
        """The teacher's notebooks, for nbgrader."""
        return self.out / "source" / self.assignment

    @property
    def results(self) -> Path:
        """A folder for each result, named after the hand-in's work and the tests."""
        return self.scratch / "runs"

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
    def model(self) -> Path:
        """The teacher's own solution, with its output."""
        return self.scratch / "model"

    @property
    def spoken_notebooks(self) -> Path:
        return self.scratch / "notebooks"

    @property
    def class_page(self) -> Path:
        return self.out / f"class-{self.assignment}.html"

    @property
    def similar_page(self) -> Path:
        return self.out / f"similar-{self.assignment}.html"

    @property
    def similar_table(self) -> Path:
        return self.similar_page.with_suffix(".csv")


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


def kept_files(out: Path, assignment: str, handin: Handin) -> dict[str, Path]:
    """Where the folder keeps them. Identical hand-ins share one copy."""
    name = digest(ascii(sorted(handin.digests.items())).encode())[:16]
    folder = Path(out, "handins", assignment, name)
    return {file: folder / file for file in handin.digests}
