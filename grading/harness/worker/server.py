"""The main loop of the process that runs a student's file."""

import os
import sys
import threading
from contextlib import suppress
from time import process_time, sleep  # whatever a test patches
from types import FrameType, ModuleType
from typing import NoReturn

from .channel import Channel, Reply
from .program import Program


class Server:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._has_tests = "pytest" in sys.modules
        self._channel = Channel()
        self._main_thread = threading.get_ident()
        program.end_with = self._end_with

    def serve(self) -> NoReturn:
        os._exit = lambda status: self._program.abort("SystemExit")
        self._channel.open(status=self._stuck_at)
        if self._has_tests:
            threading.Thread(target=self._time_calls, daemon=True).start()
        while True:
            self._channel.send(self._program.answer(self._channel.receive()))

    def _stuck_at(self) -> Reply:
        stacks = []
        for _ in range(12):
            stacks.append(self._program.own_frames(sys._current_frames()[self._main_thread]))
            sleep(0.002)
        return self._program.stuck_at(stacks)

    def _time_calls(self) -> None:
        """The limit outside is that of a whole test. One call within it is stopped sooner."""
        call, since = list[FrameType](), 0.0
        while True:
            sleep(0.05)
            now = self._program.own_frames(sys._current_frames()[self._main_thread])[:1]
            if not now or now != call:
                call, since = now, process_time()
            elif 0 < self._program.seconds_per_call < process_time() - since:
                self._end_with({"error": "timeout"} | self._stuck_at())

    def _end_with(self, reply: Reply) -> NoReturn:
        self._channel.send(reply | {"ended": True})
        self._channel.exit(0)


def main(path: str, module_name: str, assignments: str, megabytes: str) -> NoReturn:
    # The given code is importable, and the rest of the course is not.
    sys.modules["assignments"] = package = ModuleType("assignments")
    package.__path__ = [assignments]
    if sys.platform == "linux":  # elsewhere the limit is held from outside alone
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (int(float(megabytes) * 2**20),) * 2)
    Server(Program(path, module_name)).serve()
