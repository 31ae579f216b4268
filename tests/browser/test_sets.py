"""Several topics a sentence, and their sentiments, by keys and by the mouse."""

from playwright.sync_api import expect

from tests.browser.controls import expect_idle
from tests.browser.reader import press, row, stored, topic_key, wait_until_saved
from topiclens import Corpus
from topiclens.store.workspace import Workspace

SENTENCES = [
    {"text": "Bright screen, but loud fans.", "labels": ["Display", "Sound"], "sentiment": {"Display": "positive"}},
    {"text": "I bought it in May.", "label": "Battery"},
    {"text": "It hums and drains fast.", "labels": ["Display", "Sound"], "sentiment": {"Display": "negative"}},
    {"text": "It lasts all day.", "labels": []},
    {"text": "A sharp panel.", "labels": ["Display", "Sound"]},
]
BATTERY, DISPLAY, SOUND = range(3)
# The corpus is too small to be audited, so the rows are given their advice here.
ADVISE = """({ row }, advised) => {
    Object.assign(row.data, { judged: row.state.topics, advised });
    row.reader.paint();
}"""


def test_keys_and_clicks_amend_a_set_and_accepting_makes_the_edit_that_is_shown(serve, page, tmp_path):
    Workspace(tmp_path / "workspace").import_corpus(Corpus.from_documents([{"sentences": SENTENCES}]), "Sets")
    server = serve()
    page.goto(f"{server.url}/?sentence=1")
    expect(row(page, 4).locator(".labels")).to_have_text("No topic")
    expect(page.get_by_role("progressbar")).to_have_count(0)  # the run after a training would wipe the advice
    expect_idle(page)
    row(page, 1).locator(".labels .topic").nth(1).click()
    press(page, "'", "'", "Shift+P", f"Shift+{topic_key(page, 'Battery')}", "/")
    page.keyboard.type("disp")
    press(page, "Shift+Enter")
    expect(row(page, 1).locator(".labels .topic")).to_have_text(["Sound−", "Battery"])
    page.locator(".topics button", has_text="Display").locator(".toggle").click()
    press(page, "j", "Shift+N")
    for at, topics, said in (
        (3, [BATTERY, SOUND], "replace Display with Battery"),
        (4, [BATTERY], "add Battery"),
        (5, [DISPLAY], "remove Sound"),
    ):
        row(page, at).evaluate(ADVISE, topics)
        expect(row(page, at).locator(".suggestion")).to_have_attribute("title", f"Accept the suggestion: {said}")
    press(page, "a", f"Shift+{topic_key(page, 'Sound')}", "a", "a")  # what was added meanwhile stays
    wait_until_saved(page)
    assert [one.pairs() for one in stored(server).gold().corpus.annotations.listed()] == [
        [(SOUND, 1), (BATTERY, -1), (DISPLAY, -1)],
        [],
        [(BATTERY, 1), (SOUND, -1)],
        [(SOUND, -1), (BATTERY, -1)],
        [(DISPLAY, -1)],
    ]
