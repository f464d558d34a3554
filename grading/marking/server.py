"""Serves the marking page to this computer alone, and to nobody who lacks the token."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from socket import socket
from typing import Any

import cattrs
from markupsafe import Markup
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from grading.harness.errors import UserError
from grading.outputs.rendering import remark, templates
from grading.record.format import item_named
from grading.record.line_comments import trimmed
from grading.support.files import write_atomically

from . import views
from .desk import Desk, Typed

_HERE = Path(__file__).parent
_QUIET_SECONDS = 2  # after the last change, before the pages are written
_VIEWS: dict[str, tuple[Callable[..., object], list[str]]] = {
    "questions": (views.questions, []),
    "doubts": (views.doubts, []),
    "answers": (views.answers, ["assignment", "cell"]),
    "team": (views.team, ["assignment", "cell", "student"]),
    "work": (views.work, ["assignment", "cell", "student"]),
}


class Site:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        # As last time, so that a page that is still open finds us, and its unsaved changes too.
        self._address = desk.folder.out / "results" / ".marking"
        known = self._address.read_text("ascii", "replace") if self._address.is_file() else ""
        last = re.fullmatch(r"(\d{1,5}) ([\w-]{32})", known)
        self._port, self.token = (int(last[1]), last[2]) if last else (0, secrets.token_urlsafe(24))
        self._quiet_seconds: float = _QUIET_SECONDS
        self.worker = ThreadPoolExecutor(1)  # one thing at a time, and never half of it
        self._timer: asyncio.TimerHandle | None = None
        self._is_stopped = False

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        sockets = self._bind(port)
        port = sockets[0].getsockname()[1]
        write_atomically(self._address, f"{port} {self.token}".encode())
        self._address.chmod(0o600)
        routes: list[Any] = [(r"/", _Page, {"site": self}), (r"/(\w+)", _Data, {"site": self})]
        server = HTTPServer(Application(routes, log_function=lambda _: None))
        server.add_sockets(sockets)
        announce(f"http://127.0.0.1:{port}/?token={self.token}")
        try:
            while not self._is_stopped:
                await asyncio.sleep(0.2)  # Windows notices Ctrl-C only between waits
        finally:
            server.stop()

    def stop(self) -> None:
        """Safe in a signal handler, where an exception could leave the event loop stuck."""
        self._is_stopped = True

    def write_pages_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        later = asyncio.get_running_loop().call_later
        self._timer = later(self._quiet_seconds, self.worker.submit, self._write_pages)

    def _write_pages(self) -> None:
        """A save has to wait for this, so a large class does it less often."""
        start = time.monotonic()
        self.desk.write_pages()
        self._quiet_seconds = max(_QUIET_SECONDS, 20 * (time.monotonic() - start))

    def _bind(self, port: int) -> list[socket]:
        for each in [port] if port else [self._port, 0]:
            with suppress(OSError, OverflowError):
                return bind_sockets(each, "127.0.0.1")
        raise UserError(f"Port {port} cannot be used. Leave out --port, or choose another.")


class _Guarded(RequestHandler):
    def initialize(self, site: Site) -> None:
        self.site = site

    def prepare(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        given = self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(), self.site.token.encode()):
            self.set_status(403)
            self.finish("Open the address that `celltower mark` printed, with its token.")


class _Page(_Guarded):
    def get(self) -> None:
        nonce = secrets.token_hex(16)
        self.set_header(
            "Content-Security-Policy",
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "img-src data:; connect-src 'self'; frame-ancestors 'none'",
        )
        names = ("page.html", "page.css", "outbox.js", "rubric.js", "page.js", "doubts.js")
        page, style, *scripts = ((_HERE / name).read_text(encoding="utf-8") for name in names)
        parts = {"style": Markup(style), "script": Markup("\n".join(scripts))}
        self.write(templates.from_string(page).render(nonce=nonce, **parts))


class _Data(_Guarded):
    async def get(self, name: str) -> None:
        if name not in _VIEWS:
            raise HTTPError(404)
        view, parameters = _VIEWS[name]
        texts = {each: self.get_argument(each) for each in parameters}
        arguments = [item_named(text) if each == "cell" else text for each, text in texts.items()]

        def look(desk: Desk) -> object:
            desk.refresh()
            return view(desk, *arguments)

        await self._answer(look, self.site.desk)

    async def post(self, name: str) -> None:
        if name not in ("save", "preview", "settle"):
            raise HTTPError(404)
        try:
            sent = json.loads(self.request.body)
            if name == "preview":
                return self.write({"data": remark(trimmed(sent["text"]))})
            desk = self.site.desk
            take, kind = (desk.save, list[Typed]) if name == "save" else (desk.settle, list[str])
            changes = cattrs.structure(sent, kind)
        except (ValueError, TypeError, KeyError, AttributeError, cattrs.BaseValidationError):
            raise HTTPError(400) from None
        await self._answer(take, changes)
        return self.site.write_pages_soon()

    async def _answer(self, function: Callable[..., Any], *arguments: object) -> None:
        try:
            data = await asyncio.wrap_future(self.site.worker.submit(function, *arguments))
            self.write({"data": data})
        except (UserError, OSError) as error:
            self.set_status(409)
            self.write({"error": str(error)})
        except KeyError:
            self.set_status(404)
            self.write({"error": "The class has changed. Please reload the page."})
