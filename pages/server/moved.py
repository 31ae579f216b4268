"""Addresses that people have saved, of tools that are now elsewhere."""

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Moved:
    """A redirect leaves no step in the browser's history, so Back does not run into it again."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http" and scope["path"].rstrip("/") == "/team":
            request = Request(scope)
            if request.query_params.get("section") == "adjudicate":
                query = request.url.include_query_params(section="settle", among="people").query
                answer = RedirectResponse(f"/compare?{query}")
        await answer(scope, receive, send)
