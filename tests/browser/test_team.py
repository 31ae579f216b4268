"""Several reviewers on one server."""

import json

from playwright.sync_api import expect

from tests.browser.controls import choose, download, type_at_every_control
from tests.browser.reader import gold, open_coloured, press, row, stored, topic_key, wait_until_saved
from topiclens.store.assignments import shares


def as_reviewer(new_page, server, name):
    page = new_page()
    page.context.add_cookies([{"name": "topiclens_name", "value": name, "url": server.url}])
    return page


def first_sentences(page, server):
    page.goto(f"{server.url}/audit?tool=export")
    document = json.loads(download(page, "Download the corpus").splitlines()[0])
    return [(one["label"], one["status"]) for one in document["sentences"][:2]]


def test_two_browsers_in_conflict_through_adjudication_to_export(server, new_page, sample):
    lead = new_page()
    open_coloured(lead, server.url)
    expect(lead.get_by_role("link", name="Team")).to_have_count(0)
    first, second = (as_reviewer(new_page, server, name) for name in ("first", "second"))
    for page in (first, second):
        open_coloured(page, server.url)
    for page, topic in ((first, "Sound"), (second, "Noise")):
        press(page, *[topic_key(page, topic)] * 2)
        wait_until_saved(page)
    expect(row(second, 1).locator(".opinions > span")).to_have_text(["firstSound", "secondNoise"])

    lead.goto(f"{server.url}/team?section=adjudicate")
    expect(lead.locator(".card")).to_have_count(2)
    type_at_every_control(lead)
    press(lead, topic_key(lead, "Noise"))
    wait_until_saved(lead)
    assert first_sentences(lead, server) == [("Noise", "changed"), (sample.topics[sample.labels[1]], "conflict")]
    lead.get_by_role("link", name="Team").click()
    expect(lead.get_by_text("No sentence has blind labels from two people")).to_be_visible()
    lead.get_by_text("Count labels that were not blind").click()
    expect(lead.get_by_role("row", name="first and second 0.000 2")).to_be_visible()


def test_a_lead_shares_out_documents_and_the_overlap_is_blind(server, new_page, sample):
    lead = as_reviewer(new_page, server, "first")
    lead.goto(f"{server.url}/team?section=share")
    choose(lead, "Work", "Documents")
    expect(lead.get_by_text(f"{len(sample.ids)} open documents")).to_be_visible()
    lead.get_by_label("At most").fill("5")
    choose(lead, "Reviewers", "first")
    lead.get_by_role("combobox", name="Reviewers").fill("second")
    lead.get_by_role("option", name="second").click()
    press(lead, "Escape")
    lead.locator(".st-key-share-out button").dblclick(delay=150)
    said = f"{sample.starts[5]} sentences, {len(sample.texts_of(4))} in the overlap, for first, second"
    expect(lead.get_by_text(said)).to_be_visible()

    page = as_reviewer(new_page, server, "second")
    page.goto(f"{server.url}/team?section=work")
    expect(page.locator(".row.selected p")).to_have_text(sample.texts_of(4)[0])
    expect(page.locator(".cards .topic")).to_have_count(0)
    press(page, topic_key(page, "Sound"))
    wait_until_saved(page)
    expect(gold(page, 1)).to_have_text("Sound")
    expect(page.locator(".row.selected p")).to_have_text(sample.texts_of(4)[1])
    page.get_by_role("radio", name="Progress and agreement").click()
    assert len(shares(stored(server))) == 1
    assigned = sum(len(sample.texts_of(document)) for document in (1, 3, 4))
    expect(page.get_by_role("row", name="second")).to_contain_text(f"1 of {assigned}")

    lead.goto(f"{server.url}/?document={sample.ids[4]}")
    expect(row(lead, 1)).to_contain_text("Your blind work")
    expect(lead.locator(".cards .topic, .cards [data-topic]")).to_have_count(0)
    expect(lead.get_by_text(f"leave out {len(sample.texts_of(4))} sentences")).to_be_visible()
