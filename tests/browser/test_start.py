"""A first visit."""

import re

from playwright.sync_api import expect

from tests.browser.controls import choose
from tests.browser.reader import press, stored, wait_until_saved
from topiclens.project.reviewed import reviewed


def test_a_first_visit_leads_from_an_upload_to_a_corrected_label(serve, page):
    server = serve()
    page.goto(server.url)
    expect(page.locator(".ways b")).to_have_text([re.compile(one) for one in ("Bring a file", "sample", "method")])
    page.get_by_role("link", name="Bring a file").click()
    rows = "The bed was soft.,Room", "The soup was cold.,Room", "We ate in bed.,Food; Room", "Thanks.,", "Yum.,Food"
    sheet = "\nr1,".join(["Review,Sentence,Topic", *rows]).encode()
    page.locator("input[type=file]").set_input_files({"name": "stay.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_role("button", name="It means “no topic”").click()
    expect(page.get_by_text("All are labelled")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    page.locator(".row", has_text="The soup was cold.").locator(".gutter").click()
    page.locator(".topics button", has_text="Food").click()
    wait_until_saved(page)
    gold = stored(server, -1).gold().corpus
    named = [[gold.topics[topic] for topic in one.topics] for one in gold.annotations.listed()]
    assert named == [["Room"], ["Food"], ["Food", "Room"], [], ["Food"]]

    page.goto(server.url)
    expect(page.locator(".reader")).to_be_visible()  # only the first visit begins at Start


def test_each_figure_on_start_equals_the_queue_that_it_opens(server, page, answer_key):
    page.goto(f"{server.url}/start")
    error = page.locator(".error blockquote").inner_text()
    for card, queue in ((".change", "Changes inside sentences"), (".error", "Likely errors")):
        link = page.locator(f".highlights {card} footer > a")
        count = re.search(r"\d+", link.inner_text())[0]
        link.click()
        expect(page.locator(".figure.place b")).to_have_text(f"1 of {count}")
        expect(page.get_by_role("combobox", name="Look for")).to_have_value(queue)
        page.go_back()

    page.locator(".error footer span a").click()
    expect(page.locator(".row.selected p")).to_have_text(error)
    expect(page.locator(".row.selected .suggestion")).to_be_visible()
    press(page, "a")
    wait_until_saved(page)
    gold = stored(server).gold()
    [at] = reviewed(gold).nonzero()[0]
    document = gold.corpus.document_of[at]
    place = gold.corpus.ids[document], at - gold.corpus.starts[document] + 1
    [slip] = [one for one in answer_key["slips"] if (one["document"], one["sentence"]) == place]
    assert gold.corpus.topics[gold.corpus.labels[at]] == slip["true_label"]
    page.get_by_role("link", name="Start").click()
    expect(page.locator(".error blockquote")).not_to_have_text(error)

    page.locator(".error footer > a").click()
    expect(page.locator(".reader")).to_be_focused()
    choose(page, "Look for", "First sentences")
    expect(page.get_by_role("combobox", name="Second topic")).to_have_value("Introduction")
    expect(page.get_by_role("radio", name="Correct")).to_be_checked()
