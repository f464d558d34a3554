"""A running Deno, which serves one Python after another. js/serve.js is its side."""

import atexit
import json
import secrets
from contextlib import ExitStack, suppress
from pathlib import Path

from grading.harness.execution.meter import Meter
from grading.harness.execution.watched import pipes_of, started
from grading.sandbox.scratch import scratch_folder

from .deno import command, environment
from .image import scripts

FILES, STAMPS, _START, _END = (bytes([first]) for first in range(4))  # requests begin with these
_ENDING_SECONDS = 2
_MOST_IDLE_MEGABYTES = 400
_STACK_MEGABYTES = 32  # for recursion as deep as Python's own. V8 stops just short of it.
_idle: list["Server"] = []


class Server:
    def __init__(self, images: Path) -> None:
        self._images, self._cleanup = images, ExitStack()
        self.home = self._cleanup.enter_context(scratch_folder())
        stack = f"--v8-flags=--expose-gc,--stack-size={(_STACK_MEGABYTES - 2) * 1024}"
        script = scripts(images) / "serve.js"
        serving = [*command(script, "--allow-read=.", stack), str(_STACK_MEGABYTES)]
        self.process = started(serving, script.parent, environment(self.home))
        self._cleanup.callback(self.process.wait)
        self._cleanup.callback(self.process.kill)
        self.pipes = pipes_of(self.process)
        self._cleanup.callback(self.pipes.close)

    @classmethod
    def starting(cls, image: Path, **orders: object) -> "Server":
        """One in which a new Python is on its way."""
        server = None
        with suppress(IndexError):
            while (idle := _idle.pop())._images != image.parent or idle.process.poll() is not None:
                idle.close()
            server = idle
        server = server or cls(image.parent)
        parts = ((image / name).read_bytes() for name in ("memory", "files"))
        server.pipes.send([_START + json.dumps(orders).encode(), *parts])
        return server

    def end_python(self, is_stuck: bool) -> None:
        """The server is used again only if that Python is known to have ended."""
        word = secrets.token_hex().encode()  # which no student's code has seen
        self.pipes.send([_END + word + b"\n"])
        has_ended = not is_stuck and self.pipes.line(_ENDING_SECONDS) == word
        if has_ended and Meter(self.process.pid).megabytes() < _MOST_IDLE_MEGABYTES:
            _idle.append(self)
        else:
            self.close()

    def close(self) -> None:
        self._cleanup.close()


@atexit.register
def _close_idle() -> None:
    while _idle:
        _idle.pop().close()
