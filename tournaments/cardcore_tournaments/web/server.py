"""Serves each person's page and WebSocket, and refuses everybody else."""

import asyncio
import json
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.status import WS_1008_POLICY_VIOLATION, WS_1013_TRY_AGAIN_LATER
from starlette.websockets import WebSocket, WebSocketDisconnect

from cardcore_tournaments.report.templating import environment
from cardcore_tournaments.web import messages
from cardcore_tournaments.web.guest import Guest, Mailbox
from cardcore_tournaments.web.room import LONGEST_NAME, GameRoom

PATH = "/seat/{secret}"
MOST_CONNECTIONS = 8
_HEADERS = {
    # The address holds the secret, so it must not reach a cache or another site.
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class TableSite:
    """Is the web application of one room."""

    def __init__(self, room: GameRoom, facts: dict[str, Any]) -> None:
        """`facts` is what every seat's page says of the game."""
        self.room, self._facts = room, facts
        self._template = environment(Path(__file__).parent).get_template("templates/table.html")
        routes = [Route(PATH, self._page), WebSocketRoute(f"{PATH}/socket", self._socket)]
        self.app = Starlette(routes=routes, exception_handlers={404: _refuse})

    def _guest(self, request: HTTPConnection) -> Guest | None:
        """Return the person whose secret a request has, unless it comes from another site."""
        # A browser names the origin of every WebSocket, and of every request by a script.
        origin, host = request.headers.get("origin"), request.headers.get("host")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            return None
        given = request.path_params["secret"].encode(errors="replace")
        guests = self.room.guests.values()
        return next(
            (g for g in guests if secrets.compare_digest(given, g.mailbox.secret.encode())), None
        )

    async def _page(self, request: Request) -> Response:
        if (guest := self._guest(request)) is None:
            return _refuse(request)
        if not guest.mailbox.limit.allows():
            return PlainTextResponse("Too many requests. Wait a moment, and reload.", 429, _HEADERS)
        nonce = secrets.token_urlsafe()
        data = {"event": self._facts, "seat": guest.seat}
        page = self._template.render(data=data, nonce=nonce, longest_name=LONGEST_NAME)
        return HTMLResponse(
            page, 200, _HEADERS | {"Content-Security-Policy": _POLICY.format(nonce)}
        )

    async def _socket(self, websocket: WebSocket) -> None:
        guest = self._guest(websocket)
        if guest is None or not guest.mailbox.limit.allows():
            return await websocket.close(WS_1008_POLICY_VIOLATION)
        await websocket.accept()
        mailbox, changed = guest.mailbox, asyncio.Event()
        if len(mailbox.listeners) >= MOST_CONNECTIONS:
            return await websocket.close(
                WS_1013_TRY_AGAIN_LATER, "This seat is open in too many tabs."
            )
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        mailbox.listeners.append(wake)
        self.room.refresh()
        sender = asyncio.create_task(_send_pictures(websocket, mailbox, changed))
        try:
            with suppress(WebSocketDisconnect):
                await self._receive_requests(websocket, guest)
        finally:
            sender.cancel()
            mailbox.listeners.remove(wake)
            self.room.refresh()

    async def _receive_requests(self, websocket: WebSocket, guest: Guest) -> None:
        limit = guest.mailbox.limit
        while (message := await websocket.receive())["type"] == "websocket.receive":
            if not limit.allows():
                return await websocket.close(WS_1008_POLICY_VIOLATION, "Too many messages.")
            try:
                request = messages.REQUESTS.validate_json(message.get("text") or "")
            except ValidationError:
                refusal = "The server does not understand that message."
            else:
                refusal = await asyncio.wrap_future(self.room.submit(guest, request))
                # The game itself limits how many moves there can be.
                if not refusal and request.type in ("move", "ready"):
                    limit.refund()
            if refusal:
                await websocket.send_text(json.dumps({"refused": refusal}))


async def _send_pictures(websocket: WebSocket, mailbox: Mailbox, changed: asyncio.Event) -> None:
    """Send the latest picture whenever it changes. A slow connection skips those in between."""
    # Starlette raises RuntimeError once the connection has been closed from this end.
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            changed.clear()
            if mailbox.latest:
                await websocket.send_text(mailbox.latest)
            await changed.wait()


def _refuse(*_: object) -> Response:
    text = (
        "This is not a seat at the table. Open the whole link that `cardcore play --web` printed."
    )
    return PlainTextResponse(text, 403, _HEADERS)


@contextmanager
def serving(site: TableSite, listener: socket.socket) -> Iterator[None]:
    """Serve a site on a listening socket, from a thread of its own, until the block ends."""
    config = uvicorn.Config(
        site.app,
        ws="websockets-sansio",
        ws_max_size=messages.MOST_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        # A log of requests would hold the secrets.
        access_log=False,
        log_level="error",
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), name="cardcore-server", daemon=True)
    thread.start()
    try:
        yield
    finally:
        site.room.close()
        server.should_exit = True
        thread.join()
