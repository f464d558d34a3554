"""Runs inside Pyodide under Deno, in the place of harness/worker/channel.py."""

from __future__ import annotations

import json
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from grading.harness.worker.channel import Look, Reply

_ASKED, _TICK = 10, 12  # the signals that js/listener.js raises


class Channel:
    """There are no threads here, so signals do the looking."""

    def __init__(self, host: Any) -> None:
        self._host = host
        self.seconds = host.seconds

    def open(self, status: Look) -> None:
        self._on(_ASKED, status, self.send)
        self.send({"ready": True})

    def watch(self, look: Look) -> None:
        self._on(_TICK, look, self.end_with)

    def end_with(self, reply: Reply) -> NoReturn:
        self.send(reply | {"ended": True})
        raise SystemExit(self._host.exit())

    def receive(self) -> bytes:
        return bytes(self._host.receive().to_bytes())

    def send(self, reply: Reply) -> None:
        self._host.send(json.dumps(reply))

    def _on(self, number: int, look: Look, then: Callable[[Reply], None]) -> None:
        def handle(_: int, frame: FrameType | None) -> None:
            if (reply := look(frame)) is not None:
                then(reply)

        signal.signal(number, handle)


def serve(host: Any) -> None:
    code, scratch, environment = json.loads(host.receive().to_bytes())
    os.environ.update(environment)
    os.makedirs(scratch, exist_ok=True)  # noqa: PTH103
    os.chdir(scratch)
    sys.dont_write_bytecode = True
    exec(code, {"channel": Channel(host), "_worker": sys.modules["_worker"]})
