"""A Jupyter kernel that runs a student's cells, with the same limits as their other code."""

import os
import secrets
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty
from typing import Any

import zmq
from jupyter_client.blocking.client import BlockingKernelClient

from ..limits.meter import POLL_SECONDS
from ..limits.watched import Surroundings, Watched

MAX_PRINTED = 5000  # characters that are kept of a cell's output
_MAX_MESSAGE_BYTES = 4 * 2**20
_START_SECONDS = 60
# The debugger and the completer would take a third of the time to start.
_IMPORTS = """
import gc, sys
gc.disable()
sys.modules.update(debugpy=None, jedi=None)
import ipykernel.kernelapp
"""
_LAUNCH = """
import sys, ipykernel.kernelapp
sys.argv[1:] = {arguments!a}
ipykernel.kernelapp.launch_new_instance()
"""
# Clearing the kernel collects garbage, which need not look at Jupyter's own objects each time.
_READY = "import gc; gc.freeze(); gc.enable()"


@dataclass
class CellRun:
    error: str = ""  # the name of an exception, or "timeout", "disk", "died" or "not run"
    message: str = ""
    printed: str = ""
    ended: bool = False  # the kernel is of no more use
    left_out: dict[str, "CellRun"] = field(default_factory=dict)  # the statements that failed


class Kernel:
    def __init__(self, surroundings: Surroundings, megabytes: float) -> None:
        self._watched = Watched(surroundings, megabytes)
        self.scratch = self._watched.scratch
        self._context = zmq.Context()
        self._context.setsockopt(zmq.MAXMSGSIZE, _MAX_MESSAGE_BYTES)
        self._context.setsockopt(zmq.RCVHWM, 20)
        self._context.setsockopt(zmq.RECONNECT_IVL, 10)
        self._client = BlockingKernelClient(context=self._context)
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    def run(self, source: str, seconds: float) -> CellRun:
        self._watched.meter.restart()
        request = self._client.execute(
            source, store_history=False, allow_stdin=False, stop_on_error=False
        )
        run = CellRun()
        try:
            reply = self._await_reply(request, seconds, run)
        except (ValueError, KeyError, TypeError, AttributeError):  # the kernel sent nonsense
            reply = "died"
        if isinstance(reply, str):
            run.error, run.ended = reply, True
        elif "ask_exit" in str(reply.get("payload")):
            run.error, run.ended = "SystemExit", True
        elif reply.get("status") != "ok":
            run.error = str(reply.get("ename") or "Error")[:100]
            run.message = str(reply.get("evalue", ""))[:MAX_PRINTED]
            run.ended = run.error == "MemoryError"
        return run

    def close(self) -> None:
        self._watched.close()
        self._context.destroy(linger=0)

    def _start(self) -> None:
        client = self._client
        if sys.platform == "linux":  # where it may be confined, with no network
            client.transport, client.ip = "ipc", str(self.scratch / "k")
        client.connection_file = str(self.scratch / "kernel.json")
        client.session.key = secrets.token_hex().encode()
        client.write_connection_file()
        arguments = ["-f", client.connection_file]
        arguments += ["--HistoryManager.enabled=False", "--InteractiveShell.xmode=Minimal"]
        if os.name == "posix":  # so that it ends even if we are killed
            arguments.append(f"--IPKernelApp.parent_handle={os.getpid()}")
        self._process = self._watched.start_python(_IMPORTS, _LAUNCH.format(arguments=arguments))
        # Output is lost until our subscription has arrived, so ask until some comes through.
        client.kernel_info()
        while not client.iopub_channel.socket.poll(POLL_SECONDS * 1000):
            if problem := self._problem(_START_SECONDS):
                raise RuntimeError(f"The kernel did not start ({problem}). Is ipykernel installed?")
            with suppress(Empty):
                client.get_shell_msg(timeout=0)
                client.kernel_info()
        if problem := self.run(_READY, _START_SECONDS).error:
            raise RuntimeError(f"The kernel does not answer ({problem}).")

    def _await_reply(self, request: str, seconds: float, run: CellRun) -> dict[str, Any] | str:
        """The kernel's reply, or the reason why there is none."""
        while not (problem := self._problem(seconds)):
            is_over = True  # or quiet: a flood of output can push out the message that says so
            with suppress(Empty):
                message = self._client.iopub_channel.get_msg(timeout=POLL_SECONDS)
                content = message["content"]
                is_over = content.get("execution_state") == "idle"
                if message["msg_type"] == "stream":
                    run.printed = (run.printed + str(content["text"]))[:MAX_PRINTED]
            with suppress(Empty):
                while is_over:
                    reply = self._client.shell_channel.get_msg(timeout=0.005)
                    if reply["parent_header"].get("msg_id") == request:
                        return dict(reply["content"])
        return problem

    def _problem(self, seconds: float) -> str:
        return "died" if self._process.poll() is not None else self._watched.breach(seconds)
