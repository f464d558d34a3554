"""The student's file in a browser, where Python has only one process and no threads.

The page's worker gives us the module `page`, which raises a signal when a limit is broken. A bare
`except:` would swallow one exception, so from then on each of the student's lines raises another.
"""

import json
import marshal
import os
import random
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from types import CodeType, FrameType
from typing import Any, NoReturn

from ..course import SLOWER, Assignment
from ..outcome import Outcome
from ..source.source import Source
from ..suite import Suite
from ..worker.channel import Reply
from ..worker.server import Stuck
from .process import ThisProcess

_TOOL = 4  # a free number of sys.monitoring's


class Ended(BaseException):
    pass


@contextmanager
def ending(is_theirs: Callable[[str], bool]) -> Iterator[Callable[[], NoReturn]]:
    """Gives a function that ends all code from the files that are theirs, whatever it catches."""
    monitoring: Any = vars(sys)["monitoring"]

    def on_line(code: CodeType, _: int) -> None:
        if is_theirs(code.co_filename):
            raise Ended

    def end() -> NoReturn:
        if not monitoring.get_tool(_TOOL):
            monitoring.use_tool_id(_TOOL, __name__)
        monitoring.register_callback(_TOOL, monitoring.events.LINE, on_line)
        monitoring.set_events(_TOOL, monitoring.events.LINE)
        raise Ended

    try:
        with suppress(Ended):
            yield end
    finally:
        if monitoring.get_tool(_TOOL):
            monitoring.set_events(_TOOL, 0)


class InBrowser(ThisProcess):
    def __init__(self, assignment: Assignment, source: Source, suite: Suite | None) -> None:
        super().__init__(assignment, source, suite)
        self.names.add("__main__")
        self._page: Any = import_module("page")
        self._limits = assignment.limits
        self._program.end_with = self._end_with

    def ask(self, requests: Sequence[bytes], seconds: float) -> list[Outcome]:
        outcomes: list[Outcome] = []
        self._test = os.environ.get("PYTEST_CURRENT_TEST")
        kept = random.getstate(), sys.getrecursionlimit(), os._exit
        signal.signal(signal.SIGINT, self._on_signal)
        os._exit = lambda status: self._program.abort("SystemExit")
        try:
            with self.entered():
                while requests[len(outcomes) :] and not (outcomes and outcomes[-1].ended):
                    outcomes.append(self._limited(requests[len(outcomes)], seconds))
        finally:
            random.setstate(kept[0])
            sys.setrecursionlimit(kept[1])
            os._exit = kept[2]
        return outcomes

    def _limited(self, request: bytes, seconds: float) -> Outcome:
        """Code that Python cannot interrupt ends the worker. The next one is told where."""
        place, statements, _, variables, *_ = marshal.loads(request)
        where = variables.get("number") if place == "test" else self._test
        where = [*statements.co_lines()][-1:] if place == "top level" else where
        is_suspect = seconds < self._limits.seconds_per_call  # of hanging, like an earlier call
        if error := self._page.arm(
            f"{place} {where}", seconds * SLOWER, self._limits.megabytes, is_suspect
        ):
            return Outcome(error=error, ended=True)
        self._stuck = Stuck(self._program)
        self._last_words: Reply = {}
        start, reply = time.monotonic(), Reply()
        with ending(self._program.is_own_file) as self._end:
            try:
                reply = self._program.answer(request)
            finally:
                self._page.disarm()
        outcome = Outcome.from_reply(json.dumps(self._last_words or reply))
        outcome.cost.seconds = (time.monotonic() - start) / SLOWER
        return outcome

    def _on_signal(self, _: int, frame: FrameType | None) -> None:
        error = self._page.breach()
        if place := (Stuck(self._program, 1) if error == "MemoryError" else self._stuck)(frame):
            self._end_with({"error": error} | place)

    def _end_with(self, reply: Reply) -> NoReturn:
        self._page.disarm()
        self._last_words = self._last_words or reply | {"ended": True}
        self._end()
