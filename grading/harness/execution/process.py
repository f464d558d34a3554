"""Talks to the process in which the student's file runs."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from ..course import Assignment
from ..outcome import Outcome
from ..source.source import Source
from ..suite import Suite
from ..worker.program import Program
from .supplies import copy_data, file_stamps, package_folders
from .watched import Python, Surroundings

_START_SECONDS = 30
_PYTESTS_MEGABYTES = 32
_CURRENT_TEST = "PYTEST_CURRENT_TEST"
# With -S, site-packages is not on sys.path either.
PYTHON = Python(("-S", "-P", "-X", "utf8"), "import _worker.server")


class OwnProcess:
    def __init__(
        self, assignment: Assignment, path: str, surroundings: Surroundings, suite: Suite | None
    ) -> None:
        megabytes = assignment.limits.megabytes + (_PYTESTS_MEGABYTES if suite else 0)
        module, given = Path(assignment.file).stem, surroundings.inside(assignment.folder.parent)
        code = f"_worker.server.main(channel, *{(path, module, given, megabytes)!a})"
        self._process = surroundings.watched(megabytes, bool(suite and suite.starts_programs))
        self.scratch, self.files = self._process.scratch, self._process.files
        copy_data(assignment, self.scratch)
        self._process.start_worker(with_pytest() if suite else PYTHON, code, _START_SECONDS)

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
        reply = self._process.receive(seconds)
        outcome = Outcome.from_reply(reply) if isinstance(reply, bytes) else Outcome(error=reply)
        outcome.cost.seconds = self._process.meter.restart()
        outcome.ended |= isinstance(reply, str)
        if reply in ("timeout", "MemoryError") and (line := self._process.status()):
            outcome.crash = Outcome.from_reply(line).crash
        return outcome


def with_pytest() -> Python:
    more = f"sys.path += {package_folders()!a}; sys.dont_write_bytecode = True"
    return Python(PYTHON.options, f"{PYTHON.imports}; {more}; import _worker.witness")


class Room:
    """A folder within this process, with a sys.path and some modules of its own."""

    def __init__(self, assignment: Assignment, suite: Suite | None) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        copy_data(assignment, self.scratch)
        self.names = {Path(assignment.file).stem}  # of its modules and packages
        if suite:
            self.names |= {Path(name).stem for name in [*suite.texts, *assignment.given]}
            self.names |= {path.name for path in suite.folder.glob("*/")} - {"__pycache__"}
            self.names |= {"tests", *suite.place.parts[:1], *suite.file.parts[:1]}
        self._own: tuple[Any, ...] = {}, sys.path[:], sys.meta_path[:], None

    @contextmanager
    def entered(self) -> Iterator[None]:
        outer = self._swap(*self._own)
        try:
            with chdir(self.scratch):
                yield
        finally:
            self._own = self._swap(*outer)

    def files(self) -> object:
        return file_stamps(self.scratch)

    def close(self) -> None:
        self._folder.cleanup()

    def _swap(self, modules: Any, path: Any, finders: Any, test: str | None) -> tuple[Any, ...]:
        names = list(sys.modules.keys() & self.names)
        packages = tuple(f"{name}." for name in names)
        names += [name for name in list(sys.modules) if name.startswith(packages)] if names else []
        taken = {name: sys.modules.pop(name) for name in names}
        before = taken, sys.path, sys.meta_path, os.environ.pop(_CURRENT_TEST, None)
        sys.modules.update(modules)
        sys.path, sys.meta_path = path, finders
        os.environ.update({_CURRENT_TEST: test} if test else {})
        return before


class ThisProcess(Room):
    """For the debugger: the same requests and replies, with no limits and no protection."""

    def __init__(self, assignment: Assignment, source: Source, suite: Suite | None) -> None:
        super().__init__(assignment, suite)
        self.names |= source.helpers.keys()
        with self.entered():
            self._program = Program(source.path, Path(assignment.file).stem)

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        with self.entered():
            return [self._answer(request) for request in requests]

    def _answer(self, request: bytes) -> Outcome:
        outcome = Outcome.from_reply(json.dumps(self._program.answer(request)))
        if outcome.error in ("KeyboardInterrupt", "BdbQuit"):
            raise KeyboardInterrupt
        return outcome
