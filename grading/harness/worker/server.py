"""The main loop of the student's process.

A request is a length and that many bytes; a reply is one line of JSON. A request of length
zero asks where the code is stuck.
"""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from types import ModuleType
from typing import NoReturn

from .program import Program, Reply


class Server:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._pending: SimpleQueue[bytes] = SimpleQueue()
        self._main_thread = threading.get_ident()
        self._exit = os._exit
        program.end_with = self._end_with
        # The pipes move out of the way, so that no print can garble a reply.
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)

    def serve(self) -> NoReturn:
        os._exit = lambda status: self._program.abort("SystemExit")
        threading.Thread(target=self._listen, daemon=True).start()
        self._send({"ready": True})
        while True:
            self._send(self._program.answer(self._pending.get()))

    def _listen(self) -> None:
        while header := self._requests.read(4):
            request = self._requests.read(int.from_bytes(header))
            if request:
                self._pending.put(request)
            else:
                self._send(self._stuck_at())
        self._exit(0)  # the tests are gone

    def _stuck_at(self) -> Reply:
        """The lines of the calls that do not return. The last of them holds the loop."""
        stacks = []
        for _ in range(12):
            stacks.append(self._program.own_frames(sys._current_frames()[self._main_thread]))
            time.sleep(0.002)
        lasting = [same[0] for same in zip(*stacks, strict=False) if len(set(same)) == 1]
        variables = self._program.variables(lasting[-1]) if lasting else []
        return {"lines": list(map(self._program.line_of, lasting[:100])), "variables": variables}

    def _end_with(self, reply: Reply) -> NoReturn:
        self._send(reply | {"ended": True})
        self._exit(0)

    def _send(self, reply: Reply) -> None:
        self._replies.write(json.dumps(reply).encode("ascii") + b"\n")
        self._replies.flush()


def main(path: str, module_name: str, assignments: str, megabytes: str) -> NoReturn:
    # The given code is importable, and the rest of the course is not.
    sys.modules["assignments"] = package = ModuleType("assignments")
    package.__path__ = [assignments]
    if sys.platform == "linux":  # elsewhere the limit is held from outside alone
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (int(float(megabytes) * 2**20),) * 2)
    Server(Program(path, module_name)).serve()
