"""Confined Python programs that start at once, as copies of warm_parent.py. Linux only."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from .confine import Walls

_MESSAGE_BYTES = 32
# By its path, so that nothing else of the grader is imported.
_BOOTSTRAP = (
    "import sys; package = sys.modules['_sandbox'] = type(sys)('_sandbox');"
    f"package.__path__ = [{str(Path(__file__).parent)!a}]; from _sandbox.warm_parent import serve;"
    "exec(serve(int(sys.argv[1]), sys.argv[2]))"
)


class Copy:
    """As much of subprocess.Popen as the harness uses."""

    def __init__(self, to_parent: socket.socket) -> None:
        self._to_parent = to_parent
        self.has_ended = False
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        self.stdin: IO[bytes] | None = os.fdopen(ours_out, "wb")
        self.stdout: IO[bytes] | None = os.fdopen(ours_in, "rb")
        try:
            socket.send_fds(to_parent, [b"!"], [theirs_in, theirs_out])
        finally:
            os.close(theirs_in)
            os.close(theirs_out)
        self.pid = int(to_parent.recv(_MESSAGE_BYTES))

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            if not self.has_ended:
                os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        with suppress(OSError):  # the parent is gone, and its copy with it
            if not self.has_ended:
                self._to_parent.recv(_MESSAGE_BYTES)
        self.has_ended = True


class WarmParent:
    """It has one copy at a time. Both are killed when the *thread* that made this ends."""

    def __init__(
        self, options: Sequence[str], imports: str, environment: Mapping[str, str]
    ) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        arguments = [str(os.getpid()), imports]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, *options, "-c", _BOOTSTRAP, *arguments],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env=environment,
                start_new_session=True,
            )
        self._copy: Copy | None = None
        atexit.register(self.close)

    @property
    def is_free(self) -> bool:
        return self._process.poll() is None and (self._copy is None or self._copy.has_ended)

    def start(self, code: str, environment: Mapping[str, str], scratch: Path, walls: Walls) -> Copy:
        """Only while it `is_free`."""
        orders = code, str(scratch), dict(environment), walls.settings(scratch)
        self._copy = None
        try:
            copy = Copy(self._socket)
            assert copy.stdin
            copy.stdin.write(f"{json.dumps(orders)}\n".encode())
            copy.stdin.flush()
            self._copy = copy
        except (OSError, ValueError) as error:
            raise RuntimeError("The process for the student's code did not start.") from error
        finally:
            if self._copy is None:  # also after Ctrl-C: its answers would be out of step
                self.close()
        return copy

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._socket.close()
