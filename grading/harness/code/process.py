"""Talks to the process in which the student's file runs."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import Any

from ..course import Assignment
from ..limits.meter import POLL_SECONDS
from ..limits.watched import Surroundings, Watched
from ..worker.plain import parse
from ..worker.program import Program
from .pipes import Pipes
from .scratch import copy_data

WORKER = Path(__file__).parents[1] / "worker"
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
        command = [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOTSTRAP, str(WORKER), path]
        command += [Path(assignment.file).stem, str(assignment.folder.parent), str(megabytes)]
        self._process = Watched(surroundings, megabytes)
        self.scratch = self._process.scratch
        copy_data(assignment, self.scratch)
        process = self._process.start(command, subprocess.PIPE)
        assert process.stdin and isinstance(process.stdout, BufferedReader)
        self._pipes = Pipes(process.stdin, process.stdout)
        greeting = self._wait(_START_SECONDS)
        if greeting != b'{"ready": true}':
            self.close()
            raise RuntimeError(f"The process for the student's code did not start: {greeting!r}")

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        """Each request has its own `seconds`. None is answered after one that ends the process."""
        self._process.meter.restart()
        self._pipes.send(requests)
        outcomes: list[Outcome] = []
        while len(outcomes) < len(requests) and not (outcomes and outcomes[-1].ended):
            outcomes.append(self._receive(seconds))
        return outcomes

    def close(self) -> None:
        self._process.close()
        self._pipes.close()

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
            if (line := self._pipes.line(POLL_SECONDS)) is not None:
                return line
        return Outcome(error=breach, ended=True)

    def _stuck_at(self) -> Outcome:
        """Not through `_wait`, for which a process over its memory is past asking."""
        self._pipes.send([b""])
        line = self._pipes.line(seconds=1)
        return Outcome.from_reply(line) if line else Outcome()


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
