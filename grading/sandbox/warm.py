"""Confined Python programs that start at once, as copies of warm_parent.py. Linux only."""

import atexit
import json
import os
import select
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from .confine import rules_for, settings_for

_START_SECONDS = 60
# By its path, so that nothing else of the grader is imported.
_BOOTSTRAP = (
    "import sys; package = sys.modules['_sandbox'] = type(sys)('_sandbox');"
    "package.__path__ = [sys.argv[1]]; from _sandbox.warm_parent import serve;"
    "exec(serve(int(sys.argv[2]), sys.argv[3]))"
)


class WarmParent:
    """It has one copy at a time. Both are killed when the *thread* that made this ends."""

    def __init__(self, imports: str, environment: Mapping[str, str]) -> None:
        arguments = [str(Path(__file__).parent), str(os.getpid()), imports]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd="/",
            env=environment,
            start_new_session=True,
        )
        self._copy: Copy | None = None
        atexit.register(self.close)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def start(
        self,
        code: str,
        *,
        environment: Mapping[str, str],
        scratch: Path,
        readable: Sequence[Path],
        hidden: Sequence[Path],
        megabytes: float,
        cpu_seconds: float,
    ) -> "Copy | None":
        """Run the code as `confined` would. None if this parent is busy or cannot fork."""
        if not self.is_alive or (self._copy and self._copy.poll() is None):
            return None
        order = {
            "code": code,
            "scratch": str(scratch),
            "environment": dict(environment),
            "settings": settings_for(megabytes, cpu_seconds, starts_a_program=False),
            "rules": rules_for(scratch, readable, hidden),
        }
        self._copy = None
        try:
            with suppress(OSError, ValueError):
                assert self._process.stdin
                self._process.stdin.write(f"{json.dumps(order)}\n".encode())
                self._copy = Copy(int(self.answer(_START_SECONDS) or b""), self)
        finally:
            if self._copy is None:  # also after Ctrl-C: its answers would be out of step
                self.close()
        return self._copy

    def answer(self, seconds: float | None) -> bytes | None:
        """The next line, or None if it has not come in time."""
        assert self._process.stdout
        if self._process.stdout.closed:
            return b""
        waiting = select.poll()
        waiting.register(self._process.stdout, select.POLLIN)
        is_there = waiting.poll(None if seconds is None else seconds * 1000)
        return self._process.stdout.readline() if is_there else None

    def close(self) -> None:
        with self._process:
            self._process.kill()


class Copy:
    """As much of subprocess.Popen as the harness uses. Its exit status is not known."""

    def __init__(self, pid: int, parent: WarmParent) -> None:
        self.pid = pid
        self._parent = parent
        self._has_ended = False

    def poll(self) -> int | None:
        self._has_ended = self._has_ended or self._parent.answer(0) is not None
        return 0 if self._has_ended else None

    def kill(self) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> int:
        self._has_ended = self._has_ended or self._parent.answer(None) is not None
        return 0
