"""The Audit page."""

import json
import re

from playwright.sync_api import expect

from tests.browser.controls import choose, download, expect_idle, open_more_tool, run_again
from tests.browser.reader import press, row, stored, topic_key, wait_until_saved
from topiclens import Corpus, write_corpus
from topiclens.project.reviewed import reviewed


def test_the_audit_of_summary_against_introduction_through_to_export(server, page, answer_key):
    planted, verdicts = ({one["document"] for one in answer_key[kind]} for kind in ("openings", "verdict_openings"))
    page.goto(f"{server.url}/audit")
    expect(page.locator(".step")).to_contain_text("Mend the habit: Summary/Verdict for Introduction")
    figure = page.get_by_role("link", name=re.compile(r"^\d+ labels$")).first
    count = figure.inner_text().split()[0]
    figure.click()
    expect(page.locator(".figure.place b")).to_have_text(f"1 of {count}")
    expect(page.locator(".card.current")).to_contain_text("reads more like Introduction")
    expect(page.get_by_role("combobox", name="Suggestion")).to_have_value("Introduction")
    page.go_back()
    page.get_by_role("link", name="See the evidence").click()
    expect(page.locator(".evidence")).to_contain_text(re.compile("Predicted as the other.*If they were merged"))
    expect(page.locator(".overview")).to_have_count(0)  # it has the same sentence, and stays until the run ends
    expect(page.get_by_text(f"also opens {len(planted | verdicts)}.")).to_be_visible()
    page.get_by_role("button", name="Review the first sentences").click()

    expect(page.locator(".card")).to_have_count(len(planted | verdicts))
    listed = [text.split(" · ")[0] for text in page.locator(".card > header a").all_text_contents()]
    assert min(map(listed.index, verdicts)) >= 0.8 * len(planted)
    expect(page.locator(".reader")).to_be_focused()
    press(page, *(topic_key(page, "Introduction") if document in planted else "Enter" for document in listed))
    expect(page.locator(".hit-rate")).to_contain_text("of the last 20")

    expect(page.get_by_role("button", name="Export and report")).to_be_in_viewport()
    page.get_by_role("button", name="Export and report").click()
    openings = {
        one["id"]: one["sentences"][0] for one in map(json.loads, download(page, "Download the corpus").splitlines())
    }
    summary = {name: (one["label"], one["status"], one["original_label"]) for name, one in openings.items()}
    assert {summary[name] for name in planted} == {("Introduction", "changed", "Summary/Verdict")}
    assert {summary[name] for name in verdicts} == {("Summary/Verdict", "confirmed", "Summary/Verdict")}
    relabelled = sum(one["last"] for one in answer_key["openings"])
    assert len(download(page, "changes").splitlines()) == 1 + relabelled
    assert f"<b>{relabelled}</b>changed" in download(page, "Download the report").decode()

    expect(page.get_by_text(f"The predictions are {relabelled} edits old.")).to_be_visible()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_text("Retraining…")).to_be_visible()
    page.get_by_role("button", name="Use the retrained model").click(timeout=180_000)
    expect(page.get_by_text("edits old")).to_have_count(0)
    open_more_tool(page, "Retrain")
    expect(page.get_by_text(f"{relabelled} labels changed in between.")).to_be_visible()
    expect(page.locator(".evidence")).to_contain_text(re.compile(r"Before.*\d%.*After retraining.*\d%"))


def test_the_queue_keeps_up_with_fast_keys_holds_still_and_resumes(server, page):
    page.goto(f"{server.url}/audit?tool=errors")
    expect(page.locator(".card.current")).to_be_visible()
    first = page.locator(".card > header").all_text_contents()[:50]
    page.keyboard.type("a" * 30, delay=30)
    expect(page.locator(".card").nth(100)).to_be_attached()  # more has arrived unasked
    page.keyboard.type("a" * 40, delay=30)
    wait_until_saved(page)
    assert page.locator(".card > header").all_text_contents()[:50] == first
    ledger = stored(server)
    assert len(ledger.history()) == len({batch.decisions[0].key for batch in ledger.history()}) == 70
    assert all(one.new.topics == one.suggested.topics for batch in ledger.history() for one in batch.decisions)

    page.reload()
    done = reviewed(ledger.gold()).sum()
    expect(page.locator(".figure.place")).to_have_text(re.compile(rf"^{done + 1} of \d+sentences"))


