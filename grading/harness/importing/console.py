"""A test that has replaced input, print or sys.stdin sits at the student's keyboard and screen."""

import builtins
import io
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import BuiltinFunctionType
from typing import Any

from ..dialogue import turns_of
from ..outcome import Outcome

NAMES = ("input", "print")


class Terminal:
    def __init__(self, module_names: Mapping[str, Any]) -> None:
        self._names = module_names

    def replacement(self, name: str) -> Callable[..., Any] | None:
        function = self._names.get(name) or getattr(builtins, name)
        return None if isinstance(function, BuiltinFunctionType) else function

    def patched(self) -> tuple[str, ...]:
        is_typing = {"input": isinstance(sys.stdin, io.StringIO), "print": False}
        return tuple(name for name in NAMES if self.replacement(name) or is_typing[name])

    def read(self, prompt: str) -> str | None:
        if not (function := self.replacement("input")):
            line = sys.stdin.readline()
            return line.removesuffix("\n") if line else None
        with suppress(StopIteration, EOFError, IndexError):
            return str(function(prompt))
        return None

    def echo(self, outcome: Outcome) -> None:
        """Where capsys and redirect_stdout find it. A replaced input prints no prompt."""
        printed = outcome.screen.printed
        if self.replacement("input"):
            printed = "".join(
                turn[0] for turn in turns_of(outcome.screen.printed, outcome.screen.turns)
            )
        for stream, text in ((sys.stdout, printed), (sys.stderr, str(outcome.screen.warned))):
            with suppress(UnicodeError):
                stream.write(text)
