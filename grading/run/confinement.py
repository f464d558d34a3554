"""Puts the harness's processes into the sandbox."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import grading
from grading import sandbox
from grading.harness.code.process import WORKER
from grading.harness.course import Assignment
from grading.harness.limits.watched import Surroundings

_DISK_BYTES = 64 * 2**20
_CPU_SECONDS = 3600  # a last resort: the harness holds much tighter limits from outside


class Confinement(Surroundings):
    """`private` paths stay unreadable even if they lie among Python's own files."""

    def __init__(self, assignment: Assignment, private: Sequence[Path]) -> None:
        self._assignment = assignment
        self._hidden = [assignment.root, *map(Path, grading.__path__), *map(Path.resolve, private)]

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with sandbox.scratch_folder() as folder:
            yield folder

    def command(self, command: list[str], scratch: Path) -> list[str]:
        return sandbox.confined(
            command,
            scratch=scratch,
            readable=[WORKER, self._assignment.folder.parent, self._assignment.tests / "data"],
            hidden=self._hidden,
            megabytes=self._assignment.limits.megabytes,
            cpu_seconds=_CPU_SECONDS,
        )

    def environment(self, scratch: Path) -> dict[str, str]:
        return sandbox.clean_environment(scratch)

    def disk_is_full(self, scratch: Path, pid: int) -> bool:
        return sandbox.disk_used(scratch, pid) > _DISK_BYTES
