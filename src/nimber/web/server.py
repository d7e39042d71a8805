"""The server: it listens on loopback, turns away other sites, and hands each question to the pool."""

from __future__ import annotations

import asyncio
import errno
import json
import os
import re
import socket
from collections.abc import Callable
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from nimber.model.errors import InputError
from nimber.model.phrases import foreign, phrase
from nimber.web.catalogue import EXAMPLES, boards, catalogue
from nimber.web.pool import Pool

DEFAULT_PORT = 8765
REQUEST_BYTES = 1 << 17

_SHARES = {
    "shape": 0.2, "chart": 0.5, "cell": 0.2, "lengths": 0.5, "analysis": 0.5,
    "formula": 1.0, "quotient": 1.0, "code": 1.0,
    "opening": 0.2, "step": 0.2, "turn": 0.2, "move": 0.2, "refusal": 0.2, "reply": 0.2, "why": 0.2,
}  # fmt: skip
"""Each question that the page may ask, with its share of the timeout."""

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # Any port, so that an ssh tunnel works.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def _guarded(app: ASGIApp) -> ASGIApp:
    """The Host check stops a foreign name that resolves to loopback, and the Origin check a foreign page."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Request(scope).headers
        host, answer = headers.get("host", "").lower(), app
        if not _LOOPBACK.fullmatch(host) or headers.get("origin", f"http://{host}") != f"http://{host}":
            answer = PlainTextResponse("nimber answers only its own page, at 127.0.0.1 or localhost", 403)
        await answer(scope, receive, send)

    return guard


def _refusal(status: int, text: str) -> Response:
    return JSONResponse({"error": {"kind": "input", "text": text}}, status)


def application(pool: Pool, timeout: float, language: str | None) -> ASGIApp:
    static = {file.name: file for file in (files("nimber.web") / "static").iterdir()}
    opening = {"language": language, "games": catalogue(), "boards": boards(), "examples": EXAMPLES}

    async def page(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in static or (kind := _TYPES.get(name.rpartition(".")[2])) is None:
            return PlainTextResponse("Not Found", 404)
        return Response(static[name].read_bytes(), media_type=kind)

    async def games(_: Request) -> Response:
        return JSONResponse(opening)

    async def ask(request: Request) -> Response:
        if (question := request.path_params["question"]) not in _SHARES:
            return _refusal(404, "there is no such question")
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            return _refusal(415, "a request is JSON")
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > REQUEST_BYTES:
                    return _refusal(413, f"a request holds at most {REQUEST_BYTES:,} bytes")
            fields = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _refusal(400, "the request is not JSON")
        if not isinstance(fields, dict) or not all(isinstance(value, str) for value in fields.values()):
            return _refusal(400, "a request is an object whose values are text")
        gone = asyncio.ensure_future(request.receive())  # All that can still arrive is the end of the connection.
        try:
            reply = await pool.ask(question, fields, timeout * _SHARES[question], gone.done)
        finally:
            gone.cancel()
        return Response(reply, media_type="application/json")

    routes = [Route("/", page), Route("/api/games", games), Route("/{name}", page)]
    return _guarded(Starlette(routes=[*routes, Route("/api/{question}", ask, methods=["POST"])]))


def _listen(port: int | None) -> socket.socket:
    """With no `port`, the default one if it is free, and any other if not."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)  # So asyncio sets TCP_NODELAY.
    try:
        if os.name == "posix":  # On Windows this option would let two servers share a port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(("127.0.0.1", DEFAULT_PORT if port is None else port))
        listener.listen()
    except OSError as error:
        listener.close()
        if port is None:
            return _listen(0)
        reason = phrase("port {port} cannot be used ({cause})", port=port, cause=foreign(str(error.strerror)))
        if error.errno == errno.EADDRINUSE:
            reason = phrase("port {port} is in use", port=port)
        raise InputError(phrase("{reason}: choose another, or --port 0 for any free one", reason=reason)) from None
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, pool: Pool, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._pool, self._ready = pool, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._pool.replenish()
        await super().startup(sockets)
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self._pool.close()  # First, or the server would wait for the questions in hand.
        await super().shutdown(sockets)


def serve(
    port: int | None, announce: Callable[[str], None], *, timeout: float, memory: int | None, language: str | None
) -> None:
    """Run until Ctrl-C or SIGTERM. `announce` gets the page's address once it can be opened."""
    with _listen(port) as listener:
        pool = Pool(memory)
        config = uvicorn.Config(
            application(pool, timeout, language),
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            headers=list(_HEADERS.items()),
            timeout_graceful_shutdown=2,
        )
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        asyncio.run(_Server(config, pool, lambda: announce(address)).serve([listener]))
