import re
import shutil
from urllib.parse import parse_qs, urlparse

import numpy as np
from playwright.sync_api import expect
from sklearn.metrics import accuracy_score

from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


def test_the_matrix_follows_a_drag_and_a_cell_leads_to_its_sentences(server, page):
    workspace = Workspace(server.workspace)
    ledger = workspace.ledger(workspace.corpora()[0].id)
    corpus = ledger.gold().corpus
    sweep = Results(workspace, ledger, trainings(ledger)[0], DEFAULT_MODEL).sweep("posterior")
    baseline = Results(workspace, ledger, trainings(ledger)[0], "maxent")
    shutil.rmtree(baseline.job.folder)
    row, column = corpus.topics.index("Temperature"), corpus.topics.index("Performance/HW")

    def sentences_at(step, column=column):
        return np.flatnonzero((corpus.labels == row) & (sweep.topics[step] == column))

    page.goto(f"{server.url}/evaluate")
    cell = page.locator(f'td.cell[data-row="{row}"][data-column="{column}"]')
    expect(cell).to_have_text(str(len(sentences_at(0))))
    expect(page.locator(".st-key-changes-curve svg.marks")).to_contain_text("now: paper's α")

    slider = page.get_by_role("slider", name="α")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 8, steps=4)
    step, alpha = int(slider.input_value()), slider.get_attribute("aria-valuetext")
    sentences = sentences_at(step)
    assert len(sentences_at(0)) != len(sentences) <= 50  # one page
    expect(cell).to_have_text(str(len(sentences)))
    accuracy = accuracy_score(corpus.labels, sweep.topics[step])
    expect(page.locator('[data-measure="Accuracy"] b')).to_have_text(f"{accuracy:.1%}")
    assert "alpha=0.0001" in page.url  # the button is still down

    page.mouse.up()
    cell.click()
    expect(page.locator(".pair-title")).to_have_text(f"{len(sentences)} sentences at α = {alpha}")
    expect(page.locator(".pair-title")).to_be_in_viewport()
    expect(page.locator(".sentences p")).to_have_text([corpus.texts[at] for at in sentences])
    expect(page.locator(".st-key-accuracy-curve svg.marks")).to_contain_text(f"now: {alpha}")

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator(".pair dd")).to_have_text(["Temperature", corpus.topics[column - 1]])
    expect(page.locator(".sentences li")).to_have_count(len(sentences_at(step, column - 1)))

    page.get_by_role("button", name="Row shares").click()
    expect(cell).to_have_text(f"{100 * len(sentences) / np.sum(corpus.labels == row):.0f}")

    # The page has set MaxEnt training, and fills its scores in when they arrive.
    scores = page.locator("table.models tr", has_text="MaxEnt").locator("td").nth(1)
    expect(scores).to_have_text(re.compile(r"\d"), timeout=180_000)
    expected = accuracy_score(corpus.labels, baseline.predictions().topics)
    expect(scores).to_have_text(f"{100 * expected:.1f}")

    cell.click()
    expect(page.locator(".pair dd")).to_have_text(["Temperature", "Performance/HW"])
    page.locator(".sentences li", has_text=corpus.texts[sentences[-1]]).get_by_role("link").click()
    expect(page.locator(".row.selected")).to_be_visible()  # the query changes before the path does
    page.wait_for_url(lambda url: all(f"{name}=" in url for name in ("document", "sentence", "alpha")))
    address, document = urlparse(page.url), corpus.document_of[sentences[-1]]
    query = parse_qs(address.query)
    assert address.path == "/"
    assert query["document"] == [corpus.ids[document]]
    assert query["sentence"] == [str(sentences[-1] - corpus.starts[document] + 1)]
    assert query["alpha"] == [alpha.replace(",", "")]
