"""The screen and the keyboard of one call."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

FEW_BYTES, MANY_BYTES = 1000, 100_000


class FirstBytes(io.RawIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    def __init__(self, room: int, echo: Any = None) -> None:
        self.kept, self._room, self._echo = bytearray(), room, echo

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self.kept += data[: self._room - len(self.kept)]
        if self._echo:
            self._echo.write(bytes(data).decode("utf-8", "replace"))
        return len(data)


def text_stream(raw: FirstBytes, at_once: bool = False) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "replace", "\n", at_once)


class _TypedBytes(io.RawIOBase):
    """sys.stdin.buffer takes one line at a time."""

    def __init__(self, console: "Console") -> None:
        self._console, self._rest = console, b""

    def readable(self) -> bool:
        return True

    def readinto(self, room: Any) -> int:
        line = self._rest or self._console.readline().encode()
        taken, self._rest = line[: len(room)], line[len(room) :]
        room[: len(taken)] = taken
        return len(taken)


class Console(io.StringIO):
    """It stands in for sys.stdin. With `typed` None, nobody is at the keyboard."""

    def __init__(
        self, typed: list[str] | None, room: int, give_up: Callable[[], NoReturn] | None
    ) -> None:
        """Without `give_up`, the call runs in the test's process, where a debugger needs both."""
        super().__init__()
        self._typed, self._give_up = typed, give_up
        self._screen = FirstBytes(room, echo=None if give_up else sys.stdout)
        self._output = text_stream(self._screen, at_once=not give_up)
        self._questions: list[tuple[int, int, str | None]] = []  # a prompt's place, and the answer
        self._pauses = 0
        self._ends = 0  # how often the input has run out
        self.last_words = ""  # of sys.exit
        self.buffer = io.BufferedReader(_TypedBytes(self))  # type: ignore[misc]

    @contextmanager
    def attached(self) -> Iterator[None]:
        before = sys.stdin, sys.stdout, sys.stderr
        sys.stdout = self._output
        # A warning is no part of a dialogue.
        sys.stderr = self._output if self._typed is None else text_stream(FirstBytes(0))
        if self._give_up or self._typed is not None:
            sys.stdin = self
        try:
            yield
        finally:
            self._position()
            sys.stdin, sys.stdout, sys.stderr = before

    def input(self, prompt: object = "", is_a_pause: bool = False) -> str:
        """One whose answer is thrown away needs no line, as with "Press Enter to end"."""
        if is_a_pause and self._typed is not None and not self._has_more() and self._pauses < 3:
            self._pauses += 1
            return ""
        start = self._position()
        print(prompt, end="")
        if not (line := self._next_line(start)):
            raise EOFError("EOF when reading a line")
        return line[:-1]

    def readline(self, *_: object) -> str:  # type: ignore[override]
        return self._next_line(self._position())

    def readlines(self, *_: object) -> list[str]:  # type: ignore[override]
        return list(iter(self.readline, ""))

    def read(self, *_: object) -> str:
        return "".join(self.readlines())

    def __next__(self) -> str:  # type: ignore[override]
        return self.readline() or next(iter(()))

    def report(self) -> dict[str, Any]:
        """What was printed. A turn is what came before a prompt, the prompt, and the answer."""
        self._position()
        turns, done = [], 0

        def text(start: int, end: int | None = None) -> str:
            return self._screen.kept[start:end].decode("utf-8", "replace")

        for start, end, line in self._questions:
            turns.append([text(done, start), text(start, end), line])
            done = end
        if self.last_words:  # like a line before a question, they count if they are expected
            turns += [[text(done) + self.last_words + "\n", "", None], ["", "", ""]]
        elif turns:
            turns.append([text(done), "", ""])
        return {"printed": text(0), "turns": turns}

    def _next_line(self, prompt_start: int) -> str:
        """At the end, a program gets one chance to notice. A bare `except:` would ask for ever."""
        line = self._typed[len(self._questions)] if self._typed and self._has_more() else None
        if self._ends < 2:
            self._questions.append((prompt_start, self._position(), line))
        if line is not None:
            return f"{line}\n"
        self._ends += 1
        if self._give_up and (self._typed is None or self._ends > 2):
            self._give_up()
        return ""

    def _has_more(self) -> bool:
        return not self._ends and len(self._questions) < len(self._typed or ())

    def _position(self) -> int:
        with suppress(ValueError):  # the student's code took the stream apart
            self._output.flush()
        return len(self._screen.kept)
