"""The real sentence encoder, as a user with no flag gets it."""

from playwright.sync_api import expect

from tests.browser.controls import expect_idle, go, open_settings
from tests.browser.reader import gold, open_coloured
from tests.helpers import make_corpus, opened, work_here
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings
from topiclens.store.workspace import Workspace

SAID = {
    "Food": ["The soup was hot and it was tasty.", "We liked the bread at breakfast.", "The steak was too salty."],
    "Room": ["The bed was soft and it was wide.", "We liked the shower in our suite.", "The carpet was too dirty."],
}
UNSEEN = {
    "Delicious pasta.": "Food",
    "Comfortable mattress.": "Room",
    "Spicy curry.": "Food",
    "Fluffy pillows.": "Room",
}


def test_the_encoder_comes_by_itself_and_labels_words_that_the_corpus_lacks(serve, page, tmp_path, monkeypatch):
    pairs = [(text, topic) for topic, texts in SAID.items() for text in texts]
    corpus = make_corpus(*([(f"{text} {one}", topic) for text, topic in pairs[one % 2 :: 2]] for one in range(10)))
    workspace = Workspace(tmp_path / "workspace")
    project = opened(workspace, workspace.import_corpus(corpus, "hotels"))
    work_here(PredictionsInUse(project, latest_trainings(project)[0]).results.job, corpus)
    monkeypatch.delenv("TOPICLENS_ENCODER")

    open_coloured(page, serve().url)
    page.get_by_role("button", name="Use the retrained model, with the encoder").click(timeout=180_000)
    expect(page.get_by_role("button", name="Use the retrained model")).to_have_count(0)
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("dialog").get_by_role("textbox").fill(" ".join(UNSEEN))
    page.get_by_role("button", name="Label it").click()
    for number, topic in enumerate(UNSEEN.values(), 1):
        expect(gold(page, number)).to_have_text(topic)
    open_settings(page)
    expect(page.get_by_text("On, since it is likely to help here.")).to_be_visible()
    go(page, "/audit?tool=retrain")  # the encoder's training corrected nothing
    expect(page.get_by_text("No label has changed")).to_be_visible()
    expect_idle(page)
    expect(page.get_by_role("heading", name="Before and after")).to_have_count(0)
