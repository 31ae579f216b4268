"""From raw text to a model, on the Label page."""

import csv
import io

import numpy as np
from playwright.sync_api import expect

from tests.browser.controls import download, type_at_every_control
from tests.browser.reader import press, stored, wait_until_saved
from topiclens import load, write_corpus


def test_from_a_list_of_topics_to_predictions_and_a_model(serve, page, sample, tmp_path):
    reviews = sample.select(range(6))
    write_corpus(reviews.with_labels(np.full_like(reviews.labels, -1), ()), tmp_path / "raw.csv")
    server = serve(tmp_path / "raw.csv")
    page.goto(f"{server.url}/label")
    page.get_by_role("button", name="Use the 17 laptop topics").click()
    expect(page.get_by_text("A guess, from names and descriptions")).to_be_visible()
    page.get_by_role("button", name="Start labelling").click()

    selected = page.locator(".row.selected")
    expect(selected).to_have_count(1)
    type_at_every_control(page)
    for done in range(64):
        expect(page.locator(".figure.place b")).to_have_text(str(done))
        expect(selected).to_have_count(1)
        if done == 20:  # a new guess leaves the sentence under the cursor as it is
            before = selected.inner_text()
            expect(page.locator(".figure.guess")).to_contain_text("label")
            assert selected.inner_text() == before
        press(page, "a")
    wait_until_saved(page)

    page.get_by_role("button", name="See the progress").click()
    expect(page.get_by_text("with 64 labels")).to_be_visible()
    page.get_by_role("slider", name="Least confidence").fill("0")
    page.get_by_role("button", name="Store them as predictions").click()
    expect(page.get_by_text(f"Predictions are stored for {len(reviews.texts) - 64} sentences")).to_be_visible()
    assert (stored(server).gold().corpus.labels >= 0).sum() == 64
    (tmp_path / "model").write_bytes(download(page, "Download the model"))
    assert load(tmp_path / "model").predict_proba(reviews).shape == (len(reviews.texts), 17)

    page.get_by_role("button", name="Export", exact=True).click()
    expect(page.get_by_text("raw.csv with all its columns")).to_be_visible()
    rows = list(csv.DictReader(io.StringIO(download(page, "Download the corpus").decode("utf-8-sig"))))
    assert sum(bool(row["label"]) for row in rows) == 64 and all(row["label"] or row["predicted"] for row in rows)
