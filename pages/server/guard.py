"""What every request passes before it reaches a page, the websocket, a download, an upload or a route."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.server import demo, door
from pages.server.host import HostSettings
from pages.server.moved import Moved
from pages.server.visit import DEMO_COOKIE, TOKEN_COOKIE, identify, server_mode
from topiclens.addresses import is_loopback
from topiclens.errors import NotSignedInError, TopicLensError
from topiclens.project import Right
from topiclens.project.scratch import DemoFullError

_RECHECK_SECONDS = 1
_POLICY_VIOLATION = 1008
# The app's own code. A page that is still loading when its token is revoked needs it, to notice that.
_CODE = ("/static/", "/api/web/")
_OWN_ROUTES, _UPLOADS = "/api/", "/_stcore/upload_file/"
_START = "/start"  # where the bare address leads in the demo, and on the first visit to a workspace
_READING = ("GET", "HEAD")
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


class Guard:
    """Every path is closed to a stranger, but for the app's code, the health check and signing in."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            send = _with_headers(scope["path"], send)
            with suppress(ClientDisconnect):  # a tab closed in the middle of a request, and nobody is left to answer
                await (await self._answerer(Request(scope, receive)))(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._stream(HTTPConnection(scope), receive, send)
        else:
            await self.app(scope, receive, send)

    async def _answerer(self, request: Request) -> ASGIApp:
        path, mode = request.scope["path"], server_mode()
        if objection := _objection(request):
            return _refusal(request, 403, "This request was refused", objection)
        is_reading = request.method in _READING
        if is_reading and (path == "/_stcore/health" or (path.startswith(_CODE) and ".." not in path)):
            return self.app
        is_bare = door.place_of(request) == "/" and _wants_a_page(request)
        if is_bare and mode == "demo":
            return RedirectResponse(_START)
        try:
            if mode == "team" and (path, request.method) == (door.SIGN_IN_PATH, "POST"):
                return await door.sign_in(request)
            if mode == "team" and (path, request.method) == (door.SIGN_OUT_PATH, "POST"):
                return door.sign_out()
            visit = await run_in_threadpool(identify, request.cookies)
            if is_bare and not await run_in_threadpool(visit.workspace.corpora):
                return RedirectResponse(_START)
        except NotSignedInError as error:
            if not _wants_a_page(request):
                return JSONResponse({"error": str(error)}, 401)
            if mode == "demo":
                return await self._admit(request)
            return door.sign_in_page(door.place_of(request), door.ENDED if TOKEN_COOKIE in request.cookies else "")
        except TopicLensError as error:
            if mode == "local":
                return _refusal(request, 503, "The workspace cannot be used", str(error))
            # Nobody can be recognised just now, and a stranger is not told the server's paths.
            said = str(error).partition(".sqlite ")[2] or "cannot be opened."
            return _refusal(request, 503, "The workspace cannot be used", f"The server's workspace {said}")
        if path.startswith(_UPLOADS):
            if not visit.reviewer.may(Right.MANAGE_CORPORA):
                return _refusal(request, 403, "This request was refused", "You may not upload files here.")
        elif not (is_reading or path.startswith(_OWN_ROUTES)):  # Streamlit may add a route, or move that of uploads
            return _refusal(request, 403, "This request was refused", "Nothing can be sent to this address.")
        return self.app

    async def _admit(self, request: Request) -> ASGIApp:
        """Give a new visitor to the demo a copy, along with the page that they asked for."""
        try:
            key = await run_in_threadpool(demo.copies().admit)
        except DemoFullError as error:
            return door.notice_page(503, "The demo is full", str(error))
        except TopicLensError:
            return door.notice_page(503, "The demo is full", "The server has no room for another copy just now.")
        cookie = door.remember(Response(), request, DEMO_COOKIE, key).headers["set-cookie"]

        async def page(scope: Scope, receive: Receive, send: Send) -> None:
            async def with_cookie(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).append("set-cookie", cookie)
                await send(message)

            await self.app(scope, receive, with_cookie)

        return page

    async def _stream(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        """The websocket outlives its handshake, so it is checked again before each message and while it is quiet."""
        if _objection(connection) or not await _is_known(connection):
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return
        if server_mode() == "local":
            await self.app(connection.scope, receive, send)
            return

        async def checked() -> Message:
            arriving = asyncio.ensure_future(receive())
            try:
                while True:
                    await asyncio.wait([arriving], timeout=_RECHECK_SECONDS)
                    has_arrived = arriving.done()
                    if has_arrived and arriving.result()["type"] != "websocket.receive":
                        return arriving.result()
                    if not await _is_known(connection):
                        return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
                    if has_arrived:
                        return arriving.result()
            finally:
                arriving.cancel()

        await self.app(connection.scope, checked, send)


async def _is_known(connection: HTTPConnection) -> bool:
    try:
        await run_in_threadpool(identify, connection.cookies)
    except TopicLensError:
        return False
    return True


def _objection(connection: HTTPConnection) -> str | None:
    """Why a request is refused, whoever sent it."""
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    try:
        name, origin_host = urlsplit(f"//{host}").hostname, urlsplit(origin or "").netloc
    except ValueError:
        return "The request names no valid host."
    if server_mode() == "local":
        # Everyone is a lead here. The name counts too, because any site can point one of its own at 127.0.0.1.
        ends = [end[0] for end in (connection.scope.get("client"), connection.scope.get("server")) if end]
        is_proxied = any(header in connection.headers for header in _PROXY_HEADERS)
        if is_proxied or len(ends) < 2 or not all(map(is_loopback, [name, *ends])):
            return "This server is for its own machine alone. To serve others, or through a proxy, use --sign-in."
    # To the letter: Streamlit would look up the machine's outside address to judge any other origin.
    if origin is not None and origin_host != host:
        return "It came from another site, or through a proxy that does not pass on the Host header."
    return None


def _wants_a_page(request: Request) -> bool:
    return request.method == "GET" and "text/html" in request.headers.get("accept", "")


def _refusal(request: Request, status: int, title: str, message: str) -> Response:
    is_page = "text/html" in request.headers.get("accept", "")
    return door.notice_page(status, title, message) if is_page else JSONResponse({"error": message}, status)


def _with_headers(path: str, send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["referrer-policy"] = "same-origin"  # addresses name documents
            headers["x-frame-options"] = "SAMEORIGIN"
            if not path.startswith(_CODE):  # no cache may hand a download to the next person
                headers["cache-control"] = "no-store"
        await send(message)

    return sending


MIDDLEWARE = [Middleware(Guard), Middleware(Moved), Middleware(HostSettings)]
