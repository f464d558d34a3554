"""Talks to the process in which the student's file runs."""

import json
import marshal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ..course import Assignment
from ..outcome import Outcome
from ..worker.channel import ANSWER
from ..worker.program import Program
from .supplies import copy_data
from .watched import Python, Surroundings, Watched

WORKER = Path(__file__).parents[1] / "worker"
_START_SECONDS = 30
# By its path, so that the course is not on sys.path.
IMPORT_WORKER = (
    "import sys; sys.modules['_worker'] = type(sys)('_worker');"
    f"sys.modules['_worker'].__path__ = [{str(WORKER)!a}]"
)
# With -S, site-packages is not on sys.path either.
_PYTHON = Python(("-S", "-P", "-X", "utf8"), f"{IMPORT_WORKER}; import _worker.server")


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

        while outcome.effects.asks and self.answerer and not outcome.ended:
            spent += outcome.cost.seconds
            answer = self.answerer(outcome.effects.asks, perform)
            if (left := seconds - spent - (time.process_time() - start)) > 0:
                tell(*answer)
            outcome = endings[0] if endings else self._next(left)
        outcome.cost.seconds += spent
        return outcome

    def _next(self, seconds: float) -> Outcome:
        reply = self._process.receive(seconds)
        outcome = Outcome.from_reply(reply) if isinstance(reply, bytes) else Outcome(error=reply)
        outcome.cost.seconds = self._process.meter.restart()
        outcome.ended |= isinstance(reply, str)
        if reply in ("timeout", "MemoryError") and (line := self._process.status()):
            outcome.crash = Outcome.from_reply(line).crash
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
