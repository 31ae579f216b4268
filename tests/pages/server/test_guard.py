"""Who gets past the guard. Requests are handed to it directly, so any address can be configured and none is used."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import quote, urlencode

import pytest
import streamlit
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute

from pages.server import demo
from pages.server.guard import MIDDLEWARE
from pages.server.routes import ROUTES
from pages.server.visit import identify, login_name, server_mode
from tests.helpers import tiny_reviews
from tests.pages.server.messages import label_edit
from topiclens.project import Right
from topiclens.project.scratch import Limits, ScratchCopies
from topiclens.store import tokens
from topiclens.store.workspace import Workspace

PATHS = ["/", "/topics?corpus=1", "/media/1.csv", "/_stcore/upload_file/a/b", "/api/download", "/static/../x"]
PAGE = {"accept": "text/html"}


async def inside(request):
    return PlainTextResponse("inside")


async def echo(websocket):
    await websocket.accept()
    async for text in websocket.iter_text():
        await websocket.send_text(text)


ANY_PATH = Route("/{path:path}", inside, methods=["GET", "POST", "PUT"])
APP = Starlette(routes=[*ROUTES, WebSocketRoute("/_stcore/stream", echo), ANY_PATH], middleware=MIDDLEWARE)


class Answer(NamedTuple):
    status: int
    headers: Headers
    text: str


def exchange(kind, place, incoming, headers, **more):
    """`incoming` is consumed as the app reads. After it, the client stays silent."""
    path, _, query = place.partition("?")
    raw = Headers({"host": "127.0.0.1:8501", **headers}).raw
    scope = {"type": kind, "scheme": "http", "path": path, "query_string": query.encode(), "headers": raw}
    scope |= {"client": ("127.0.0.1", 5), "server": ("127.0.0.1", 8501), **more}
    sent, incoming = [], iter(incoming)

    async def receive():
        return next(incoming, None) or await asyncio.Future()

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor() as pool:  # after a browser test, Playwright's event loop runs in this thread
        pool.submit(asyncio.run, asyncio.wait_for(APP(scope, receive, send), 30)).result()
    return sent


def ask(place, headers=(), method="GET", body=b"", **more):
    start, *rest = exchange(
        "http", place, [{"type": "http.request", "body": body}], dict(headers), method=method, **more
    )
    return Answer(start["status"], Headers(raw=start["headers"]), b"".join(one["body"] for one in rest).decode())


def connects(headers, **more):
    incoming = [{"type": "websocket.connect"}, {"type": "websocket.disconnect", "code": 1000}]
    return exchange("websocket", "/_stcore/stream", incoming, headers, **more)[0]["type"] == "websocket.accept"


def post_edit(workspace, name, headers, origin="reader"):
    edit = label_edit(workspace.ledger(1), f"{name} {origin}", [0], 1, origin)
    body = json.dumps({"scope": f"{workspace.database.uid}/{name}", "edits": [edit]}).encode()
    headers = {**headers, "content-type": "application/json", "content-length": str(len(body))}
    return ask("/api/edits", headers, "POST", body)


def reviewers_in(workspace):
    with workspace.database.reading() as db:
        return [name for [name] in db.execute("SELECT reviewer FROM batches ORDER BY id")]


def configured(address):
    return patch.object(streamlit, "get_option", {"server.address": address}.get)


def signed_in(workspace, name, is_lead=False):
    return {"cookie": f"topiclens_token={tokens.issue(workspace.database, name, is_lead)}"}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLENS_WORKSPACE", str(tmp_path))
    monkeypatch.delenv("TOPICLENS_MODE", raising=False)
    workspace = Workspace(tmp_path)
    workspace.import_corpus(tiny_reviews(), "tiny")
    with configured("127.0.0.1"):
        yield workspace


@pytest.fixture
def team(workspace):
    with configured("0.0.0.0"):
        yield workspace


def test_a_tab_that_closes_in_the_middle_of_a_request_gets_no_answer_and_leaves_no_traceback(workspace):
    incoming = [{"type": "http.request", "body": b"{", "more_body": True}, {"type": "http.disconnect"}]
    headers = {"content-type": "application/json", "content-length": "2"}
    assert exchange("http", "/api/visit", incoming, headers, method="POST") == []


@pytest.mark.parametrize(
    ("address", "mode"),
    [
        *((address, "local") for address in ("127.0.0.1", "127.8.0.2", "::1", "localhost")),
        *((address, "team") for address in (None, "", "0.0.0.0", "::", "192.0.2.7", "127.0.0.1.example", "lab")),
    ],
)
def test_only_a_loopback_address_goes_without_signing_in(workspace, address, mode):
    with configured(address):
        assert server_mode() == mode
        assert (ask("/").text == "inside") == connects({}) == (mode == "local")


@pytest.mark.parametrize(
    ("host", "address"), [("[::1]:8501", "::1"), ("127.8.0.2", "127.8.0.2"), ("localhost:9", "::1")]
)
def test_every_spelling_of_loopback_is_served(workspace, host, address):
    headers, ends = {"host": host, "origin": f"http://{host}"}, {"client": (address, 5), "server": (address, 8501)}
    assert ask("/", headers, **ends).text == "inside"
    assert connects(headers, **ends)


@pytest.mark.parametrize(
    ("headers", "ends"),
    [
        ({"host": "rebound.example:8501"}, {}),
        ({"host": "[::1"}, {}),
        ({"origin": "http://other.example"}, {}),
        ({"origin": "http://127.0.0.1:9000"}, {}),
        ({"origin": "null"}, {}),
        ({"x-forwarded-for": "127.0.0.1"}, {}),
        ({"forwarded": "for=192.0.2.7"}, {}),
        ({}, {"client": ("192.0.2.7", 5)}),  # as under another ASGI server, whose address Streamlit does not know
        ({}, {"client": None}),
    ],
)
def test_without_sign_in_other_sites_machines_and_proxies_are_refused(workspace, headers, ends):
    assert ask("/", headers, **ends).status == 403
    assert not connects(headers, **ends)


def test_on_loopback_a_cookie_names_the_reviewer(workspace):
    post_edit(workspace, "Prüfer O'Neil", {"cookie": f"topiclens_name={quote(' Prüfer  O' + chr(39) + 'Neil')}"})
    post_edit(workspace, login_name(), {"cookie": "topiclens_name=%00"})
    assert reviewers_in(workspace) == ["Prüfer O'Neil", login_name()]


def test_without_a_working_token_nothing_is_served_or_stored(team):
    revoked, replaced = signed_in(team, "first", is_lead=True), signed_in(team, "second")
    tokens.revoke(team.database, "first")
    valid = signed_in(team, "second")
    with team.database.reading() as db:
        [[stored]] = db.execute("SELECT hash FROM tokens")
    for headers in ({}, revoked, replaced, {"cookie": f"topiclens_token={stored}; topiclens_name=second"}):
        for path in PATHS:
            assert {ask(path, headers, method).status for method in ("GET", "POST", "PUT")} == {401}
            assert "Access token" in ask(path, {**headers, **PAGE}).text
        assert not connects(headers)
        assert post_edit(team, "first", headers).status == post_edit(team, "second", headers).status == 401
    assert reviewers_in(team) == []
    assert ask("/media/1.csv", valid).text == "inside"
    assert ask("/media/1.csv", valid).headers["cache-control"] == "no-store"
    assert post_edit(team, "second", {**valid, "origin": "https://other.example"}).status == 403


def test_the_token_gives_the_name_and_the_role(team):
    lead, reviewer = signed_in(team, "first", is_lead=True), signed_in(team, "second")
    reviewer["cookie"] += "; topiclens_name=first"
    assert post_edit(team, "first", reviewer).status == 409
    assert "Only a lead can adjudicate" in post_edit(team, "second", reviewer, "adjudication").text
    assert ask("/_stcore/upload_file/a/b", reviewer, "PUT").status == 403
    assert reviewers_in(team) == []

    post_edit(team, "second", reviewer)
    post_edit(team, "first", lead, "adjudication")
    assert reviewers_in(team) == ["second", "first"]
    assert ask("/_stcore/upload_file/a/b", lead, "PUT").text == "inside"
    for unknown in ("/_stcore/upload/a/b", "/_stcore/agent/interact", "/static/a", "/"):
        assert {ask(unknown, who, method).status for who in (reviewer, lead) for method in ("PUT", "POST")} == {403}
    assert not identify({"topiclens_token": lead["cookie"].split("=")[1]}).reviewer.may(Right.USE_THE_MACHINE)


@pytest.mark.parametrize("speaks_again", [True, False])
def test_an_open_websocket_ends_with_its_token(team, speaks_again):
    headers = signed_in(team, "first")

    def client():
        yield {"type": "websocket.connect"}
        yield {"type": "websocket.receive", "text": "before"}
        tokens.revoke(team.database, "first")
        if speaks_again:
            yield {"type": "websocket.receive", "text": "after"}

    assert [one.get("text") for one in exchange("websocket", "/_stcore/stream", client(), headers)] == [None, "before"]


@pytest.mark.parametrize(
    ("place", "reached"),
    [("/topics?a=b%20c", "/topics?a=b%20c"), *((place, "/") for place in ("//a.example", "/\\a", "/\t/a", "http://a"))],
)
def test_signing_in_sets_a_guarded_cookie_and_stays_on_this_site(team, place, reached):
    form = urlencode({"token": f" {tokens.issue(team.database, 'first')}\n", "place": place}).encode()
    answer = ask("/api/sign-in", {"host": "lab.example", "origin": "https://lab.example"}, "POST", form)
    assert (answer.status, answer.headers["location"]) == (303, reached)
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(answer.headers["set-cookie"].split("; "))


def test_a_wrong_token_is_told_so_and_the_link_stays_text(team):
    answer = ask("/api/sign-in", {}, "POST", urlencode({"token": "tl_0", "place": '/"><b>'}).encode())
    assert answer.status == 401
    assert "does not work" in answer.text
    assert "<b>" not in answer.text
    assert "set-cookie" not in answer.headers


def test_a_damaged_workspace_lets_nobody_in_and_says_why(team):
    headers = signed_in(team, "first")
    team.database.path.write_bytes(b"x" * 5000)
    answer = ask("/", {**headers, **PAGE})
    assert answer.status == 503
    assert "is damaged. Restore it" in answer.text
    assert str(team.folder) not in answer.text
    assert not connects(headers)


def test_the_demo_admits_by_page_refuses_uploads_and_opens_no_workspace(tmp_path, monkeypatch, request):
    copies = ScratchCopies(Limits(visitors=1))
    request.addfinalizer(copies.close)
    monkeypatch.setattr(demo, "copies", lambda: copies)
    monkeypatch.setenv("TOPICLENS_MODE", "demo")
    monkeypatch.setenv("TOPICLENS_WORKSPACE", str(tmp_path / "real"))

    assert ask("/media/1.csv").status == 401
    assert not connects({"cookie": "topiclens_demo=../real"})
    assert ask("/", PAGE).headers["location"] == "/start"
    visitor = {"cookie": ask("/story", PAGE).headers["set-cookie"].split(";")[0]}
    assert connects(visitor)
    assert ask("/_stcore/upload_file/a/b", visitor, "PUT").status == 403
    assert "The demo is full" in ask("/story", PAGE).text
    assert not (tmp_path / "real").exists()
