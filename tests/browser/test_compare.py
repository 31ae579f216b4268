"""Two sets of labels, from the upload to the final file."""

import csv
import json

from playwright.sync_api import expect

from tests.browser.controls import download, expect_idle, go, type_at_every_control
from tests.browser.reader import gold, press, row, wait_until_saved


def test_a_source_is_brought_compared_and_settled(server, page, sample, tmp_path):
    names = [sample.topics[label] for label in sample.labels]
    changed = [at for at, name in enumerate(names) if name == "Sound"][:3]
    theirs = ["Audio" if at in changed else name for at, name in enumerate(names)]
    theirs[0] = "Keyboard"
    with (tmp_path / "vendor.csv").open("w", newline="") as file:
        rows = zip((sample.ids[one] for one in sample.document_of), sample.texts, theirs, strict=True)
        csv.writer(file).writerows([("document", "text", "label"), *rows, ("new", "Not in the corpus.", "Sound")])
    page.goto(f"{server.url}/compare?section=sources")
    page.locator("input[type=file]").set_input_files(tmp_path / "vendor.csv")
    expect(page.get_by_text(f"{len(names):,} of {len(names) + 1:,} labelled sentences matched")).to_be_visible()
    expect_idle(page)
    page.get_by_role("combobox", name="Audio").click()  # after typing, a click could close the list again
    page.get_by_role("combobox", name="Audio").fill("Noise")
    page.get_by_role("option", name="Noise", exact=True).click()
    expect(page.get_by_role("combobox", name="Audio")).to_have_value("Noise")
    expect_idle(page)
    page.get_by_role("button", name="Bring it in").click()
    disagreements = page.locator('[data-measure="Disagreements"] b')
    expect(disagreements).to_have_text("4")
    expect(page.locator(".sentences li p")).to_have_text([sample.texts[at] for at in changed])

    page.get_by_role("button", name="Take vendor for this cell").click()
    expect(page.get_by_text("3 sentences will change")).to_be_visible()
    page.get_by_role("button", name="Take vendor", exact=True).click()
    expect(disagreements).to_have_text("1")
    page.get_by_role("button", name="Undo").click()
    expect(disagreements).to_have_text("4")

    page.get_by_role("button", name="Settle these").click()
    start = page.get_by_role("button", name="Start now")  # while the audit weighs the source
    expect(start.or_(page.locator(".card")).first).to_be_visible()
    start.evaluate_all("buttons => buttons.forEach(button => button.click())")
    expect(page.locator(".card")).to_have_count(3)
    expect(page.locator(".row.selected .side .topic")).to_have_text(["Sound", "Noise"])
    type_at_every_control(page)
    press(page, ">", "<", ">")
    wait_until_saved(page)
    go(page, "/?source=brought:vendor")
    row(page, 1).locator(".side.other").click()
    expect(gold(page, 1)).to_have_text("Keyboard")
    wait_until_saved(page)
    go(page, "/audit?tool=export")
    final = [
        one for line in download(page, "Download the corpus").splitlines() for one in json.loads(line)["sentences"]
    ]
    assert sorted(final[at]["label"] for at in (0, *changed)) == ["Keyboard", "Noise", "Noise", "Sound"]
