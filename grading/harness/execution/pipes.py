"""The two pipes to a student's process. They have no timeout on Windows, so threads wait."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from typing import IO

from .meter import POLL_SECONDS

_MAX_LINE_BYTES = 8 * 2**20
_CHUNK_BYTES = 2**16
# Being woken for each reply costs more than most calls do. So while many are due, they pile up.
_MANY, _PILING_SECONDS = 8, 0.003


class Pipes:
    def __init__(self, requests: IO[bytes], replies: BufferedReader) -> None:
        self._requests: SimpleQueue[Sequence[bytes] | None] = SimpleQueue()
        self._chunks: SimpleQueue[bytes] = SimpleQueue()
        self._lines: deque[bytes] = deque()
        self._begun = bytearray()  # of the next line
        self._due = 0
        self._closed = False
        threading.Thread(target=self._write, args=[requests], daemon=True).start()
        threading.Thread(target=self._read, args=[replies], daemon=True).start()

    def send(self, requests: Sequence[bytes]) -> None:
        self._due = len(requests)
        self._requests.put(requests)

    def line(self, seconds: float) -> bytes | None:
        """None if none has come in time. Empty at the end, and for one that is too long."""
        deadline = time.monotonic() + seconds
        with suppress(Empty):
            while not self._lines and (left := deadline - time.monotonic()) > 0:
                self._take(self._chunks.get(timeout=left))
        return self._lines.popleft() if self._lines else None

    def close(self) -> None:
        self._closed = True
        self._requests.put(None)

    def _take(self, chunk: bytes) -> None:
        self._begun += chunk
        if not chunk or len(self._begun) > _MAX_LINE_BYTES:
            self._lines.append(b"")
        elif b"\n" in chunk:
            *lines, self._begun = self._begun.split(b"\n")
            self._lines += map(bytes, lines)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (requests := self._requests.get()) is not None:
                pipe.write(b"".join(part for e in requests for part in (len(e).to_bytes(4), e)))
                pipe.flush()

    def _read(self, pipe: BufferedReader) -> None:
        with pipe:
            chunk = b"\n"
            while chunk and not self._closed:
                self._chunks.put(chunk := pipe.read1(_CHUNK_BYTES))
                self._due -= chunk.count(b"\n")
                if self._due > _MANY:
                    time.sleep(_PILING_SECONDS)
                while self._chunks.qsize() * _CHUNK_BYTES > _MAX_LINE_BYTES and not self._closed:
                    time.sleep(POLL_SECONDS)  # a flood stays in the pipe
