"""Stores results, and finds the one that holds for a hand-in. Each can be made again."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grading.handins.handin import Handin
from grading.support.files import digest, write_atomically

from .coursework import Coursework
from .entries import Setup
from .format import result_from_json, result_to_json
from .layout import RESULT, Layout
from .result import Result


class Results:
    def __init__(self, out: Path, elsewhere: Mapping[Path, Path]) -> None:
        """`elsewhere` has files that an earlier format keeps in another place."""
        self.out, self._elsewhere = out, elsewhere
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

    def keep(self, assignment: str, name: str, result: Result) -> None:
        files = result.autograded | {RESULT: json.dumps(result_to_json(result))}
        for file, text in files.items():
            path = Layout(self.out, assignment).results / name / file
            write_atomically(path, text.encode(), durable=False)
        self._known.pop((assignment, name), None)

    def _load(self, assignment: str, name: str) -> Result | None:
        if (assignment, name) not in self._known:
            path = Layout(self.out, assignment).results / name / RESULT
            if result := read_result(self._elsewhere.get(path, path)):
                self._known[assignment, name] = result
        return self._known.get((assignment, name))


def result_name(handin: Handin, setup: Setup) -> str:
    """It says what the result was made from."""
    return f"{handin.work}-{setup.tests}"


def read_result(path: Path) -> Result | None:
    """None if it is missing or damaged."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return result_from_json(json.loads(path.read_bytes()), path)
    return None


def is_intact(handin: Handin) -> bool:
    """Whether the folder has its files as they were handed in, and not half synced or edited."""
    with suppress(OSError):
        files = handin.digests.items()
        return all(digest(handin.files[name].read_bytes()) == kept for name, kept in files)
    return False
