"""Signing in, choosing a name, and a server in trouble, as a reviewer meets them."""

import re
import shutil
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.controls import expect_exports_alone
from tests.browser.reader import open_coloured, press, wait_until_saved
from tests.browser.server import ENGINE, Server
from tests.faults import full_disk
from tests.helpers import bulk_relabel, opened
from topiclens.certificates import fingerprint
from topiclens.project.labels.editing import Edit, decide
from topiclens.store import tokens
from topiclens.store.workspace import Workspace

# Streamlit is told to listen everywhere, but its socket is held to loopback and its look-ups are only reported.
DIRECTLY = """
import socket
from streamlit import net_util
from streamlit.web.cli import main
bind = socket.socket.bind
socket.socket.bind = lambda self, place: bind(self, ("127.0.0.1", place[1]))
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("Looked up an address", flush=True)
main()
"""


class DirectServer(Server):
    scheme = "https"

    def command(self):
        flags = ["--server.address=0.0.0.0", f"--server.port={self.port}"]
        return [sys.executable, "-c", DIRECTLY, "run", ENGINE.parent / "app.py", *flags]


@pytest.fixture
def page(new_page):
    return new_page(ignore_https_errors=True)


@pytest.fixture
def direct(trained_sample, tmp_path, monkeypatch):
    shutil.copytree(trained_sample, tmp_path / "workspace")
    monkeypatch.setenv("TOPICLENS_WORKSPACE", str(tmp_path / "workspace"))
    server = DirectServer(tmp_path / "workspace").start()
    yield server
    server.kill()
    assert "Traceback" not in server.log()
    assert "Looked up" not in server.log()


def reviewers_in(server):
    with Workspace(server.workspace).database.reading() as db:
        return [name for [name] in db.execute("SELECT reviewer FROM batches ORDER BY id")]


def sign_in(page, token):
    page.get_by_label("Access token").fill(token)
    press(page, "Enter")


def test_a_token_opens_the_deep_link_until_it_is_revoked_and_no_edit_is_lost(direct, page, sample):
    database, text = Workspace(direct.workspace).database, sample.texts_of(7)[8]
    page.goto(f"{direct.url}/?document={sample.ids[7]}&sentence=9")
    sign_in(page, "tl_guess")
    expect(page.get_by_role("alert")).to_contain_text("does not work")
    sign_in(page, tokens.issue(database, "First <b>"))
    expect(page.locator(".row.selected p")).to_have_text(text)
    expect(page.locator(".account")).to_contain_text("First <b>reviewer")
    assert "tl_" not in page.evaluate("document.cookie + location.href")
    assert [cookie["secure"] for cookie in page.context.cookies() if cookie["name"] == "topiclens_token"] == [True]
    assert fingerprint(direct.workspace / "tls" / "cert.pem") in direct.log()
    press(page, "Enter")
    wait_until_saved(page)

    page.route("**/api/visit", lambda route: route.abort())  # so that the page is still there to type on
    tokens.revoke(database, "First <b>")
    press(page, "Enter", "Enter")
    expect(page.locator(".banner:visible")).to_contain_text("2 edits not saved yet. You are no longer signed in.")
    page.unroute("**/api/visit")
    expect(page.get_by_role("alert")).to_contain_text("no longer works")
    expect(page.get_by_role("status")).to_contain_text("2 edits not saved yet")
    expect(page.get_by_text(text)).to_have_count(0)
    assert reviewers_in(direct) == ["First <b>"]

    with page.expect_response(lambda response: response.url.endswith("/api/edits") and response.ok):
        sign_in(page, tokens.issue(database, "First <b>"))
    assert reviewers_in(direct) == ["First <b>"] * 3
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Access token")).to_be_visible()
    assert "topiclens_token" not in [cookie["name"] for cookie in page.context.cookies()]


def test_a_reviewer_cannot_do_what_only_a_lead_may(direct, page):
    workspace = Workspace(direct.workspace)
    ledger = workspace.ledger(1)
    bulk_relabel(opened(Workspace(ledger.database.path.parent), name="Second"), [0], 1)
    decide(opened(Workspace(ledger.database.path.parent), name="First"), [Edit(0, "label", 2)])
    page.goto(f"{direct.url}/audit?tool=history")
    sign_in(page, tokens.issue(workspace.database, "Second"))
    page.get_by_role("button", name="Revert").click()  # there is only the one, for their own decision
    expect(page.get_by_text("Saved: Reverted")).to_be_visible()
    assert ledger.gold().corpus.labels[0] == 2

    page.goto(f"{direct.url}/audit?tool=topics")
    expect(page.get_by_text("Only a lead can rename and merge")).to_be_visible()
    expect(page.get_by_label("Name of").first).to_be_disabled()

    page.goto(f"{direct.url}/team?section=share")
    expect(page.get_by_role("radio")).to_have_text(["My work", "Progress and agreement"])
    expect(page.get_by_text("Nothing of this corpus is shared out to you")).to_be_visible()

    page.goto(f"{direct.url}/data?section=import")
    expect_exports_alone(page)

    # A lead who is made a reviewer loses the rights with the old token, on the page that is open.
    page.context.clear_cookies()
    sign_in(page, tokens.issue(workspace.database, "First", is_lead=True))
    page.get_by_role("radio", name="Import").click()
    expect(page.locator("input[type=file]")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("button", name="Download and import")).to_have_count(0)
    tokens.issue(workspace.database, "First")
    expect(page.get_by_label("Access token")).to_be_visible()


def test_a_name_is_chosen_in_the_settings_and_a_full_disk_is_never_called_saved(server, page):
    open_coloured(page, server.url)
    expect(page.locator(".account")).to_have_count(0)
    page.locator(".st-key-settings button").first.click()
    page.get_by_role("textbox", name="Your name").fill("Prüfer; l'équipe")
    press(page, "Enter")
    expect(page.locator(".account")).to_have_text("Prüfer; l'équipe")
    expect(page.locator(".run[data-topic]").first).to_be_visible()

    with full_disk(4000, server.process.pid):
        press(page, "Enter")
        expect(page.locator(".banner:visible")).to_contain_text(re.compile("1 edit not saved yet.*not full"))
        expect(page.locator(".saving")).to_have_attribute("data-state", "failed")
        assert reviewers_in(server) == []
    wait_until_saved(page)
    assert reviewers_in(server) == ["Prüfer; l'équipe"]


def test_on_a_full_disk_pages_open_and_downloads_say_what_they_lack(server, page):
    open_coloured(page, server.url)
    with full_disk(4000, server.process.pid):
        open_coloured(page, server.url)
        expect(page.get_by_text("You can still read and download")).to_be_visible()
        press(page, "Enter")
        expect(page.locator(".saving")).to_have_attribute("data-state", "failed")
        page.goto(f"{server.url}/audit?tool=export")
        with page.expect_download():
            page.get_by_role("button", name="Download the changes").click()
        expect(page.get_by_text("This file lacks 1 edit")).to_be_visible()
    expect(page.locator(".banner:visible")).to_have_count(0)
    assert len(reviewers_in(server)) == 1
