"""From the answer to its quotes, and from a correction back to the figure."""

from playwright.sync_api import expect

from tests.browser.controls import choose, download, expect_idle
from topiclens import Corpus
from topiclens.store.workspace import Workspace

BOLT = "<b>Bolt</b>"
ROWS = [
    *[(BOLT, "Sound", f"The sound is terrible and awful, {when}.") for when in ("always", "today", "now")],
    ("Acme", "Sound", "The sound is horrible, I hate it."),
    ("Acme", "Image", "The picture is great, I love it."),
]


def test_a_figure_opens_its_quotes_and_follows_a_correction(serve, page, tmp_path):
    documents = ({"product": one, "sentences": [{"text": text, "label": topic}]} for one, topic, text in ROWS)
    Workspace(tmp_path / "workspace").import_corpus(Corpus.from_documents(documents), "TVs")
    page.goto(f"{serve().url}/insights")
    answer, quotes = page.locator(".finding").first, page.locator(".quotes li")
    expect(answer).to_contain_text("Sound draws the most complaints.")
    page.locator(".st-key-insight-grid text", has_text="3/3").click()
    expect(page.get_by_role("heading", name=f"Sound · {BOLT}")).to_be_visible()
    expect(quotes).to_have_count(3)
    page.go_back()
    expect(page.get_by_role("heading", name="All topics")).to_be_visible()

    expect_idle(page)
    choose(page, "Topic", "Sound")
    expect(answer).to_contain_text(f"{BOLT} draws the most complaints about Sound.3 of its 3")
    answer.click()
    expect(page.get_by_role("heading", name=f"Sound · {BOLT}")).to_be_visible()
    quotes.first.get_by_role("button", name="Mark as praise").click()
    expect(answer).to_contain_text("2 of its 3")
    expect(quotes).to_have_count(2)
    expect(page.locator(".st-key-insight-ranking text", has_text="−2")).to_be_visible()
    assert f'"Sound","{BOLT}",3,1,2,0,0,2' in download(page, "Download the counts").decode()
    page.get_by_role("button", name="Undo").click()
    expect(quotes).to_have_count(3)
    quotes.first.get_by_role("link", name="Open").click()
    expect(page.locator(".row.selected")).to_contain_text("The sound is terrible")
