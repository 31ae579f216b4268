"""Correcting in the reader: what the keys record, and that nothing is lost on the way."""

from playwright.sync_api import expect

from tests.browser.controls import open_menu_page
from tests.browser.reader import gold, open_coloured, press, row, stored, topic_key, wait_until_saved


def labels_of(ledger, sentences):
    corpus = ledger.gold().corpus
    return [corpus.topics[corpus.labels[at]] for at in sentences]


def test_each_key_records_its_decision(server, page):
    open_coloured(page, server.url)
    sound = topic_key(page, "Sound")
    press(page, "Enter", sound, "u", "c")
    page.keyboard.type("Just <b>ask</b>")
    press(page, "Control+Enter", "Shift+j", "Shift+j", "/")
    page.keyboard.type("warr\n")
    words = row(page, 8).locator(".word")
    words.nth(4).drag_to(words.nth(6))
    press(page, sound)
    wait_until_saved(page)

    ledger = stored(server)
    statuses = ["confirmed", "changed", "unsure", "changed", "changed", "changed", "unreviewed", "changed"]
    assert [ledger.state(at).status for at in range(8)] == statuses
    assert page.locator(".row").evaluate_all("rows => rows.map(row => row.dataset.status)")[:8] == statuses
    assert labels_of(ledger, [1, 3, 4, 5]) == ["Sound", "Warranty", "Warranty", "Warranty"]
    assert ledger.state(3).comments[0].decision.comment == "Just <b>ask</b>"
    expect(row(page, 4).locator(".comment")).to_contain_text("Just <b>ask</b>")
    start, end, topic = ledger.state(7).spans[1]
    assert ledger.source.texts[7][start:end] == "".join(words.all_text_contents()[4:7]).strip()
    assert ledger.source.topics[topic] == "Sound"

    press(page, "z", "z")  # the span, then the run of three as one
    expect(row(page, 5)).to_have_attribute("data-status", "unreviewed")
    press(page, "y")
    expect(gold(page, 6)).to_have_text("Warranty")
    press(page, "?")
    expect(page.locator("dialog")).to_contain_text("Accept the suggestion")


def test_a_change_is_accepted_moved_and_rejected(server, page):
    open_coloured(page, server.url)
    mixed = int(page.locator(".row:has(.change)").first.get_attribute("data-sentence"))
    row(page, mixed).locator(".gutter").click()

    def first_span_after(*keys):
        press(page, *keys)
        wait_until_saved(page)
        return stored(server).state(mixed - 1).spans[:1]

    [accepted] = first_span_after("+")
    [moved] = first_span_after("k", ".")
    assert moved[1] > accepted[1]
    assert first_span_after("-") == ()
    expect(row(page, mixed).locator(".change")).to_have_count(0)


def test_fast_keys_survive_a_reload_a_page_change_and_a_killed_server(server, page, sample):
    document = max(range(len(sample.ids)), key=lambda number: len(sample.texts_of(number)))
    address = f"{server.url}/?document={sample.ids[document]}"
    # So that the reload surely finds edits unsent. A page that is already open can get a request past a new route.
    page.route("**/api/edits", lambda route: route.abort())
    open_coloured(page, address)
    names = ["Webcam", "Warranty", "Noise"] * 20
    keys = {name: topic_key(page, name) for name in names[:3]}
    sentences = sample.sentences_of(document)

    def type_labels(start, stop):
        page.keyboard.type("".join(keys[name] for name in names[start:stop]), delay=20)

    type_labels(0, 15)
    expect(page.get_by_role("alert")).to_contain_text("15 edits not saved yet")
    page.unroute("**/api/edits")
    page.reload()
    expect(page.locator(".row.selected")).to_have_attribute("data-sentence", "16")

    type_labels(15, 30)
    open_menu_page(page, "Topics")
    expect(page.locator(".row")).to_have_count(0)
    open_coloured(page, f"{address}&sentence=31")

    type_labels(30, 45)
    saved = int(page.locator('.row[data-status="changed"]:not(.pending)').last.get_attribute("data-sentence"))
    server.kill()
    type_labels(45, 60)
    expect(page.locator(".saving")).to_have_attribute("data-state", "failed")
    assert labels_of(stored(server), sentences[:saved]) == names[:saved]

    server.start()
    wait_until_saved(page)
    ledger = stored(server)
    assert labels_of(ledger, sentences[:60]) == names
    assert len(ledger.history()) == 60

    open_coloured(page, f"{address}&sentence=60")
    press(page, "z")
    expect(row(page, 60)).to_have_attribute("data-status", "unreviewed")
