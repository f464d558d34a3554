"""The student's process's end of the pipes: a request is a length and that many bytes, and a
reply is one line of JSON."""

import json
import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

Reply = dict[str, Any]  # as outcome.py reads it


class Channel:
    def __init__(self) -> None:
        self.exit = os._exit  # the real one, whatever takes its place
        self._pending: SimpleQueue[bytes] = SimpleQueue()
        # The pipes move out of the way, so that no print can garble a reply.
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard_stream in (0, 1, 2):
            os.dup2(nowhere, standard_stream)

    def open(self, status: Callable[[], Reply]) -> None:
        """A request of length zero gets `status` at once, even while the main thread is busy."""
        threading.Thread(target=self._listen, args=[status], daemon=True).start()
        self.send({"ready": True})

    def receive(self) -> bytes:
        return self._pending.get()

    def send(self, reply: Reply) -> None:
        self._replies.write(json.dumps(reply).encode("ascii") + b"\n")
        self._replies.flush()

    def _listen(self, status: Callable[[], Reply]) -> None:
        while header := self._requests.read(4):
            if request := self._requests.read(int.from_bytes(header)):
                self._pending.put(request)
            else:
                self.send(status())
        self.exit(0)  # the tests are gone
