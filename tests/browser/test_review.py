"""Reading on the Review page."""

import json
import re

from playwright.sync_api import expect

from tests.browser.controls import open_menu_page, open_settings
from tests.browser.reader import drag_alpha, gold, open_coloured, press, row


def tints(page):
    return page.locator(".run").evaluate_all("runs => runs.map(run => [run.dataset.topic, run.textContent])")


def test_a_cold_deep_link_opens_its_sentence_and_settings(server, page, sample):
    document = 40
    settings = "model=me-hmm&alpha=10&decoder=viterbi"
    open_coloured(page, f"{server.url}/?document={sample.ids[document]}&sentence=21&{settings}")

    selected = page.locator(".row.selected")
    expect(selected.locator("p")).to_have_text(sample.texts_of(document)[20])
    expect(selected).to_be_in_viewport()
    expect(gold(page, 21)).to_have_text(sample.topics[sample.labels[sample.starts[document] + 20]])
    expect(page.locator(".alpha output")).to_contain_text("α = 10")
    open_settings(page)
    expect(page.get_by_role("combobox", name="Decoder")).to_have_value(re.compile("^Viterbi"))

    open_coloured(page, f"{server.url}/?corpus=99&document=gone&sentence=x&alpha=3&model=none")
    expect(page.locator(".title h1")).to_have_text(sample.ids[0])


def test_dragging_alpha_recolours_before_release_and_the_other_pages_follow(server, page):
    open_coloured(page, server.url)
    before, changes = tints(page), int(page.locator(".figure.changes b").inner_text())

    drag_alpha(page, 0.75)
    assert tints(page) != before
    assert int(page.locator(".figure.changes b").inner_text()) > changes
    assert "alpha=0.0001" in page.url

    page.mouse.up()
    expect(page).to_have_url(re.compile("alpha=2000"))
    open_menu_page(page, "Evaluate")
    expect(page).to_have_url(re.compile("evaluate.*alpha=2000"))


def test_words_strips_search_and_pasted_text(server, page, sample):
    open_coloured(page, server.url)
    row(page, 2).locator(".word").nth(3).click()
    expect(page.locator(".word-card")).to_contain_text(
        re.compile(r"In context.*Weight.*(strong|weak)[+−]\d.*right \d+% of")
    )

    box = page.locator(".tracks").bounding_box()
    page.mouse.click(box["x"] + box["width"] - 2, box["y"] + 4)
    expect(page.locator(".row.selected p")).to_have_text(sample.texts_of(0)[-1])
    expect(page.locator(".row.selected")).to_be_in_viewport()

    press(page, "n")
    expect(page.locator(".title h1")).to_have_text(sample.ids[1])
    page.get_by_role("textbox", name="Search documents").fill(sample.texts_of(50)[7].upper())
    press(page, "Enter")
    expect(page.locator(".title h1")).to_have_text(sample.ids[50])

    page.get_by_role("button", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("The battery lasts ten hours. The charger refills it fast.")
    page.get_by_role("button", name="Label it").click()
    expect(page.locator(".row")).to_have_count(2)
    expect(gold(page, 1)).to_have_text("Power/Battery")


def test_markup_is_shown_as_typed_and_a_single_document_gets_predictions(serve, page, shared):
    path = shared / "inputs" / "markup.jsonl"
    [document] = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    page.goto(serve(path).url)

    expect(page.locator(".title h1")).to_have_text(document["id"])
    expect(page.locator(".row p")).to_have_text([sentence["text"] for sentence in document["sentences"]])
    expect(page.locator(".labels .topic")).to_have_text([sentence["label"] for sentence in document["sentences"]])
    expect(page.locator(".row .run[data-topic]").first).to_be_visible(timeout=120_000)
    expect(page.locator('img[src*="logo.png"], .katex')).to_have_count(0)


def test_a_follows_the_audit_and_never_copies_the_model_over_it(server, page):
    open_coloured(page, server.url)
    sided = page.locator(".row", has_text="Audit sides with gold").first
    number = int(sided.get_attribute("data-sentence"))
    label = gold(page, number).inner_text()
    expect(sided.locator(".suggestion")).to_have_count(0)
    press(page, *"j" * (number - 1), "a")
    expect(row(page, number)).to_have_attribute("data-status", "confirmed")
    expect(gold(page, number)).to_have_text(label)
    expect(page.locator(".row .change").first).to_have_attribute("data-percent", re.compile("strong|weak"))
