"""The Data page."""

import csv
import json

from playwright.sync_api import expect

from tests.browser.controls import choose, download, expect_idle
from tests.browser.reader import drag_alpha, gold, press, row, stored, topic_key, wait_until_saved
from tests.helpers import make_corpus, opened, tiny_reviews
from topiclens.project.labels.editing import Edit, decide
from topiclens.store.workspace import Workspace

SHEET = """Recipes, second pass;;;
Dish;Step;Kind;Checked
soup;Chop two onions.;Prep;x
soup;=Simmer for an hour.;prep ;x
soup;Serve with bread.;Serve;x
pie;Roll the crème out.;Prep;x
pie;Bake until brown.;Cook;x
"""


def upload(page, name, text, encoding="utf-8"):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
    )


def import_sheet(page, text):
    upload(page, "recipes.csv", text, "cp1252")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    expect_idle(page)
    page.get_by_text("Change how the file is read").click()
    page.wait_for_function("!document.querySelector('details').getAnimations().length")  # a scroll closes a list
    for role, column, outcome in (("Label", "Kind", "4 topics"), ("Document id", "Dish", "5 sentences in 2 documents")):
        choose(page, f"{role} column", column)
        expect(page.get_by_role("heading", name=outcome)).to_be_visible()
    page.get_by_text("Merge the labels that differ").click()
    expect(page.get_by_role("heading", name="3 topics")).to_be_visible()


def test_from_upload_through_a_correction_to_a_download_and_a_newer_version(server, page):
    page.goto(f"{server.url}/data")
    import_sheet(page, SHEET)
    assert stored(server, -1).version.sentences > 5  # nothing is stored yet
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.locator(".title h1")).to_have_text("soup")
    press(page, "Enter", topic_key(page, "Cook"))
    wait_until_saved(page)
    page.get_by_role("link", name="Data").click()
    page.get_by_role("radio", name="Export and manage").click()
    expect(page.locator(".st-key-component-download-original")).to_be_visible()
    lines = download(page, "Download the corpus").decode("cp1252").splitlines()
    assert lines[3] == "soup;'=Simmer for an hour.;Cook;x;changed;Prep;;"
    assert lines[5] == "pie;Roll the crème out.;Prep;x;unreviewed;Prep;;"
    choose(page, "Format", "CSV")
    expect(page.locator(".st-key-component-download-csv")).to_be_visible()
    rows = list(csv.DictReader(download(page, "Download the corpus").decode("utf-8-sig").splitlines()))
    assert [(one["text"], one["label"], one["status"]) for one in rows[1:4]] == [
        ("'=Simmer for an hour.", "Cook", "changed"),
        ("Serve with bread.", "Serve", "unreviewed"),
        ("Roll the crème out.", "Prep", "unreviewed"),
    ]

    page.get_by_role("radio", name="Import").click()
    import_sheet(page, SHEET.replace("two onions", "three onions"))
    expect(page.get_by_text("This version has 1 of the 2 sentences with decisions")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".sentences li")).to_contain_text("Chop two onions.")

    page.get_by_role("button", name="Delete this corpus").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 reviewed sentence and the 1 decision left behind")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("heading", name="Sample laptop reviews")).to_be_visible()


