"""The main loop of the process that runs a student's notebooks.

It is a real Jupyter kernel, but cells reach it through our pipes. Jupyter's own five messages for
each cell would take twenty times as long as running a simple one.
"""

import asyncio
import gc
import json
import sys
from contextlib import suppress
from typing import Any

from ipykernel.kernelapp import IPKernelApp

from .channel import Channel
from .console import FirstBytes, text_stream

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
    sys.stdout = sys.stderr = output = text_stream(screen, at_once=True)
    buffer = output.buffer  # unlike `output`, it may be flushed while a cell is still printing

    def printed() -> dict[str, Any]:
        with suppress(ValueError):  # the student's code took the stream apart
            buffer.flush()
        return {"printed": screen.kept.decode("utf-8", "replace")}

    channel.open(status=printed)
    while True:
        reply = await _run(kernel, json.loads(channel.receive()))
        await asyncio.sleep(0)  # for the tasks that the cell has started
        channel.send(reply | printed())
        screen.kept.clear()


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
