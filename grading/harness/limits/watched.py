"""A process that runs a student's code, with its limits held from outside."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .. import language
from .meter import POLL_SECONDS, Meter

_MAX_THREADS = 200  # reported as memory, which their stacks are
_SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONBREAKPOINT": "0", "NBGRADER_EXECUTION": "autograde"}
# Otherwise NumPy's memory grows with the number of cores, and a mark would depend on the machine.
_SETTINGS |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Surroundings:
    """Where a student's process runs. At home that is in the open; class grading confines it."""

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def command(self, command: list[str], scratch: Path) -> list[str]:
        return command

    def environment(self, scratch: Path) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def disk_is_full(self, scratch: Path, pid: int) -> bool:
        return False


class Watched:
    """Each process has a scratch folder of its own, so a full one spoils nothing later."""

    def __init__(self, surroundings: Surroundings, megabytes: float) -> None:
        self._surroundings = surroundings
        self._megabytes = megabytes
        self._cleanup = ExitStack()
        self._checked_at = time.monotonic()
        self.scratch = self._cleanup.enter_context(surroundings.scratch())

    def start(self, command: list[str], streams: int) -> "subprocess.Popen[bytes]":
        self._process = subprocess.Popen(
            self._surroundings.command(command, self.scratch),
            stdin=streams,
            stdout=streams,
            stderr=subprocess.STDOUT,
            cwd=self.scratch,
            start_new_session=True,  # Ctrl-C is for us, and must not look like a student's crash
            env=self._surroundings.environment(self.scratch)
            | _SETTINGS
            | {language.VARIABLE: language.current()},
        )
        self.meter = Meter(self._process.pid)
        self._cleanup.callback(self._process.wait)
        self._cleanup.callback(self._process.kill)
        return self._process

    def breach(self, seconds: float) -> str:
        """The limit that is broken, or "". Ask again and again while waiting for the process."""
        if time.monotonic() - self._checked_at < POLL_SECONDS:
            return ""
        self._checked_at = time.monotonic()
        if self.meter.megabytes() > self._megabytes or self.meter.threads() > _MAX_THREADS:
            return "MemoryError"
        if self._surroundings.disk_is_full(self.scratch, self._process.pid):
            return "disk"
        return "timeout" if self.meter.seconds() > seconds else ""

    def close(self) -> None:
        self._cleanup.close()
