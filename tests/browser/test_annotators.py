"""Votes and scorecards."""

from playwright.sync_api import expect

from tests.browser.controls import choose, download, open_more_tool
from tests.browser.reader import press, wait_until_saved
from topiclens import Corpus, write_corpus


def test_from_a_scorecard_to_its_queue_and_no_vote_in_blind_work(serve, page, tmp_path):
    def sentence(document, at):
        label, careless = "AB"[at % 2], "B" if document >= 4 else "AB"[at % 2]
        votes = {"rater-kim": label, "rater-lee": label, "rater-max": careless}
        return {"text": f"Sentence {at} of {document}.", "label": label, "votes": votes, "lot": f"lot-{document // 3}"}

    documents = [{"id": f"d{one}", "sentences": [sentence(one, at) for at in range(2)]} for one in range(6)]
    write_corpus(Corpus.from_documents(documents, ["A", "B"]), tmp_path / "voted.jsonl")
    server, received = serve(tmp_path / "voted.jsonl"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))

    page.goto(f"{server.url}/audit?tool=sample")
    expect(page.locator(".card")).to_have_count(12)
    assert any(b"Sentence" in frame or b"d4" in frame for frame in received)
    assert not any(b"rater-" in frame or b"lot-" in frame for frame in received)

    open_more_tool(page, "Annotators")
    expect(page.get_by_role("row").nth(1)).to_contain_text("rater-max1283.3%")  # 20 of 24 pairs
    page.get_by_role("link", name="rater-max").click()
    assert download(page, "Download as CSV").count(b"both other annotators") == 2
    page.get_by_role("link", name="someone differs on 2 of 12").click()
    expect(page.locator(".card.current .votes")).to_have_text("VotesArater-kim, rater-leeBrater-max")
    press(page, "Enter")
    wait_until_saved(page)
    page.get_by_role("button", name="Back to the scorecard").click()
    expect(page.get_by_role("link", name="review differs on 1 of 1")).to_be_visible()

    page.goto(f"{server.url}/?by=lot&value=lot-1")
    expect(page.get_by_text("3 documents found.")).to_be_visible()
    choose(page, "Status", "Confirmed")
    expect(page.locator(".title h1")).to_have_text("d4")
    page.go_back()
    expect(page.locator(".title h1")).to_have_text("d3")
