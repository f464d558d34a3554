"""The main loop of the process that runs a student's notebooks.

It is a real Jupyter kernel, but cells reach it through our pipes. Jupyter's own five messages for
each cell would take twenty times as long as running a simple one.
"""

import asyncio
import gc
import json
import marshal
import sys
import warnings
from contextlib import suppress
from typing import Any

from ipykernel.kernelapp import IPKernelApp

from .channel import Channel
from .console import FirstBytes, text_stream
from .copies import shown
from .objects import Objects
from .tampering import Tampering

_MAX_CHARACTERS = 20_000
_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--InteractiveShell.xmode=Minimal",
    "--IPKernelApp.capture_fd_output=False",
]


def main(scratch: str) -> None:
    channel = Channel()
    sys.argv[1:] = ["-f", f"{scratch}/kernel.json", *_OPTIONS]
    if sys.platform == "linux":  # where it may be confined, with no network
        sys.argv += ["--transport=ipc", f"--ip={scratch}/k"]
    app = IPKernelApp.instance()
    app.initialize()
    # Clearing the kernel collects garbage, which need not look at Jupyter's own objects each time.
    gc.freeze()
    gc.enable()
    asyncio.run(_serve(app.kernel, channel))


async def _serve(kernel: Any, channel: Channel) -> None:
    screen = FirstBytes(_MAX_CHARACTERS)
    sys.stdout = output = text_stream(screen, at_once=True)
    sys.stderr = text_stream(errors := FirstBytes(_MAX_CHARACTERS, echo=output), at_once=True)
    warnings.showwarning = lambda *said: print(warnings.formatwarning(*said[:4]), end="")
    tampering = Tampering(lambda function: function.__globals__ is kernel.shell.user_ns)
    objects = Objects(kernel.shell.user_module, _described)
    buffer = output.buffer  # unlike `output`, it may be flushed while a cell is still printing

    def printed() -> dict[str, Any]:
        with suppress(ValueError):  # the student's code took the stream apart
            buffer.flush()
        return {"printed": screen.kept.decode("utf-8", "replace")}

    channel.open(status=printed)
    while True:
        if (request := channel.receive()).startswith(b'"'):
            reply = await _run(kernel, json.loads(request))
        elif request == b"?":
            reply = {"shown": tampering.found()}
        else:
            reply = objects.perform(*marshal.loads(request))
        await asyncio.sleep(0)  # for the tasks that the cell has started
        with suppress(ValueError):
            sys.stderr.flush()
        channel.send(reply | printed() | {"warned": errors.kept.decode("utf-8", "replace")})
        screen.kept.clear()
        errors.kept.clear()


def _described(error: BaseException) -> dict[str, Any]:
    return {"error": type(error).__name__, "message": shown(error.args, 200)}


async def _run(kernel: Any, source: str) -> dict[str, Any]:
    try:
        reply = await kernel.do_execute(source, silent=False, store_history=False)
    except Exception as error:  # from an exception that cannot even be put into words
        return {"error": type(error).__name__}
    if "ask_exit" in str(reply.get("payload")):
        return {"error": "SystemExit", "ended": True}
    if reply["status"] == "ok":
        result: Any = getattr(kernel.shell.last_execution_result, "result", None)
        is_number = type(result) in (int, float) and abs(result) < 10**9
        return {"value": float(result)} if is_number else {}
    return {"error": reply["ename"] or "Error", "message": reply["evalue"][:_MAX_CHARACTERS]}