def test_bulk_relabel_history_and_the_blind_sample(server, page, sample):
    found = sum("warranty" in text.lower() for text in sample.texts)
    page.goto(f"{server.url}/audit?tool=search")
    page.get_by_role("textbox", name="Text", exact=True).fill("WARRANTY")
    press(page, "Enter")
    expect(page.get_by_role("heading", name=f"{found} sentences")).to_be_visible()
    choose(page, "Relabel them as", "Touchpad")
    page.get_by_title("Include this sentence").first.uncheck()
    expect(page.get_by_text(f"{found - 1} sentences will change")).to_be_visible()
    page.get_by_role("button", name="Relabel", exact=True).click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert reviewed(stored(server).gold()).sum() == found - 1

    open_more_tool(page, "History")
    page.get_by_role("button", name="Revert", exact=True).first.click()
    expect(page.get_by_text("Saved: Reverted")).to_be_visible()
    assert reviewed(stored(server).gold()).sum() == found - 2
    choose(page, "Made in", "Bulk relabel")
    page.wait_for_url("**origin=bulk**")
    page.reload()
    expect(page.get_by_role("heading", name=f"{found - 1} decisions")).to_be_visible()
    page.get_by_role("button", name="Revert all").click()
    expect(page.get_by_text(f"Reverted a bulk edit of {found - 2} sentences")).to_be_visible()
    assert not reviewed(stored(server).gold()).any()

    page.get_by_role("radio", name="Blind sample").click()
    expect(page.locator(".card.current")).to_be_visible()
    expect(page.locator(".cards :is(.topic, .suggestion, a, [data-topic])")).to_have_count(0)
    text = page.locator(".row.selected p").text_content()
    expect(page.locator(".reader")).to_be_focused()  # once the run that the click began has ended
    press(page, topic_key(page, sample.topics[sample.labels[sample.texts.index(text)]]))
    wait_until_saved(page)
    page.get_by_role("button", name="Show the estimate").click()
    expect(page.locator(".evidence section").first).to_contain_text("0 of 1")
    expect_idle(page)
    run_again(page)
    expect(page.get_by_role("dialog")).to_contain_text("0 of 1")
    press(page, "Escape")
    expect(page.locator(".reader")).to_be_focused()
    expect_idle(page)
    run_again(page)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_large_download_repeated_after_an_edit_of_equal_length_holds_it(serve, page, tmp_path):
    sentences = [{"text": f"Sentence {number}.", "label": label} for number, label in enumerate("ABC")]
    padding = "x" * 2_000_000  # one document, so nothing trains; the edit lies in the middle of the file
    write_corpus(
        Corpus.from_documents([{"id": "d", "sentences": [{**one, "padding": padding} for one in sentences]}]),
        tmp_path / "large.jsonl",
    )
    server = serve(tmp_path / "large.jsonl")

    def export_after_labelling(topic):
        page.goto(f"{server.url}/?sentence=2")
        expect(page.locator(".row.selected")).to_have_attribute("data-sentence", "2")
        press(page, topic_key(page, topic))
        page.goto(f"{server.url}/audit?tool=export")
        return download(page, "Download the corpus")

    before, after = export_after_labelling("A"), export_after_labelling("C")
    assert len(before) == len(after) > 6_000_000
    assert [json.loads(one)["sentences"][1]["label"] for one in (before, after)] == ["A", "C"]


def test_sentences_are_set_aside_from_a_search_and_by_a_key_and_brought_back(server, page):
    page.goto(f"{server.url}/audit?tool=search&search=battery")
    page.get_by_text("Set them aside").click()
    planned = int(page.get_by_text("will be set aside").inner_text().split()[0])
    page.get_by_role("button", name="Set aside", exact=True).click()
    expect(page.get_by_text(f"Saved: Set aside {planned} sentences")).to_be_visible()
    assert stored(server).gold().has_status("set aside").sum() == planned
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text(f"{planned} sentences will be set aside")).to_be_visible()

    page.goto(f"{server.url}/?sentence=2")
    expect(row(page, 2)).to_have_class(re.compile("selected"))
    press(page, "Delete", "Shift+X", "k", "k", "k", "Shift+ArrowDown", "Enter", "Enter")
    wait_until_saved(page)
    assert [stored(server).state(at).status for at in range(3)] == ["confirmed", "set aside", "confirmed"]
    expect(row(page, 2)).to_contain_text("Set aside")
