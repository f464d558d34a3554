"""The kernel's sandbox, as surroundings for the harness's processes."""

import copy
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread, current_thread

import grading
from grading import harness
from grading.harness.course import Assignment
from grading.harness.execution.watched import Process, Python, Surroundings, environment_in

from .confine import Walls, can_guard, clean_environment
from .launch import family
from .scratch import DISK_BYTES, disk_used, scratch_folder
from .warm import WarmParent

_GIVEN = [Path(grading.__file__), Path(harness.__file__).parent]  # students have these anyway
_TOOLS = [Path("/bin"), Path("/usr/bin")]
# Each ends with the thread that made it, so threads share none.
_warm_parents: dict[tuple[Thread, Python], list[WarmParent]] = defaultdict(list)


class InKernel(Surroundings):
    """`private` paths stay unreadable even if they lie among Python's own files."""

    def __init__(self, assignment: Assignment, private: Sequence[Path]) -> None:
        super().__init__()
        self._walls = Walls(
            readable=[*_GIVEN, assignment.folder.parent, assignment.tests / "data"],
            hidden=[assignment.root, *map(Path, grading.__path__), *map(Path.resolve, private)],
            megabytes=assignment.limits.megabytes,
        )

    def for_programs(self, launchers: Path) -> Surroundings:
        if not can_guard():
            return self
        wider = copy.copy(self)
        wider.has_guardian = True
        readable = [*self._walls.readable, *_TOOLS, launchers]
        wider._walls = self._walls._replace(readable=readable, is_guarded=True)
        return wider

    def kill_family(self, pid: int) -> None:
        if self.has_guardian:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with scratch_folder() as folder:
            yield folder

    def start(
        self, python: Python, code: str, scratch: Path, environment: dict[str, str]
    ) -> Process:
        if sys.platform != "linux":  # and the teacher has chosen to do without a sandbox
            return super().start(python, code, scratch, environment)
        return _free_parent(python, environment).start(code, environment, scratch, self._walls)

    def warm_up(self, pythons: Sequence[Python]) -> None:
        """They do their imports while we do ours."""
        with self.scratch() as scratch:
            for python in pythons if sys.platform == "linux" else ():
                _free_parent(python, environment_in(self, scratch))

    def environment(self, scratch: Path) -> dict[str, str]:
        return clean_environment(scratch)

    def disk_is_full(self, scratch: Path, pid: int) -> bool:
        pids = family(pid) if self.has_guardian else [pid]
        return disk_used(scratch, *pids) > DISK_BYTES


def _free_parent(python: Python, environment: dict[str, str]) -> WarmParent:
    parents = _warm_parents[current_thread(), python]
    if not (parent := next((each for each in parents if each.is_free), None)):
        homeless = environment | dict.fromkeys(("HOME", "TMPDIR"), os.devnull)
        parents.append(parent := WarmParent(python.options, python.opening, homeless))
    return parent
