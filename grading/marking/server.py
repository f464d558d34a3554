"""Serves the marking page to this computer alone, and to nobody who lacks the token."""

import asyncio
import json
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cattrs
from markupsafe import Markup
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from grading.harness.errors import UserError
from grading.reports.rendering import templates

from . import views
from .desk import Change, Desk

_HERE = Path(__file__).parent
_QUIET_SECONDS = 2  # after the last change, before the pages are written


class Site:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.token = secrets.token_urlsafe(24)
        self.worker = ThreadPoolExecutor(1)  # one thing at a time, and never half of it
        self._timer: asyncio.TimerHandle | None = None

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        try:
            sockets = bind_sockets(port, "127.0.0.1")
        except (OSError, OverflowError):
            raise UserError(
                f"Port {port} cannot be used. Leave out --port, or choose another."
            ) from None
        routes: list[Any] = [(r"/", _Page, {"site": self}), (r"/(\w+)", _Data, {"site": self})]
        server = HTTPServer(Application(routes, log_function=lambda _: None))
        server.add_sockets(sockets)
        announce(f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={self.token}")
        try:
            while True:
                await asyncio.sleep(0.2)  # Windows notices Ctrl-C only between waits
        finally:
            server.stop()

    def write_pages_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        later = asyncio.get_running_loop().call_later
        self._timer = later(_QUIET_SECONDS, self.worker.submit, self.desk.write_pages)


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
        page, style, script = (
            (_HERE / f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
        )
        parts = {"style": Markup(style), "script": Markup(script)}
        self.write(templates.from_string(page).render(nonce=nonce, **parts))


class _Data(_Guarded):
    async def get(self, name: str) -> None:
        view, *parameters = {
            "questions": (views.questions,),
            "answers": (views.answers, "assignment", "cell"),
            "work": (views.work, "assignment", "cell", "student"),
        }.get(name, (None,))
        if not callable(view):
            raise HTTPError(404)
        await self._answer(view, self.site.desk, *(self.get_argument(str(p)) for p in parameters))

    async def post(self, name: str) -> None:
        if name != "save":
            raise HTTPError(404)
        try:
            changes = cattrs.structure(json.loads(self.request.body), list[Change])
        except (ValueError, TypeError, cattrs.BaseValidationError):
            raise HTTPError(400) from None
        await self._answer(self.site.desk.save, changes)
        self.site.write_pages_soon()

    async def _answer(self, function: Callable[..., Any], *arguments: object) -> None:
        try:
            reply = {
                "data": await asyncio.wrap_future(self.site.worker.submit(function, *arguments))
            }
        except (UserError, OSError) as error:
            self.set_status(409)
            reply = {"error": str(error)}
        except KeyError:
            self.set_status(404)
            reply = {"error": "The class has changed. Please reload the page."}
        self.write(reply)
