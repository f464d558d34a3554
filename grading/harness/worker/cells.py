"""The main loop of the process that runs a student's notebooks."""

import asyncio
import gc
import json
import marshal
import os
import sys
import warnings
from contextlib import suppress
from typing import Any

from .channel import Channel, Reply
from .console import FirstBytes, text_stream
from .copies import shown
from .objects import Objects
from .shell import Shell, png_in, start_shell, take_away_the_keyboard
from .tampering import Tampering
from .wire import runnable

_MAX_CHARACTERS = 20_000
_MOST_PLOTS = 4  # of one cell


def main(channel: Channel) -> None:
    cells = Cells()
    os._exit = lambda status: channel.end_with({"error": "died"})
    # Clearing the shell collects garbage, which need not look at IPython's own objects each time.
    gc.freeze()
    gc.enable()
    asyncio.run(_serve(cells, channel))


async def _serve(cells: "Cells", channel: Channel) -> None:
    sys.stdout, sys.stderr = cells.streams
    channel.open(status=cells.printed)
    while True:
        channel.send(await cells.answer(channel.receive()))


class Cells:
    def __init__(self) -> None:
        self._shell = shell = start_shell(self._display, "Minimal")
        take_away_the_keyboard()
        self._screen = FirstBytes(_MAX_CHARACTERS)
        output = text_stream(self._screen, at_once=True)
        self._errors = FirstBytes(_MAX_CHARACTERS, echo=output)
        self.streams = output, text_stream(self._errors, at_once=True)
        self._buffer = output.buffer  # unlike `output`, it may be flushed while a cell is printing
        self._plots: list[str] = []
        warnings.showwarning = lambda *said: print(warnings.formatwarning(*said[:4]), end="")
        self._tampering = Tampering(lambda function: function.__globals__ is shell.user_ns)
        self._objects = Objects(shell.user_module, _described)

    async def answer(self, request: bytes) -> Reply:
        for kept in (self._screen.kept, self._errors.kept, self._plots):
            kept.clear()
        if request.startswith(b'"'):
            reply = await _run(self._shell, json.loads(request))
        elif request == b"?":
            reply = {"shown": self._tampering.found()}
        else:
            statements, expression, operands = marshal.loads(request)
            reply = self._objects.perform(runnable(statements), runnable(expression), operands)
        await asyncio.sleep(0)  # for the tasks that the cell has started
        with suppress(ValueError):
            sys.stderr.flush()
        warned = self._errors.kept.decode("utf-8", "replace")
        return reply | self.printed() | {"warned": warned, "plots": self._plots[:_MOST_PLOTS]}

    def printed(self, *_: object) -> Reply:
        with suppress(ValueError, RuntimeError):  # the stream was taken apart, or is in use
            self._buffer.flush()
        return {"printed": self._screen.kept.decode("utf-8", "replace")}

    def _display(self, data: dict[str, Any]) -> None:
        self._plots += filter(None, [png_in(data)])


def _described(error: BaseException) -> Reply:
    return {"error": type(error).__name__, "message": shown(error.args, 200)}


async def _run(shell: Shell, source: str) -> Reply:
    try:
        ran = await _executed(shell, source)
        if error := ran.error_before_exec or ran.error_in_exec:
            return {"error": type(error).__name__, "message": str(error)[:_MAX_CHARACTERS]}
    except Exception as error:  # such as from an exception that cannot be put into words
        return {"error": type(error).__name__}
    if shell.has_exited:
        return {"error": "SystemExit", "ended": True}
    is_number = type(ran.result) in (int, float) and abs(ran.result) < 10**9
    return {"value": float(ran.result)} if is_number else {}


async def _executed(shell: Any, source: str) -> Any:
    if "await" in source or "async" in source:
        return await shell.run_cell_async(source, transformed_cell=shell.transform_cell(source))
    return shell.run_cell(source)
