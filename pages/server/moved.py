"""Addresses that people have saved, of tools that are now elsewhere."""

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_MOVED = {
    ("/team", "adjudicate"): ("/compare", {"section": "settle", "among": "people"}),
    ("/data", "new"): ("/label", {}),
}
"""By a page and its section: the page that has it now, and the parameters that differ there."""


class Moved:
    """A redirect leaves no step in the browser's history, so Back does not run into it again."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self.app
        if scope["type"] == "http":
            request = Request(scope)
            if moved := _MOVED.get((scope["path"].rstrip("/"), request.query_params.get("section", ""))):
                page, parameters = moved
                answer = RedirectResponse(f"{page}?{request.url.include_query_params(**parameters).query}")
        await answer(scope, receive, send)
