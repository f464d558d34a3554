"""Runs inside Pyodide, and makes it look enough like a student's own Python."""

import asyncio
import errno
import socket
import sys
import time
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn


def make_alike() -> None:
    sys.modules["psutil"] = _Absent("psutil")
    sys.modules["webbrowser"] = _Absent("webbrowser")
    socket.socket.connect = socket.socket.connect_ex = _refuse  # type: ignore[method-assign]
    time.sleep = _sleep  # type: ignore[assignment]
    # Pyodide's own event loop is always running, and cannot be waited for.
    asyncio._set_running_loop(None)
    asyncio.run = asyncio.runners.run
    vars(asyncio.events)["_set_event_loop_policy"](None)
    type(vars(asyncio.events)["_get_event_loop_policy"]())._loop_factory = _Loop


class _Absent(ModuleType):
    """It is imported, and of no use here."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: None


def _refuse(*_: object) -> NoReturn:
    """There is no network, though a connection would seem to be on its way."""
    raise PermissionError(errno.EPERM, "Operation not permitted")


def _sleep(seconds: float) -> None:
    """One that can be interrupted."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


class _Loop(asyncio.BaseEventLoop):
    """With no sockets, there is only time to wait for."""

    _selector = SimpleNamespace(select=lambda seconds: _sleep(1 if seconds is None else seconds))

    def _process_events(self, events: Any) -> None:
        pass

    def _write_to_self(self) -> None:
        pass
