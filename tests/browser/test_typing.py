"""Typing and double clicks never become labels."""

import re

from playwright.sync_api import expect

from tests.browser.controls import expect_idle
from tests.browser.reader import drag_alpha, gold, open_coloured, press, row, stored, topic_key, wait_until_saved

TEXT = "this is mostly sound"


def actions(server):
    return [decision.action for batch in stored(server).history() for decision in batch.decisions]


def test_text_lands_in_its_box_whatever_arrives(server, page, sample):
    open_coloured(page, server.url)
    box, title = page.locator("dialog[open] :is(textarea, input)"), page.locator(".title h1")

    page.locator(".st-key-Next button:visible").click()
    page.keyboard.type("c" + TEXT, delay=15)
    expect(title).to_have_text(sample.ids[1])
    expect(box).to_have_value(TEXT)
    expect(page.locator("dialog .quote")).to_have_text(sample.texts_of(1)[0])
    page.keyboard.type(".\nSee the rest")
    draft = f"{TEXT}.\nSee the rest"

    place = box.bounding_box()  # a selection that ends outside the box, then a click there
    page.mouse.move(place["x"] + 150, place["y"] + 15)
    page.mouse.down()
    page.mouse.move(20, place["y"] + 15, steps=3)
    page.mouse.up()
    page.mouse.click(20, 400)
    expect(box).to_be_focused()
    press(page, "Escape")
    open_coloured(page, page.url)
    press(page, "c")
    expect(box).to_have_value(draft)
    press(page, "Escape", "n", "/")
    page.keyboard.type(TEXT, delay=15)
    expect(title).to_have_text(sample.ids[2])
    expect(box).to_have_value(TEXT)
    press(page, "Escape")

    page.get_by_role("button", name="Edit the guideline").click()
    page.keyboard.type("Not sure.\nSee the rest")
    expect(box).to_have_value(re.compile(r"Not sure\.\nSee the rest$"))
    press(page, "Control+Enter")
    expect(box).to_have_count(0)

    page.get_by_role("textbox", name="Search documents").fill(sample.texts_of(50)[7])
    row(page, 2).locator(".gutter").click()  # commits the search
    page.keyboard.type("c" + TEXT, delay=15)
    expect(page.get_by_text("1 document found")).to_be_visible()
    expect_idle(page)
    expect(box).to_have_value(TEXT)
    press(page, "Control+Enter")
    expect(title).to_have_text(sample.ids[50])
    wait_until_saved(page)
    assert stored(server).state(sample.starts[2] + 1).comments[0].decision.comment == TEXT

    pasted = page.get_by_role("dialog").get_by_role("textbox")
    page.get_by_role("button", name="Paste").click()
    page.keyboard.type(TEXT, delay=15)
    expect(pasted).to_have_value(TEXT)
    press(page, "Escape")
    expect(pasted).to_have_count(0)
    expect_idle(page)
    page.get_by_role("button", name="Paste").click()
    expect(pasted).to_have_value(TEXT)
    page.get_by_role("button", name="Label it").click()
    expect(page.locator(".row p")).to_have_text([TEXT])
    assert actions(server) == ["comment"]


def test_one_gesture_makes_one_decision(server, page):
    open_coloured(page, server.url)
    sound = topic_key(page, "Sound")
    page.locator(".topics button", has_text="Sound").dblclick()
    wait_until_saved(page)
    assert actions(server) == ["label"]

    drag_alpha(page, 0.5)
    page.mouse.up()
    alpha = page.locator(".alpha output").inner_text()
    press(page, "Shift+ArrowRight", "Shift+ArrowRight", sound)
    wait_until_saved(page)
    assert page.locator(".alpha output").inner_text() == alpha
    assert len(stored(server).state(1).spans) == 2

    press(page, "j")
    words = row(page, 3).locator(".word").all_text_contents()
    assert words[-1] == "."
    press(page, *["Shift+ArrowRight"] * (len(words) - 1), sound)
    wait_until_saved(page)
    expect(gold(page, 3)).to_have_text("Sound")
    assert stored(server).state(2).spans == ()

    page.goto(f"{server.url}/audit?tool=sample")
    card = page.locator(".card.current")
    card.locator(".row.context .gutter").first.click()
    press(page, sound)
    expect(page.locator(".said")).to_contain_text("only there as context")
    card.locator(".row .gutter").first.drag_to(card.locator(".row .gutter").last)
    press(page, sound)
    wait_until_saved(page)
    assert len(stored(server).answered()) == 1


def test_comments_are_edited_and_deleted(server, page):
    open_coloured(page, server.url)
    comment = row(page, 1).locator(".comment > span")
    page.keyboard.type("cFirst")
    press(page, "Control+Enter")
    wait_until_saved(page)
    page.get_by_role("button", name="Edit the comment").click()
    page.keyboard.type(" thoughts")
    press(page, "Control+Enter")
    wait_until_saved(page)
    expect(comment).to_contain_text(["First thoughts"])
    press(page, "Shift+C")
    expect(page.locator("dialog textarea")).to_have_value("First thoughts")
    press(page, "Escape")
    page.get_by_role("button", name="Delete the comment").click()
    wait_until_saved(page)
    expect(comment).to_have_count(0)
    press(page, "z")
    expect(comment).to_contain_text(["First thoughts"])
    assert [one.decision.comment for one in stored(server).state(0).comments] == ["First thoughts"]
