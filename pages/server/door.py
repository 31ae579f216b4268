"""The pages that stand in for the app: signing in, and why a visitor cannot come in."""

from urllib.parse import parse_qsl, quote

from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from pages.server.assets import WEB
from pages.server.visit import TOKEN_COOKIE, identify, served_workspace
from topiclens.errors import NotSignedInError
from topiclens.store.tokens import unconfirmed

SIGN_IN_PATH = "/api/sign-in"
SIGN_OUT_PATH = "/api/sign-out"
ENDED = "Your token no longer works. Ask your lead for a new one."

_RESTORED = (
    "This server was restored from a backup. Earlier tokens do not work until whoever runs it has confirmed them, "
    "with: topiclens token confirm"
)
_REMEMBERED_SECONDS = 30 * 24 * 3600
_LARGEST_FORM = 20_000
_TEMPLATES = Environment(loader=FileSystemLoader(WEB), autoescape=True)


def sign_in_page(place: str, problem: str = "") -> Response:
    if problem and unconfirmed(served_workspace().database):
        problem = _RESTORED
    return _page(401, title="Sign in", action=SIGN_IN_PATH, place=place, problem=problem)


def notice_page(status: int, title: str, message: str) -> Response:
    return _page(status, title=title, message=message)


def place_of(request: Request) -> str:
    """The deep link to come back to."""
    query = request.scope["query_string"].decode("latin-1")
    return _own_place(quote(request.scope["path"]) + (f"?{query}" if query else ""))


async def sign_in(request: Request) -> Response:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > _LARGEST_FORM:
            return sign_in_page("/", "That is far too long for a token.")
    form = dict(parse_qsl(body.decode(errors="replace")))
    token, place = form.get("token", "").strip(), _own_place(form.get("place", "/"))
    try:
        await run_in_threadpool(identify, {TOKEN_COOKIE: token})
    except NotSignedInError:
        return sign_in_page(place, "That token does not work. Check that it is whole, or ask your lead for a new one.")
    return remember(RedirectResponse(place, 303), request, TOKEN_COOKIE, token)


def sign_out() -> Response:
    response = JSONResponse({})
    response.delete_cookie(TOKEN_COOKIE, httponly=True)
    return response


def remember(response: Response, request: Request, name: str, secret: str) -> Response:
    """Lax, so that a link in a message opens signed in. Behind a proxy, only the origin may show that TLS is on."""
    is_secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, secret, _REMEMBERED_SECONDS, secure=is_secure, httponly=True, samesite="lax")
    return response


def _own_place(place: str) -> str:
    """Signing in never leads to another site."""
    is_own = place.startswith("/") and not place.startswith(("//", "/\\", "/api/")) and place.isprintable()
    return place if is_own else "/"


def _page(status: int, **values: str) -> Response:
    return HTMLResponse(_TEMPLATES.get_template("door.html").render(values), status)
