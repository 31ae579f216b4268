import re

from playwright.sync_api import expect

from tests.browser.controls import open_menu_page
from tests.helpers import finish, make_corpus, opened
from topiclens import Corpus
from topiclens.corpus.tokens import split_words
from topiclens.jobs.results import Results
from topiclens.project.labels.topics import add_topic, merge_topics, rename_topic
from topiclens.store.trainings import trainings
from topiclens.store.workspace import Workspace

LABELS = ["<i>Price</i>", "@ports **$1 or $2**", "![a](b.png) :red[a_b_c]"]
TEXTS = ["Costs $999, or $1,299 with <b>OLED</b> *and* more.", "=1+1 says the `sticker`.", "![logo](logo.png) stays."]


def cell(page, kind, row, column):
    return page.locator(f'[data-kind="{kind}"] td.cell[data-row="{row}"][data-column="{column}"]')


def test_a_pair_shows_its_words_and_transitions_follow_a_drag(server, page, sample):
    noise, sound = sample.topics.index("Noise"), sample.topics.index("Sound")
    one, other = (
        {
            word
            for text, label in zip(sample.texts, sample.labels, strict=True)
            if label == topic
            for word in split_words(text)
        }
        for topic in (noise, sound)
    )
    page.goto(f"{server.url}/topics")
    cell(page, "overlap", noise, sound).click()
    panel = page.locator(".st-key-panel-overlap")
    both, either = len(one & other), len(one | other)
    expect(panel.locator(".pair-title")).to_have_text(f"{both / either:.1%} shared: {both:,} of {either:,} words")
    expect(panel.locator(".pair-title")).to_be_in_viewport()
    shared, noisy, sounding = (panel.locator(".words").nth(at).locator("bdi") for at in range(3))
    expect(noisy).to_contain_text(["fan"])
    expect(sounding).to_contain_text(["speakers"])
    assert set() < set(shared.all_inner_texts()) <= one & other
    expect(page.locator(".st-key-top-words .words", has_text="Keyboard").first).to_contain_text("keys")

    # The largest α drowns the counts, and leaves the 16 other topics a sixteenth each.
    change = cell(page, "transitions", sample.topics.index("Keyboard"), sample.topics.index("Touchpad"))
    assert float(change.get_attribute("data-value")) > 0.5
    expect(page.get_by_role("button", name="At each sentence")).to_be_visible()  # the default model's step
    page.get_by_role("slider", name="α").press("End")
    expect(change).to_have_text("6")
    expect(page).to_have_url(re.compile("alpha=100000"))

    workspace = Workspace(server.workspace)
    project = opened(workspace)
    merge_topics(project, noise, sound)
    rename_topic(project, sound, "Acoustics")
    add_topic(project, "Empty")
    names = [name.replace("Sound", "Acoustics") for name in sample.topics if name != "Noise"]
    page.reload()
    for kind in ("overlap", "transitions"):
        expect(page.locator(f'[data-kind="{kind}"] th[scope="row"]')).to_have_text(names)


def test_markup_stays_literal_with_a_model_and_without(serve, page, tmp_path):
    workspace, sentences = Workspace(tmp_path / "workspace"), list(zip(TEXTS, LABELS, strict=True))
    unlabelled = (" ".join(f"{letter}{number}" for number in range(12)) for letter in "xy")  # so they are no copies
    enough = make_corpus(*([*sentences, text] for text in unlabelled))
    enough.ids[0] = "**r1**"
    one_text = make_corpus([(TEXTS[0], label) for label in LABELS])
    trained, tiny = workspace.import_corpus(enough, "enough"), workspace.import_corpus(one_text, "tiny")
    ledger = workspace.ledger(trained)
    finish(Results(workspace, ledger, trainings(ledger)[0], "maxent").job)
    server = serve()

    page.goto(f"{server.url}/evaluate?corpus={trained}&model=maxent")
    expect(page.locator('table.by-topic th[scope="row"]')).to_have_text(list(enough.topics))
    expect(page.get_by_role("slider", name="α")).to_be_hidden()
    cell(page, "confusion", enough.labels[0], enough.labels[0]).click()
    expect(page.locator(".pair-title")).to_have_text("2 sentences")
    expect(page.locator(".sentences p")).to_have_text([TEXTS[0]] * 2)
    expect(page.locator(".sentences a").first).to_have_text("**r1** · 1")

    open_menu_page(page, "Topics")
    expect(page.get_by_text("MaxEnt has none")).to_be_visible()
    expect(page.locator(".st-key-top-words h3")).to_have_text(list(enough.topics))

    page.goto(f"{server.url}/topics?corpus={tiny}")
    expect(page.get_by_text("at least two different sentences")).to_be_visible()
    expect(page.locator(".st-key-shares .role-axis-label text")).to_have_text(list(enough.topics))
    expect(page.locator('[data-kind="overlap"] th[scope="col"]')).to_have_text(list(enough.topics))
    page.locator(".st-key-shares .mark-rect path").nth(1).hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(enough.topics[1])


def test_topics_that_occur_together_open_their_sentences(serve, page, tmp_path):
    sets = [("Bright and loud.", ["Display", "Sound"]), ("Bright.", ["Display"]), ("Hello.", [])]
    documents = [{"sentences": [{"text": f"{text} {n}", "labels": one} for text, one in sets]} for n in range(4)]
    Workspace(tmp_path / "workspace").import_corpus(Corpus.from_documents(documents), "sets")
    page.goto(f"{serve().url}/topics")
    expect(cell(page, "together", 0, 1)).to_have_text("4")
    panel = page.locator(".st-key-panel-together")
    expect(panel.locator("li")).to_contain_text(["Bright and loud."] * 4)
    cell(page, "together", 1, 1).click()
    expect(panel).to_contain_text("0 sentences with only this topic")
