"""Guessed sentiments in the reader, and the queue of those that look wrong."""

from playwright.sync_api import expect

from tests.browser.controls import go
from tests.browser.reader import press, row, stored, wait_until_saved
from tests.helpers import opened, work_here
from tests.opinions import with_one_flipped
from topiclens.corpus.annotation import SENTIMENTS, Annotation
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.project.predictions.sentiments import work_on_gold
from topiclens.store.workspace import Workspace


def test_a_guess_looks_like_one_and_the_queue_accepts_a_sentiment(serve, page, tmp_path):
    corpus, name, right = with_one_flipped()
    first = corpus.annotations[0]
    unrated = {at: Annotation(corpus.annotations[at].topics) for at in (0, 3)}
    corpus = corpus.with_annotations(corpus.annotations.replaced(unrated))
    (workspace := Workspace(tmp_path / "workspace")).import_corpus(corpus, "Reviews")
    project = opened(workspace)
    work = work_on_gold(in_use := PredictionsInUse(project, latest_trainings(project)[0]))
    for job in (work.mentions_job(), work.doubts_job(), in_use.audit.job):
        work_here(job, corpus)
    server = serve()
    page.goto(f"{server.url}/?sentence=1")
    guesses = row(page, 1).locator(".labels .guessed")
    expect(guesses.last).to_have_accessible_name(f"guessed {SENTIMENTS[first.sentiments[1]]}")
    expect(page.locator(".labels .guessed")).to_have_count(2)
    press(page, "'")
    expect(guesses).to_have_count(1)
    wait_until_saved(page)

    go(page, "/audit?tool=sample")
    expect(page.locator(".reader.blind .row").first).to_be_visible()
    expect(page.locator(".guessed")).to_have_count(0)
    go(page, "/audit?tool=overview")
    page.get_by_role("link", name="Check the sentiments").click()
    expect(page.locator(".queue .context .guessed")).to_have_count(2)
    expect(page.locator(".suggestion")).to_have_attribute("title", f"Accept the suggestion: {name} is {right}")
    press(page, *["'"] * 2)
    expect(page.locator(".suggestion")).to_have_count(0)  # the doubted sentiment is gone
    press(page, "z", "z")
    expect(page.locator(".suggestion")).to_have_count(1)
    press(page, "a")
    expect(page.locator(".suggestion")).to_have_count(0)
    wait_until_saved(page)
    assert stored(server).gold().corpus.annotations[4].pairs()[1] == (
        corpus.topics.index(name),
        SENTIMENTS.index(right),
    )
