"""Serves the page on loopback. Commands can write files, so only that page may give them.

Another site cannot reach the server under a name of its own (Host), cannot post to it (Origin), and
neither it nor another user has the token, which is in the address's fragment and never in the page.
"""

from __future__ import annotations

import json
import secrets
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from soarlike.errors import CommandError
from soarlike.tools.debugger.debugger import Debugger, Subject
from soarlike.tools.debugger.document import document

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """It listens as soon as it is made, so the address can be opened before `serve` is called."""

    def __init__(self, subject: Subject, port: int = 0) -> None:
        self._debugger = Debugger(subject)
        self._page = document(subject.name)
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            hint = "Leave out --port, and a free one is chosen."
            raise CommandError(
                f"cannot listen on port {port}: {error.strerror}", hint=hint
            ) from None
        # Or else each answer waits for the browser to acknowledge its headers.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = self._socket.getsockname()[1]
        self._hosts = f"{_LOOPBACK}:{port}", f"localhost:{port}"
        self._token = secrets.token_urlsafe(24)
        self.address = f"http://{self._hosts[0]}/#{self._token}"
        # Other users can read a browser's arguments, so it is given an address that works once.
        self._ticket: str | None = secrets.token_urlsafe(24)
        self.invitation = f"http://{self._hosts[0]}/open/{self._ticket}"

    def serve(self) -> None:
        """Until Ctrl-C. Requests are answered one at a time, on this thread."""
        routes = [
            Route("/", self._show),
            Route("/open/{ticket}", self._admit),
            Route("/ask", self._answer, methods=["POST"]),
        ]
        config = uvicorn.Config(Starlette(routes=routes), log_level="error", lifespan="off")
        with self._socket:
            uvicorn.Server(config).run([self._socket])

    async def _show(self, request: Request) -> Response:
        if request.headers.get("host") not in self._hosts:
            return _refusal()
        return HTMLResponse(self._page, headers=_HEADERS)

    async def _admit(self, request: Request) -> Response:
        is_own_host = request.headers.get("host") in self._hosts
        if not (
            is_own_host and self._ticket and _same(request.path_params["ticket"], self._ticket)
        ):
            return _refusal()
        self._ticket = None
        return RedirectResponse(self.address, 303, _HEADERS)

    async def _answer(self, request: Request) -> Response:
        host, given = request.headers.get("host"), request.headers.get("authorization", "")
        is_own_page = host in self._hosts and request.headers.get("origin") == f"http://{host}"
        if not (is_own_page and _same(given, f"Bearer {self._token}")):
            return _refusal()
        try:
            asked = await request.json()
        except ValueError:
            asked = None
        if not isinstance(asked, dict):
            return PlainTextResponse("A request is a JSON object.", 400)
        answer = json.dumps(self._debugger.answer(asked))
        return Response(answer, headers=_HEADERS, media_type="application/json")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal() -> Response:
    return PlainTextResponse("Open the whole address that `soarlike debug` printed.", 403)
