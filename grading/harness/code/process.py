"""Talks to the process in which the student's file runs."""

import json
import marshal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from ..course import Assignment
from ..limits.watched import Python, Surroundings, Watched
from ..worker.channel import ANSWER
from ..worker.plain import parse
from ..worker.program import Program
from .scratch import copy_data

WORKER = Path(__file__).parents[1] / "worker"
_START_SECONDS = 30
# By its path, so that the course is not on sys.path.
IMPORT_WORKER = (
    "import sys; sys.modules['_worker'] = type(sys)('_worker');"
    f"sys.modules['_worker'].__path__ = [{str(WORKER)!a}]"
)
# With -S, site-packages is not on sys.path either.
_PYTHON = Python(("-S", "-P", "-X", "utf8"), f"{IMPORT_WORKER}; import _worker.server")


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
    fuel: int = 0  # used, in an experiment
    drawn: Any = ()  # by turtles, as in worker/turtles.py
    status: Any = None  # that a program gave to sys.exit
    # Of an operation, as in worker/objects.py:
    asks: Any = None  # it is not over, and calls back
    changed: Any = ()  # its operands
    chance: Any = None  # the state of `random` after it
    warned: Any = ""  # on stderr

    @property
    def last_steps(self) -> dict[int, int]:
        """When each line last ran, if worker/lines.py watched the call."""
        with suppress(TypeError, ValueError, OverflowError):
            return {int(line): int(step) for line, step in self.seen}
        return {}

    @classmethod
    def from_reply(cls, line: bytes | str) -> "Outcome":
        """The student's code can write to the pipe, so nothing about a reply is taken on trust."""
        with suppress(ValueError, TypeError, RecursionError, ArithmeticError, LookupError):
            outcome = cls(**parse(line))
            texts = (outcome.error, outcome.message, outcome.name, outcome.printed, outcome.shown)
            if all(type(text) is str for text in texts) and type(outcome.lines) is list:
                outcome.lines = [number for number in outcome.lines[:100] if type(number) is int]
                outcome.ended = bool(outcome.ended) or outcome.error == "MemoryError"
                outcome.size, outcome.fuel = len(line), int(outcome.fuel)
                return outcome
        return cls(error="died", ended=True)


# Gets a question, and the means to carry out operations meanwhile. It gives the answer.
Answerer = Callable[[Any, Callable[[Any], Outcome]], Any]


class OwnProcess:
    answerer: Answerer | None = None

    def __init__(self, assignment: Assignment, path: str, surroundings: Surroundings) -> None:
        megabytes = assignment.limits.megabytes
        module, given = Path(assignment.file).stem, str(assignment.folder.parent)
        code = f"from _worker.server import main; main{(path, module, given, str(megabytes))!a}"
        self._process = Watched(surroundings, megabytes)
        self.scratch = self._process.scratch
        copy_data(assignment, self.scratch)
        self._process.start_worker(_PYTHON, code, _START_SECONDS)

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        """Each request has its own `seconds`. None is answered after one that ends the process."""
        self._process.send(requests)
        outcomes: list[Outcome] = []
        while len(outcomes) < len(requests) and not (outcomes and outcomes[-1].ended):
            outcomes.append(self._receive(seconds))
        return outcomes

    def close(self) -> None:
        self._process.close()

    def _receive(self, seconds: float) -> Outcome:
        """The time that the test takes to answer questions counts too."""
        outcome, start, spent = self._next(seconds), time.process_time(), 0.0
        endings: list[Outcome] = []

        def tell(*answer: Any) -> None:
            self._process.send([ANSWER + marshal.dumps(answer)])

        def perform(story: object) -> Outcome:
            tell("perform", story)
            inner = endings[0] if endings else self._receive(seconds - spent)
            endings.extend([inner] if inner.ended else [])
            return inner

        while outcome.asks and self.answerer and not outcome.ended:
            spent += outcome.seconds
            answer = self.answerer(outcome.asks, perform)
            if (left := seconds - spent - (time.process_time() - start)) > 0:
                tell(*answer)
            outcome = endings[0] if endings else self._next(left)
        outcome.seconds += spent
        return outcome

    def _next(self, seconds: float) -> Outcome:
        reply = self._process.receive(seconds)
        outcome = Outcome.from_reply(reply) if isinstance(reply, bytes) else Outcome(error=reply)
        outcome.seconds = self._process.meter.restart()
        outcome.ended |= isinstance(reply, str)
        if reply in ("timeout", "MemoryError") and (line := self._process.status()):
            stuck = Outcome.from_reply(line)
            outcome.lines, outcome.variables = stuck.lines, stuck.variables
        return outcome


class ThisProcess:
    """For the debugger: the same requests and replies, with no limits and no protection."""

    answerer: Answerer | None = None

    def __init__(self, assignment: Assignment, path: str) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        copy_data(assignment, self.scratch)
        self._names = {Path(assignment.file).stem: ModuleType("")}
        with self._inside():
            self._program = Program(path, Path(assignment.file).stem)
            self._names = self._program.modules
        self._program.objects.send_and_wait = self._asked

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        with self._inside():
            return [self._answer(request) for request in requests]

    @contextmanager
    def _inside(self) -> Iterator[None]:
        """Its folder and its modules, which the tests and other programs must not meet."""
        before = dict(sys.modules)
        sys.modules.update(self._names)
        try:
            with chdir(self.scratch):
                yield
        finally:
            for name in self._names:
                sys.modules.pop(name, None)
            sys.modules.update({name: before[name] for name in self._names if name in before})

    def _answer(self, request: bytes) -> Outcome:
        outcome = Outcome.from_reply(json.dumps(self._program.answer(request)))
        if outcome.error in ("KeyboardInterrupt", "BdbQuit"):
            raise KeyboardInterrupt
        return outcome

    def _asked(self, question: dict[str, Any]) -> Any:
        def perform(story: Any) -> Outcome:
            return Outcome.from_reply(json.dumps(self._program.objects.perform(story)))

        assert self.answerer
        return self.answerer(question["asks"], perform)

    def close(self) -> None:
        self._folder.cleanup()
