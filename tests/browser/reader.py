"""Driving the reader."""

from playwright.sync_api import expect

from topiclens.store.workspace import Workspace


def stored(server, corpus=0):
    """The ledger of a corpus, as another process finds it on the disk."""
    workspace = Workspace(server.workspace)
    ledger = workspace.ledger(workspace.corpora()[corpus].id)
    ledger.gold()
    return ledger


def open_coloured(page, url):
    page.goto(url)
    expect(page.locator(".run[data-topic]").first).to_be_visible()


def row(page, sentence):
    return page.locator(f'.row[data-sentence="{sentence}"]')


def gold(page, sentence):
    return row(page, sentence).locator(".labels .topic").first


def topic_key(page, name):
    return page.locator(".topics button").filter(has=page.get_by_title(name, exact=True)).locator("kbd").inner_text()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def wait_until_saved(page):
    expect(page.locator(".saving")).to_have_attribute("data-state", "saved")


def drag_alpha(page, share):
    """Take hold of the slider and move it to a share of its track, without letting go."""
    box = page.get_by_role("slider", name="α").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 6, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], middle, steps=4)
