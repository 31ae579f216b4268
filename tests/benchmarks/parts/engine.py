"""Commands, the decoders and the encoder."""

import os

from tests.benchmarks import decoding, encoding, pages
from tests.benchmarks.measure import TOPICLENS, PeakMemory, command, say, wait_for_workers
from tests.benchmarks.pages import COLOURED
from tests.benchmarks.sets import cost
from tests.benchmarks.topics import with_topics
from tests.browser.server import Server
from topiclens import read_corpus


def decoders(options, scratch, browser):
    for row in decoding.run():
        say(f"Decoding by {row['decoder']}, against hmmlearn", row["ratio"], "times as fast")


def commands(options, scratch, browser):
    command(*TOPICLENS, "evaluate", "sample", "--model", "me-hmm", "--model", "me-hmm-plus")  # compiles
    cost(with_topics(15_000, 100), scratch / "topics.jsonl", ["--model", "me-hmm"])  # and what large corpora need
    for flags in ([], ["--model", "me-hmm"]):
        took, peak = command(*TOPICLENS, "evaluate", options.corpus, *flags)
        say(" ".join(["topiclens evaluate", *flags]), took)
        if options.peer_seconds:
            say("  against the stock pipeline", options.peer_seconds / took, "times as fast")
        say("  its peak memory", peak, "MB")


def topics(options, scratch, browser):
    """Five folds of the default model on 20,000 sentences: with 100 topics, and the 1,000 that a corpus may have."""
    path = scratch / "topics.jsonl"
    for count in (10, 1000):  # compiles the kernels for few topics and for many
        cost(with_topics(1500, count), path, [])
    (few, few_peak), (many, peak) = (cost(with_topics(20_000, count), path, []) for count in (100, 1000))
    say("topiclens evaluate, 100 topics", few, f"s of processor time, {few_peak:.0f} MB")
    say("The same with 1,000", many, f"s, {many / few:.1f} times as long, {peak:.0f} MB")


def encoder(options, scratch, browser):
    ours, bare = encoding.speeds(read_corpus(options.corpus).texts, scratch / "timed-vectors")
    say("Encoding", ours, "sentences a second")
    say("  against bare onnxruntime", ours / bare, "times as fast")
    os.environ["TOPICLENS_VECTORS"] = str(scratch / "vectors")
    evaluate, flags = [*TOPICLENS, "evaluate", options.corpus], ["--encoder", "default"]
    command(*TOPICLENS, "evaluate", "sample")  # compiles
    first, first_peak = command(*evaluate, *flags)
    say("topiclens evaluate --encoder default, the first time", first)
    say("  its peak memory", first_peak, "MB")
    without, (cached, peak) = command(*evaluate)[0], command(*evaluate, *flags)
    say("The same with its vectors cached", cached)
    say(f"  against {without:.1f} s without the encoder", cached / without, "times as long")
    say("  its peak memory", peak, "MB")
    with Server(scratch / "encoded", options.corpus, *flags) as server:
        peak, page = PeakMemory(server.process), pages.open_page(browser, server.url, COLOURED)
        wait_for_workers(server)  # the open page has the encoder taken up, and trained with
        pages.visit(page, f"{server.url}/audit?tool=errors", ".card")
        wait_for_workers(server)
        say("Peak memory of the app and its workers, with it", peak.megabytes, "MB")
        say("Next document, with it", pages.next_document(pages.visit(page, server.url, COLOURED)))
        page.close()
