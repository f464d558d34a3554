"""Nothing can wait for a key here. So code that asks for a line ends, and runs again with it."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from grading.harness.execution.in_browser import ending


class Keyboard(io.TextIOBase):
    def __init__(self, typed: list[str], end: Callable[[], object]) -> None:
        self._typed, self._end, self.is_waiting = typed, end, False

    def readline(self, *_: object) -> str:  # type: ignore[override]
        if not self._typed:
            self.is_waiting = True
            self._end()
        print(line := self._typed.pop(0))
        return f"{line}\n"


@contextmanager
def typing(typed: list[str], is_theirs: Callable[[str], bool]) -> Iterator[Keyboard]:
    with ending(is_theirs) as end:
        before, sys.stdin = sys.stdin, (keyboard := Keyboard(typed, end))
        try:
            yield keyboard
        finally:
            sys.stdin = before
