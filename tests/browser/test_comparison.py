"""Several models side by side, on the Evaluate, Topics and Review pages."""

import re

import pytest
from filelock import FileLock
from playwright.sync_api import expect
from scipy.stats import ttest_rel

from tests.browser.controls import choose, open_menu_page, open_settings
from tests.browser.reader import open_coloured, row
from tests.helpers import tiny_reviews, work_here
from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("comparison") / "workspace"


@pytest.fixture(scope="module")
def results(folder, corpus):
    """The results of each model, with the quick ones made here: every worker takes seconds to start."""
    workspace = Workspace(folder)
    ledger = workspace.ledger(workspace.import_corpus(corpus, "reviews"))
    results = {name: Results(workspace, ledger, trainings(ledger)[0], name) for name in MODELS}
    quick = [results[name].folds_job for name in ("me-hmm", "hmm")]
    for job in (results[DEFAULT_MODEL].job, results["maxent"].job, results["crf"].whole_job, *quick):
        work_here(job, corpus)
    return results


@pytest.fixture
def url(serve, folder, results):
    return serve(workspace=folder).url


@pytest.fixture(scope="module")
def corpus(sample):
    """Eight equally long documents, for which the paired interval is a t-test's."""
    documents = [{**one, "sentences": one["sentences"][:20]} for one in sample.select(range(8)).documents()]
    return type(sample).from_documents(documents)


def test_the_scores_take_word_lists_and_slow_models_can_be_cancelled(url, page, corpus, results):
    page.goto(f"{url}/evaluate")

    names = DEFAULT_MODEL, "maxent"
    first, second = (
        (results[name].predictions().topics == corpus.labels).reshape(8, 20).mean(axis=1) for name in names
    )
    low, high = (f"{100 * end:+.1f}".replace("-", "−") for end in ttest_rel(first, second).confidence_interval())
    expect(page.locator(".lead")).to_contain_text(f"{low} to {high}")
    expect(page.locator("tr.viewed .sparkline i")).to_have_count(len(corpus.topics))
    assert results["crf"].folds_job.status().state == "idle"

    page.get_by_text("More baselines").click()
    page.get_by_role("radio", name="Keywords").click()
    lists, add = page.get_by_label("Your word lists"), page.get_by_role("button", name="Add to the scores")
    lists.fill("Screen: zork")
    add.click()
    expect(page.get_by_text("Line 1 of the word lists names 'Screen'")).to_be_visible()
    lists.fill("Display: zork")
    add.click()
    expect(page.locator("table.models")).to_contain_text("Keywords your list of 1, 100.0% ties")
    page.get_by_role("button", name="Remove Keywords").click()
    expect(page.locator("table.models")).not_to_contain_text("Keywords")

    # While its lock is held here, the CRF's worker waits, so it cannot finish before the click.
    with FileLock(results["crf"].job.folder / "lock"):
        page.get_by_role("button", name="Run CRF").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Run CRF")).to_be_visible()
        assert results["crf"].folds_job.status().state == "cancelled"

        page.goto(f"{url}/?model=crf")
        page.get_by_role("button", name="Resume").click()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("This work was cancelled")).to_be_visible()


def test_two_models_in_the_reader_their_top_words_and_outlines(url, page, corpus, results):
    page.goto(f"{url}/?model=maxent")
    open_settings(page)
    choose(page, "A second model", "HMM")
    expect(page).to_have_url(re.compile("compare=hmm"))

    differs = (results["maxent"].predictions().topics != results["hmm"].predictions().topics)[:20]
    assert differs.any()
    expect(page.locator(".figure.differing b")).to_have_text(f"{differs.sum()} of 20")
    expect(page.locator(".columns b")).to_have_text(["MaxEnt", "HMM"])
    expect(row(page, 1).locator("p")).to_have_text([corpus.texts[0]] * 2)
    expect(page.get_by_role("slider", name="α")).to_be_visible()  # for the HMM alone
    page.go_back()
    expect(row(page, 1).locator("p")).to_have_count(1)
    assert "compare" not in page.url
    expect(page.get_by_role("slider", name="α")).to_be_hidden()
    page.keyboard.press("Escape")

    open_menu_page(page, "Topics")
    expect(page.get_by_text("as counted in the gold labels")).to_be_visible()
    expect(page.locator(".outline li").first).to_contain_text(re.compile("opens.*(Introduction|Summary)"))
    page.get_by_text("MaxEnt beside the CRF").click()
    expect(page.locator(".word-pairs tr", has_text="Keyboard").locator("td").nth(1)).to_contain_text("key")


def test_the_crf_trains_in_a_worker_and_its_reading_and_score_are_those_of_the_engine(serve, page, tmp_path):
    corpus, workspace = tiny_reviews(), Workspace(tmp_path / "workspace")
    ledger = workspace.ledger(workspace.import_corpus(corpus, "tiny"))
    open_coloured(page, f"{serve().url}/?model=crf")
    expect(page.get_by_role("button", name="Settings: CRF")).to_be_visible()
    tinted = page.locator(".row").evaluate_all("rows => rows.map(row => row.querySelector('.run').dataset.topic)")

    open_menu_page(page, "Evaluate")
    expect(page.locator("tr.viewed .sparkline")).to_be_visible()
    predicted = Results(workspace, ledger, trainings(ledger)[0], "crf").predictions().topics
    assert list(map(int, tinted)) == predicted[: corpus.starts[1]].tolist()
    accuracy = (predicted == corpus.labels).mean()
    assert accuracy > 0.5  # a guess would get a third
    expect(page.locator("tr.viewed")).to_contain_text(re.compile(f"CRF.*{100 * accuracy:.1f}"))
