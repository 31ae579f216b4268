"""The calm view, the focus on topics and the list of documents."""

import re

from playwright.sync_api import expect

from tests.browser.reader import open_coloured, press, row, stored, wait_until_saved

CLEAR = "rgba(0, 0, 0, 0)"


def test_agreement_is_quiet_and_a_focus_leads_the_keys(server, page, sample):
    open_coloured(page, server.url)
    labels = [sample.topics[label] for label in sample.labels[sample.sentences_of(0)]]
    runs = page.locator(".row:not(.selected) .run").evaluate_all(
        """runs => runs.map(run => [
            +run.closest(".row").dataset.sentence, +run.dataset.topic, getComputedStyle(run).backgroundColor,
        ])"""
    )
    seen = {(sample.topics[topic] == labels[number - 1], tint == CLEAR) for number, topic, tint in runs}
    assert seen == {(True, True), (False, False)}
    page.get_by_role("button", name="All marks").click()
    expect(page.locator(".row:not(.selected) .run.agrees").first).not_to_have_css("background-color", CLEAR)

    first, second = (labels.index(name) + 1 for name in ("Temperature", "Warranty"))
    page.get_by_label("Focus on a topic").select_option(label="Temperature")
    page.get_by_label("Focus on a second topic").select_option(label="Warranty")
    expect(row(page, first)).to_have_class(re.compile("selected"))
    expect(row(page, 1)).to_have_class(re.compile("elsewhere"))
    press(page, "Escape", *"j" * labels.count("Temperature"))
    expect(row(page, second)).to_have_class(re.compile("selected"))

    hidden = page.locator(".row.elsewhere").evaluate_all("rows => rows.map(row => +row.dataset.sentence)")
    before = max(set(range(1, second)) - set(hidden))
    assert before < second - 1
    press(page, "k", "Shift+j", "u")
    wait_until_saved(page)
    assert [at + 1 for at in range(len(labels)) if stored(server).state(at).status == "unsure"] == [before, second]


def test_the_list_counts_what_the_reader_shows_and_sorts(server, page, sample):
    open_coloured(page, server.url)
    to_decide = page.locator(".figure.doubts b")
    doubts = int(to_decide.inner_text())
    press(page, "]", "Enter")
    wait_until_saved(page)
    expect(to_decide).to_have_text(str(doubts - 1))

    page.get_by_role("button", name=re.compile("Documents$")).click()
    lines, length = page.locator("tbody tr:not(.total)"), len(sample.texts_of(0))
    expect(lines.first.locator("td")).to_contain_text([str(length), f"{100 // length}%", str(doubts - 1)])
    longest_first = sorted(range(len(sample.ids)), key=lambda document: -len(sample.texts_of(document)))
    page.get_by_role("button", name="Sentences", exact=True).click()
    expect(lines.locator("a")).to_have_text([sample.ids[document] for document in longest_first[:50]])
    lines.nth(2).get_by_role("link").click()
    expect(page.locator(".title h1")).to_have_text(sample.ids[longest_first[2]])
    press(page, "n")
    expect(page.locator(".title h1")).to_have_text(sample.ids[longest_first[3]])
