import re

from playwright.sync_api import expect

from tests.browser.controls import choose, expect_idle
from tests.browser.reader import stored
from tests.helpers import opened
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.reviewed import reviewed
from topiclens.store.workspace import Workspace


def test_a_merge_reviews_nothing_and_slips_draw_questions(server, page, sample):
    display = sample.topics.index("Display")
    moving = int((sample.labels == display).sum())
    page.goto(f"{server.url}/audit?tool=topics")
    page.get_by_label("Name", exact=True).fill("display")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("really another one?")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("really another one?")).to_have_count(0)
    page.get_by_label("Key of Sound").fill("j")
    page.get_by_label("Group of Sound").fill("<b>Output</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_text("cannot be a key")).to_be_visible()
    page.get_by_label("Key of Sound").fill("7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("✓ Saved")).to_be_visible()
    table = {"name": "topics.csv", "mimeType": "text/csv", "buffer": b"Topic;Group\nwebcam;<b>Output</b>\n"}
    page.locator("input[type=file]").set_input_files(table)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_label("Group of Webcam")).to_have_value("<b>Output</b>")
    expect_idle(page)  # the boxes below are drawn anew, in the order of the groups
    choose(page, "Merge", "Display")
    choose(page, "Into", "Build/Case")
    expect(page.get_by_text(f"{moving} sentences will move")).to_be_visible()
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("button", name="Take back")).to_be_visible()
    gold = stored(server).gold()
    assert display not in gold.corpus.labels and not reviewed(gold).any() and len(gold.offered) == len(sample.topics)

    page.goto(f"{server.url}/audit?tool=errors")
    expect(page.locator(".card.current")).to_be_visible()
    expect(page.locator(".cards").get_by_title("Display", exact=True)).to_have_count(0)
    grouped = page.locator(".panel").get_by_role("group", name="<b>Output</b>").get_by_role("button")
    expect(grouped).to_have_text(["Sound7", re.compile("Webcam")])

    project = opened(Workspace(server.workspace), name="second")
    for topic in ("Sound", "Webcam"):
        decide(project, [Edit(0, "label", sample.topics.index(topic))])
    page.goto(f"{server.url}/audit?tool=history")
    page.get_by_role("listitem").filter(has_text="replaced by a later one").get_by_role("button").click()
    expect(page.get_by_text("is now Webcam")).to_be_visible()
    page.get_by_role("button", name="Revert both").click()
    expect(page.get_by_text("Saved: Reverted")).to_be_visible()

    page.goto(f"{server.url}/audit?tool=topics")
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("button", name="Take back")).to_have_count(0)
    assert (stored(server).gold().corpus.labels == sample.labels).all()
