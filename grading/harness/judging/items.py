"""What pytest collects in the place of tests that run in the student's process."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

Paths = list[tuple[str, ...]]  # of tests, from here on: classes, then the function


class Witnessed(pytest.Item):
    """One test, with all its cases."""

    ask: Callable[["Witnessed"], BaseException | None]

    def runtest(self) -> None:
        if error := self.ask(self):
            raise error.with_traceback(None)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Group(pytest.Collector):
    paths: Paths

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        for name in dict.fromkeys(path[0] for path in self.paths):
            if (name,) in self.paths:
                yield Witnessed.from_parent(self, name=name)
            else:
                group = Group.from_parent(self, name=name)
                group.paths = [path[1:] for path in self.paths if path[0] == name]
                yield group


class UnreadFile(Group, pytest.File):
    """To import it would be to run the student's code here."""
