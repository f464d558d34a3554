"""The student's process's end of the pipes: a request is a length and that many bytes, and a
reply is one line of JSON."""

import json
import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from time import process_time, sleep  # whatever a test patches
from types import FrameType
from typing import Any, NoReturn

Reply = dict[str, Any]  # as outcome.py reads it
# It is shown the main thread's frame again and again, until it has a reply.
Look = Callable[[FrameType | None], Reply | None]


class Channel:
    def __init__(self) -> None:
        self.exit = os._exit  # the real one, whatever takes its place
        self.seconds = process_time
        self._main_thread = threading.get_ident()
        self._pending: SimpleQueue[bytes] = SimpleQueue()
        # The pipes move out of the way, so that no print can garble a reply.
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)

    def open(self, status: Look) -> None:
        """A request of length zero gets `status` at once, even while the main thread is busy."""
        threading.Thread(target=self._listen, args=[status], daemon=True).start()
        self.send({"ready": True})

    def watch(self, look: Look) -> None:
        """From time to time. Its reply is the last."""
        threading.Thread(target=lambda: self.end_with(self._watch(look, 0.05)), daemon=True).start()

    def end_with(self, reply: Reply) -> NoReturn:
        self.send(reply | {"ended": True})
        self.exit(0)

    def receive(self) -> bytes:
        return self._pending.get()

    def send(self, reply: Reply) -> None:
        self._replies.write(json.dumps(reply).encode("ascii") + b"\n")
        self._replies.flush()

    def _watch(self, look: Look, seconds: float) -> Reply:
        while (reply := look(sys._current_frames()[self._main_thread])) is None:
            sleep(seconds)
        return reply

    def _listen(self, status: Look) -> None:
        while header := self._requests.read(4):
            if request := self._requests.read(int.from_bytes(header)):
                self._pending.put(request)
            else:
                self.send(self._watch(status, 0.002))
        self.exit(0)  # the tests are gone
