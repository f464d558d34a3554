"""The main loop of the process that runs a student's file."""

import os
import sys
from contextlib import suppress
from types import FrameType, ModuleType
from typing import NoReturn

from .channel import Channel, Reply
from .program import Program

_LOOKS = 12  # at the stack, to see which calls do not return


class Stuck:
    """A Look that finds where the student's code is stuck."""

    def __init__(self, program: Program, looks: int = _LOOKS) -> None:
        self._program, self._looks = program, looks
        self._stacks: list[list[FrameType]] = []

    def __call__(self, frame: FrameType | None) -> Reply | None:
        self._stacks.append(self._program.own_frames(frame))
        return self._program.stuck_at(self._stacks) if len(self._stacks) >= self._looks else None


class _SlowCall:
    """The limit outside is that of a whole test. This Look stops one call within it sooner."""

    def __init__(self, program: Program, channel: Channel) -> None:
        self._program, self._seconds = program, channel.seconds
        self._call, self._since, self._stuck = list[FrameType](), 0.0, Stuck(program)

    def __call__(self, frame: FrameType | None) -> Reply | None:
        now = self._program.own_frames(frame)[:1]
        if not now or now != self._call:
            self._call, self._since, self._stuck = now, self._seconds(), Stuck(self._program, 4)
        elif 0 < self._program.seconds_per_call < self._seconds() - self._since:
            return (place := self._stuck(frame)) and place | {"error": "timeout"}
        return None


def main(channel: Channel, path: str, module: str, assignments: str, megabytes: float) -> NoReturn:
    # The given code is importable, and the rest of the course is not.
    sys.modules["assignments"] = package = ModuleType("assignments")
    package.__path__ = [assignments]
    if sys.platform == "linux":  # elsewhere the limit is held from outside alone
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (int(megabytes * 2**20),) * 2)
    program = Program(path, module)
    program.end_with = channel.end_with
    os._exit = lambda status: program.abort("SystemExit")
    if "pytest" in sys.modules:
        channel.watch(_SlowCall(program, channel))
    channel.open(status=Stuck(program))
    while True:
        channel.send(program.answer(channel.receive()))
