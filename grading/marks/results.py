"""The result of each hand-in, under the tests that the assignment was last graded with."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grading.files import digest
from grading.handins.handin import Handin
from grading.ledger.coursework import Coursework
from grading.ledger.entries import Setup
from grading.run.result import Result
from grading.run.store import RESULT, Store, read_result


class Results:
    def __init__(self, out: Path, elsewhere: Mapping[Path, Path]) -> None:
        """`elsewhere` has files that an earlier format keeps in another place."""
        self._out, self._elsewhere = out, elsewhere
        self._known: dict[tuple[str, str], Result] = {}

    def of(self, coursework: Coursework, handin: Handin) -> tuple[str, Result | None]:
        """With its name. If the files are gone, the last result that they had stands."""
        setups = [coursework.setup]
        for setup in setups:
            name = result_name(handin, setup)
            if result := self._load(coursework.name, name):
                return name, result
            if len(setups) == 1 and not is_intact(handin):
                setups += reversed(coursework.all(Setup))
        return "", None

    def forget(self, assignment: str, name: str) -> None:
        self._known.pop((assignment, name), None)

    def _load(self, assignment: str, name: str) -> Result | None:
        if (assignment, name) not in self._known:
            path = Store(self._out, assignment).results / name / RESULT
            if result := read_result(self._elsewhere.get(path, path)):
                self._known[assignment, name] = result
        return self._known.get((assignment, name))


def result_name(handin: Handin, setup: Setup) -> str:
    return f"{handin.work}-{setup.tests}"


def is_intact(handin: Handin) -> bool:
    """Whether the folder has its files as they were handed in, and not half synced or edited."""
    with suppress(OSError):
        files = handin.digests.items()
        return all(digest(handin.files[name].read_bytes()) == kept for name, kept in files)
    return False
