"""The demo, from its start to its end."""

import signal
import subprocess
from urllib.parse import parse_qs, urlsplit

import psutil
from playwright.sync_api import expect

from tests.browser.controls import download, expect_exports_alone, open_menu_page
from tests.browser.reader import open_coloured, press, row, wait_until_saved
from tests.browser.server import Server
from tests.helpers import tiny_reviews
from topiclens import write_corpus


def test_the_demo_opens_on_what_was_found_and_leads_to_the_story_in_a_private_copy(
    serve, new_page, answer_key, tmp_path, monkeypatch
):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    monkeypatch.setenv("TOPICLENS_WORKSPACE", str(tmp_path / "real"))
    server, page = serve("--demo"), new_page()
    page.goto(server.url)
    for found in ("The topic changes inside a sentence", "This label looks wrong", "What they dislike"):
        expect(page.get_by_role("heading", name=found)).to_be_in_viewport()
    expect(page.get_by_role("link", name="Bring a file")).to_have_count(0)
    dislike = page.locator(".dislikes li").first
    expect(dislike).to_contain_text("Noise")
    counted = dislike.get_by_role("link").inner_text().removesuffix(" mentions").split(" of ")
    dislike.get_by_role("link").click()
    expect(page.locator(".finding").first).to_contain_text("Noise draws the most complaints")
    expect(page.locator(".finding").first).to_contain_text("{} of its {} mentions".format(*counted))
    expect(page.get_by_role("button", name=f"Complaints {counted[0]}", pressed=True)).to_be_visible()
    expect(page.get_by_text("Sentiments: all gold")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="See how the method works").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("one label")
    expect(page.get_by_text("model-written")).to_be_in_viewport()
    expect(page.get_by_text("your own copy")).to_be_in_viewport()
    link = page.locator(".source a").get_attribute("href")
    place = {name: value for name, [value] in parse_qs(urlsplit(link).query).items()}
    mixed = {(one["document"], str(one["sentence"])) for one in answer_key["mixed"]}
    assert (place["document"], place["sentence"]) in mixed

    open_coloured(page, f"{server.url}/?corpus=1")
    expect(row(page, 3).locator(".labels .topic")).to_have_text(["Display−", "Build/Case+"])
    expect(row(page, 6)).to_contain_text("≠")
    press(page, "Enter")
    wait_until_saved(page)
    page.reload()
    expect(row(page, 1)).to_have_attribute("data-status", "confirmed")
    other = page.context.browser.new_context()
    for name in ("visit", "edits"):
        assert other.request.post(f"{server.url}/api/{name}", data={}).status == 401
    other.request.get(server.url, headers={"accept": "text/html"})
    scopes = {one.request.post(f"{server.url}/api/visit", data={}).json()["scope"] for one in (page, other)}
    assert len(scopes) == 2
    other.close()

    open_menu_page(page, "Story")
    page.get_by_role("button", name="7 The audit").click()
    expect(page.locator(".finding")).to_contain_text(
        f"of {len(answer_key['openings']) + len(answer_key['verdict_openings'])} first passages"
    )
    page.get_by_role("link", name="See the evidence").click()
    expect(page.locator('[class*="st-key-habit-"]').first).to_contain_text("Summary/Verdict")
    expect(page.get_by_role("combobox", name="Second topic")).to_have_value("Introduction")
    expect(page.get_by_role("button", name="Review the first sentences")).to_be_visible()

    page.get_by_role("link", name="Label", exact=True).click()
    expect(page.get_by_role("heading", name="New text")).to_be_visible()
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("The battery lasts ten hours on a charge.")
    page.get_by_role("button", name="Label it").click()
    expect(row(page, 1).locator(".labels")).to_contain_text("Power/Battery")

    page.get_by_role("link", name="Data").click()
    expect_exports_alone(page)
    assert download(page, "Download the corpus").count(b'"confirmed"') == 1

    page.close()
    server.process.terminate()
    server.process.wait(60)
    assert list((tmp_path / "temporary").glob("topiclens*")) == []
    assert not (tmp_path / "real").exists()


def test_ctrl_c_ends_a_demo_that_is_still_preparing_and_leaves_none_of_its_corpus(tmp_path):
    write_corpus(tiny_reviews(), tmp_path / "mine.jsonl")
    (temporary := tmp_path / "temporary").mkdir()
    server = Server(tmp_path / "workspace", tmp_path / "mine.jsonl", "--demo")
    command, environment = list(map(str, server.command())), server.environment() | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().startswith("Preparing") and process.stdout.readline().startswith("Training")
        helpers = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert "TopicLens is at" not in process.stdout.read()
    psutil.wait_procs(helpers, timeout=5)
    assert list(temporary.iterdir()) == []
