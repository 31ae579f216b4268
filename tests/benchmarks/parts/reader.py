"""The reader on one long document."""

from tests.benchmarks import pages
from tests.benchmarks.corpus import one_long_document, with_sets
from tests.benchmarks.measure import TOPICLENS, command, say, wait_for_workers
from tests.browser.server import Server
from topiclens import write_corpus
from topiclens.store.workspace import Workspace


def long(options, scratch, browser):
    """One document with 77 topics, beside its floor: the same page on a document of 200 sentences."""
    floors = {}
    for sentences in (200, 20_000):
        workspace = Workspace(scratch / f"long-{sentences}")
        workspace.import_corpus(corpus := one_long_document(sentences), "x")
        write_corpus(corpus, scratch / "long.jsonl")
        peak = command(*TOPICLENS, "evaluate", scratch / "long.jsonl", "--model", "me-hmm")[1]
        with Server(workspace.folder) as server:
            page = pages.open_page(browser, f"{server.url}/?sentence={sentences // 2}", pages.AUDITED)
            wait_for_workers(server)
            figures = {"a key press, painted": pages.key_press(page)[0], "a repaint under α": pages.alpha_repaint(page)}
            page.close()
        say(f"{sentences:,} sentences: evaluate me-hmm, peak memory", peak, "MB")
        for work, took in figures.items():
            say(f"{sentences:,} sentences: {work}", took)
            if work in floors:
                say("  against 200 sentences", took / floors[work], "times as long")
        floors = figures


def sets(options, scratch, browser):
    """A key painted with 81 topics and sets, beside its floor: the same text with one topic a sentence."""
    plain, times = one_long_document(2_000, topics=81), []
    for name, corpus in (("one topic a sentence", plain), ("sets", with_sets(plain))):
        workspace = Workspace(scratch / f"sets-{len(times)}")
        workspace.import_corpus(corpus, "x")
        with Server(workspace.folder) as server:
            page = pages.open_page(browser, f"{server.url}/?sentence=1000", pages.AUDITED)
            wait_for_workers(server)
            times.append(pages.key_press(page)[0])
            say(f"81 topics, {name}: a key press, painted", times[-1])
            if corpus.allows_several:
                say("  against one topic a sentence", times[1] / times[0], "times as long")
                say("81 topics, sets: a topic added or removed, painted", pages.topic_toggled(page))
            page.close()
