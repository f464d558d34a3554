"""Runs a notebook's cells for Check, with the limits that the page's worker holds."""

import asyncio
import json
import os
import signal
import tempfile
import zlib
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path

from grading.harness.course import SLOWER
from grading.harness.execution.in_browser import ending
from grading.harness.execution.watched import Surroundings
from grading.harness.notebooks.kernel import CellRun, Kernel
from grading.harness.outcome import Outcome
from grading.harness.worker.cells import Cells

_cells = cache(Cells)


class InThisWorker(Kernel):
    def __init__(self, surroundings: Surroundings, megabytes: float) -> None:
        self.scratch, self._megabytes = Path(tempfile.mkdtemp()), megabytes
        self._page = import_module("page")

    def run(self, source: str, seconds: float) -> CellRun:
        cells, breach, reply = _cells(), [], {}
        place = f"cell {zlib.crc32(source.encode('utf-8', 'replace'))}"
        if error := self._page.arm(place, seconds * SLOWER, self._megabytes, False):
            return CellRun(error, ended=True)

        def stop(*_: object) -> None:
            breach.append(self._page.breach())
            self._page.disarm()
            end()

        signal.signal(signal.SIGINT, stop)
        with (
            redirect_stdout(cells.streams[0]),
            redirect_stderr(cells.streams[1]),
            ending(lambda path: path.startswith(("<ipython-input", str(self.scratch)))) as end,
        ):
            reply = asyncio.run(cells.answer(json.dumps(source).encode()))
        self._page.disarm()
        reply = {"error": breach[0], "ended": True} | cells.printed() if breach else reply
        return CellRun.of(Outcome.from_reply(json.dumps(reply)))

    def close(self) -> None:
        os.chdir("/")