def test_the_preview_warns_and_asks_and_no_action_reaches_another_corpus(server, page):
    def sheet(*rows):
        return "Text,Label\n" + "".join(f"{row}\n" for row in rows)

    first, same, last = "The soup was hot.,Food", "Thank you.,Staff", "The bed was soft.,Room"
    workspace = Workspace(server.workspace)
    corpus = make_corpus([tuple(one.split(",")) for one in (first, same, same, last)])
    project = opened(workspace, workspace.import_corpus(corpus, "stay"))
    decide(project, [Edit(0, "label"), Edit(1, "label", 0), Edit(2, "label", 1)])
    page.goto(f"{server.url}/data")
    upload(page, "stay.csv", sheet(first.replace("Food", "Room"), same, same, same, last))
    expect(page.get_by_text("contradicts the decision on 1 sentence")).to_be_visible()
    page.get_by_text("Document stay, sentence 2").first.click()
    expect(page.get_by_text("This version has 2 of the 3 sentences")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", name="1 decision to place")).to_be_visible()
    page.get_by_text("Document stay, sentence 4").click()
    page.get_by_role("button", name="Place the decisions").click()
    expect(page.get_by_role("heading", name="1 decision to place")).to_be_hidden()
    assert workspace.ledger(project.id).gold().corpus.labels.tolist() == [1, 0, 2, 1, 1]

    page.get_by_role("link", name="Label").click()
    expect(page.get_by_role("heading", name="New text")).to_be_visible()
    upload(page, "mine.txt", "The soup was cold.")
    add = page.get_by_role("button", name="Add to the corpus stay")
    expect(add).to_be_visible(timeout=60_000)
    workspace.delete(project.id)
    before = workspace.corpora()
    add.click()
    expect(page.get_by_text("The corpus “stay” has been deleted")).to_be_visible()
    assert workspace.corpora() == before


def test_new_text_is_labelled_downloaded_and_gold_only_once_confirmed(server, page):
    page.goto(f"{server.url}/data?section=new")
    upload(page, "broken.jsonl", '{"id": "a", "sentences": [{"text": "Fine."}]}\n{"id": ')
    expect(page.get_by_role("alert")).to_contain_text("broken.jsonl, line 2")

    page.reload()
    upload(page, "mine.txt", "The battery lasts ten hours on a charge. The screen is bright and its colours are vivid.")
    expect(gold(page, 2)).to_have_text("Display")
    drag_alpha(page, 1)
    expect(page.locator(".alpha output")).to_contain_text("100,000")
    drag_alpha(page, 0)
    page.mouse.up()
    page.get_by_role("button", name="Download the result").click()
    with page.expect_download() as started:
        page.get_by_role("dialog").get_by_role("button", name="Download").click()
    sentences = json.loads(started.value.path().read_bytes())["sentences"]
    assert [(one["label"], one["status"]) for one in sentences] == [
        ("Power/Battery", "predicted"),
        ("Display", "predicted"),
    ]
    press(page, "Escape")

    page.get_by_role("button", name="Add to the corpus").click()
    expect(row(page, 1)).to_have_attribute("data-status", "predicted")
    press(page, "Enter")
    wait_until_saved(page)
    corpus = stored(server).gold().corpus
    assert corpus.labels[-2:].tolist() == [corpus.topics.index("Power/Battery"), -1]


def test_new_text_is_labelled_by_the_model_that_was_retrained_on_this_page(server, page):
    workspace = Workspace(server.workspace)
    project = opened(workspace, workspace.import_corpus(tiny_reviews(), "tiny"))
    page.goto(f"{server.url}/label?section=new&model=maxent")
    upload(page, "mine.txt", "The speakers give loud bass.")
    expect(gold(page, 1)).to_have_text("Sound")
    decide(project, [Edit(at, "label", 0) for at in range(36) if at % 6 > 3])
    page.get_by_role("link", name="Data").click()
    expect(page.get_by_role("radio", name="Import")).to_be_visible()
    page.get_by_role("link", name="Label").click()
    page.get_by_role("button", name="Retrain now").click()
    upload(page, "mine.txt", "The speakers give loud bass.")
    expect(gold(page, 1)).to_have_text("Display")


def test_a_switch_shows_what_is_stored_after_a_refusal(serve, page, tmp_path):
    (tmp_path / "sets.jsonl").write_text('{"id": "d", "sentences": [{"text": "Loud and hot.", "labels": ["A", "B"]}]}')
    page.goto(f"{serve(tmp_path / 'sets.jsonl').url}/data?section=corpus")
    page.get_by_text("Several topics a sentence, or none").click()
    expect(page.get_by_text("so this stays on")).to_be_visible()
    expect(page.get_by_role("switch", name="Several topics a sentence, or none")).to_be_checked()
    page.get_by_text("A sentiment for each topic").click()
    expect(page.get_by_text("so this stays on")).to_have_count(0)
    expect(page.get_by_role("switch", name="A sentiment for each topic")).to_be_checked()
