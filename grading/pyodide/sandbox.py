"""The portable sandbox: Pyodide under Deno, which has no permission for anything.

The student's files exist only in its memory. The scratch folder holds those that are on their way.
"""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from grading.harness.course import SLOWER, Assignment
from grading.harness.execution.meter import Meter
from grading.harness.execution.watched import Python, Surroundings, Watched, environment_in
from grading.harness.source.code import Code
from grading.harness.worker.wire import Sendable
from grading.sandbox.scratch import DISK_BYTES, disk_used, empty_folder, scratch_folder

from .image import files_in, inside, packed
from .needs import GIVEN, image_for
from .server import FILES, STAMPS, Server

_OWN_MEGABYTES = 450  # of Deno and its compiled code, beside Python's memory
_SHORTFALLS = {
    rb"can't start new thread": "has no threads",
    rb"does not support processes": "cannot start programs",
    rb"Maximum call stack size exceeded": "cannot recurse that deep",
    rb"Stack overflow (used": "cannot recurse that deep",
}
_NO_MODULE = re.compile(rb"(?:No module named|The module) '(\w+)")


class Portable(Surroundings):
    version, word_bits = (3, 14), 32

    def __init__(self, assignment: Assignment) -> None:
        super().__init__()
        self.assignment = assignment
        self.image_for = cache(partial(image_for, assignment))

    def warm_up(self, pythons: Sequence[Python]) -> None:
        for python in pythons:
            self.image_for(python)

    def watched(self, megabytes: float, starts_programs: bool = False) -> Watched:
        return _InDeno(self, megabytes)

    def sendable(self, code: Code) -> Sendable:
        return code.portable

    def inside(self, path: Path) -> str:
        return GIVEN if path == self.assignment.folder.parent else inside(path)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with scratch_folder() as folder:
            yield folder

    def environment(self, scratch: Path) -> dict[str, str]:
        return dict.fromkeys(("HOME", "TMPDIR"), inside(scratch))


class _SlowerMeter(Meter):
    def seconds(self) -> float:
        return super().seconds() / SLOWER

    def megabytes(self) -> float:
        return super().megabytes() - _OWN_MEGABYTES


class _InDeno(Watched):
    _surroundings: Portable
    _is_stuck = False

    def send(self, requests: Sequence[bytes]) -> None:
        if files := files_in(self.scratch):
            requests = [FILES + packed(files), *requests]
            empty_folder(self.scratch)
        super().send(requests)

    def receive(self, seconds: float) -> bytes | str:
        reply = super().receive(seconds)
        self._is_stuck |= isinstance(reply, str)
        if isinstance(reply, bytes) and b'"error"' in reply:
            self._note_shortfalls(reply)
        if reply == b"":
            with suppress(subprocess.TimeoutExpired):  # else that reply was too long
                status = self._server.process.wait(1)
                # When the student's code ends Python, js/worker.js has a last word.
                raise RuntimeError(f"Deno has ended, with the status {status}. Grade again.")
        return reply

    def files(self) -> object:
        self.send([STAMPS])
        return self.receive(1)

    def _start_python(self, python: Python, code: str) -> None:
        portable, scratch = self._surroundings, inside(self.scratch)
        limits = {"slower": SLOWER, "heapBytes": self._megabytes * 2**20, "diskBytes": DISK_BYTES}
        self._server = server = Server.starting(
            portable.image_for(python), scratch=scratch, **limits
        )
        self._cleanup.callback(lambda: server.end_python(self._is_stuck))
        self._pipes, self.meter = server.pipes, _SlowerMeter(server.process.pid)
        orders = [code, scratch, environment_in(portable, self.scratch)]
        self.meter.restart()
        data = FILES + packed(files_in(portable.assignment.tests / "data"))
        self._pipes.send([data, json.dumps(orders).encode()])

    def _disk_is_full(self) -> bool:
        return disk_used(self._server.home) > DISK_BYTES

    def _note_shortfalls(self, reply: bytes) -> None:
        found = [words for sign, words in _SHORTFALLS.items() if sign in reply]
        modules = (name.decode() for name in _NO_MODULE.findall(reply))
        found += [f"has no module {name}" for name in modules if find_spec(name)]
        self._surroundings.shortfalls.update(found)
