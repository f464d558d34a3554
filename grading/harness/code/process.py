"""Talks to the process in which the student's file runs."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO, Any

from ..course import Assignment
from ..limits.meter import POLL_SECONDS
from ..limits.watched import Surroundings, Watched
from ..worker.plain import parse
from ..worker.program import Program
from .scratch import copy_data

WORKER = Path(__file__).parents[1] / "worker"
_MAX_REPLY_BYTES = 8 * 2**20
_START_SECONDS = 30
# Imports the worker by its path, so that neither the course nor site-packages is on sys.path.
_BOOTSTRAP = (
    "import sys; worker = sys.modules['_worker'] = type(sys)('_worker');"
    "worker.__path__ = [sys.argv[1]]; from _worker.server import main; main(*sys.argv[2:])"
)


@dataclass
class Outcome:
    """What came of one request."""

    value: Any = None
    error: str = ""  # the name of an exception, or "input", "timeout", "slow", "disk" or "died"
    message: str = ""
    name: str = ""  # the one that a NameError or AttributeError is about
    lines: list[int] = field(default_factory=list)  # the student's stack, outermost first
    printed: str = ""
    used_random: bool = False
    ended: bool = False  # the process is of no more use
    seconds: float = 0
    size: int = 0  # of the reply, in bytes
    shown: str = ""  # the value, before it became plain data
    variables: Any = ()  # of the call that failed, as in worker/snapshots.py
    columns: Any = ()  # of the expression that failed, in its line
    seen: Any = None  # by whatever watched the call; after an exception, the names of its classes
    turns: Any = ()  # of a dialogue, as in worker/console.py

    @classmethod
    def from_reply(cls, line: bytes | str) -> "Outcome":
        """The student's code can write to the pipe, so nothing about a reply is taken on trust."""
        with suppress(ValueError, TypeError, RecursionError):
            outcome = cls(**parse(line))
            texts = (outcome.error, outcome.message, outcome.name, outcome.printed, outcome.shown)
            if all(type(text) is str for text in texts) and type(outcome.lines) is list:
                outcome.lines = [number for number in outcome.lines[:100] if type(number) is int]
                outcome.ended = bool(outcome.ended) or outcome.error == "MemoryError"
                outcome.size = len(line)
                return outcome
        return cls(error="died", ended=True)


class OwnProcess:
    def __init__(self, assignment: Assignment, path: str, surroundings: Surroundings) -> None:
        megabytes = assignment.limits.megabytes
        self._requests: SimpleQueue[Sequence[bytes] | None] = SimpleQueue()
        self._replies: Queue[bytes] = Queue(maxsize=8)
        self._closed = False
        command = [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOTSTRAP, str(WORKER), path]
        command += [Path(assignment.file).stem, str(assignment.folder.parent), str(megabytes)]
        self._process = Watched(surroundings, megabytes)
        self.scratch = self._process.scratch
        copy_data(assignment, self.scratch)
        pipes = self._process.start(command, subprocess.PIPE)
        # Pipes have no timeout on Windows, so threads do the waiting.
        threading.Thread(target=self._write, args=[pipes.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[pipes.stdout], daemon=True).start()
        greeting = self._wait(_START_SECONDS)
        if greeting != b'{"ready": true}\n':
            self.close()
            raise RuntimeError(f"The process for the student's code did not start: {greeting!r}")

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        """Each request has its own `seconds`. None is answered after one that ends the process."""
        self._process.meter.restart()
        self._requests.put(requests)
        outcomes: list[Outcome] = []
        while len(outcomes) < len(requests) and not (outcomes and outcomes[-1].ended):
            outcomes.append(self._receive(seconds))
        return outcomes

    def close(self) -> None:
        self._closed = True
        self._process.close()
        self._requests.put(None)
        while not self._replies.empty():  # frees the reading thread
            self._replies.get()

    def _receive(self, seconds: float) -> Outcome:
        reply = self._wait(seconds)
        outcome = reply if isinstance(reply, Outcome) else Outcome.from_reply(reply)
        outcome.seconds = self._process.meter.restart()
        if isinstance(reply, Outcome) and reply.error in ("timeout", "MemoryError"):
            stuck = self._stuck_at()
            outcome.lines, outcome.variables = stuck.lines, stuck.variables
        return outcome

    def _wait(self, seconds: float) -> bytes | Outcome:
        while not (breach := self._process.breach(seconds)):
            with suppress(Empty):
                return self._replies.get(timeout=POLL_SECONDS)
        return Outcome(error=breach, ended=True)

    def _stuck_at(self) -> Outcome:
        """Not through `_wait`, for which a process over its memory is past asking."""
        self._requests.put([b""])
        with suppress(Empty):
            return Outcome.from_reply(self._replies.get(timeout=1))
        return Outcome()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (requests := self._requests.get()) is not None:
                pipe.writelines(len(request).to_bytes(4) + request for request in requests)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            line = b"\n"
            while line and not self._closed:
                line = pipe.readline(_MAX_REPLY_BYTES)
                self._replies.put(line)


class ThisProcess:
    """For the debugger: the same requests and replies, with no limits and no protection."""

    def __init__(self, assignment: Assignment, path: str) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        copy_data(assignment, self.scratch)
        with chdir(self.scratch):
            self._program = Program(path, Path(assignment.file).stem)

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        with chdir(self.scratch):
            return [self._answer(request) for request in requests]

    def _answer(self, request: bytes) -> Outcome:
        outcome = Outcome.from_reply(json.dumps(self._program.answer(request)))
        if outcome.error in ("KeyboardInterrupt", "BdbQuit"):
            raise KeyboardInterrupt
        return outcome

    def close(self) -> None:
        self._folder.cleanup()
