"""Notes when each line of a call last ran."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from .plain import Reply

MAX_STEPS = 200_000


def follow_lines(
    run: Callable[[], Reply],
    line_of: Callable[[FrameType], int],
    stop: Callable[[str, Reply], NoReturn],
) -> Reply:
    last: dict[int, int] = {}
    count = 0

    def on_event(frame: FrameType, event: str, _: object) -> Any:
        nonlocal count
        if event == "line":
            last[line_of(frame)] = count = count + 1
            if count >= MAX_STEPS:
                stop("timeout", {"seen": list(last.items())})
        return on_event if event != "call" or line_of(frame) else None

    sys.settrace(on_event)
    try:
        reply = run()
    finally:
        sys.settrace(None)
    return reply | {"seen": list(last.items())}
