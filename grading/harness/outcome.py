"""What came of one request to the student's process."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .worker.wire import decode

_BASE64 = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]{,500000}")  # of a PNG


@dataclass
class Crash:
    """Where the code stood when it failed, or was stopped."""

    message: str = ""
    name: str = ""  # the one that a NameError or AttributeError is about
    lines: list[int] = field(default_factory=list)  # the student's stack, outermost first
    variables: dict[str, Any] = field(default_factory=dict)  # snapshots
    columns: Any = ()  # of the expression that failed, in its line
    classes: Any = ()  # the names of the exception's
    caller: Any = ()  # the file, the line and the variables of a teacher's own test


@dataclass
class Screen:
    printed: str = ""
    turns: Any = ()  # of a dialogue, as in worker/console.py
    drawn: Any = ()  # by turtles, as in worker/turtles.py
    plots: list[str] = field(default_factory=list)  # each a PNG, in Base64
    warned: str = ""  # on the stderr of a program that a test has started


@dataclass
class Cost:
    seconds: float = 0
    size: int = 0  # of the reply, in bytes
    fuel: int = 0  # in an experiment


@dataclass
class Outcome:
    value: Any = None
    shown: str = ""  # the value, before it became plain data
    error: str = ""  # the name of an exception, or "input", "timeout", "slow", "disk" or "died"
    ended: bool = False  # the process is of no more use
    used_random: bool = False
    seen: Any = None  # by whatever watched the call
    crash: Crash = field(default_factory=Crash)
    screen: Screen = field(default_factory=Screen)
    cost: Cost = field(default_factory=Cost)

    @property
    def last_steps(self) -> dict[int, int]:
        """When each line last ran, if the lines were watched."""
        with suppress(TypeError, ValueError, OverflowError):
            return {int(line): int(step) for line, step in self.seen}
        return {}

    @classmethod
    def from_reply(cls, line: bytes | str) -> "Outcome":
        """The student's code can write to the pipe, so nothing about a reply is taken on trust."""
        outcome = cls(cost=Cost(size=len(line)))
        try:
            for name, value in json.loads(line).items():
                outcome._take(name, value)
        except Exception:
            return cls(error="died", ended=True)
        outcome.ended |= outcome.error == "MemoryError"
        return outcome

    def _take(self, name: str, value: Any) -> None:
        match name, value:
            case "plain", _:
                self.value = decode(value)
            case "ended" | "used_random", _:
                setattr(self, name, bool(value))
            case "fuel", int():
                self.cost.fuel = value
            case "lines", list():
                self.crash.lines = [number for number in value[:100] if type(number) is int]
            case "plots", list():
                self.screen.plots = [each for each in value[:4] if _BASE64.fullmatch(each)]
            case "variables", _:
                self.crash.variables = dict(decode(value))
            case ("value" | "seen", _) | ("shown" | "error", str()):
                setattr(self, name, value)
            case ("columns" | "classes" | "caller", list()) | ("message" | "name", str()):
                setattr(self.crash, name, value)
            case ("turns" | "drawn", _) | ("printed" | "warned", str()):
                setattr(self.screen, name, value)
            case _:
                raise ValueError(name)
