"""Every speed and memory figure of docs/benchmarks.md: `python -m tests.benchmarks --help`."""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.benchmarks import decoding, encoding, pages
from tests.benchmarks.corpus import in_batches, one_long_document, with_sets, with_source, write_corpus_folder
from tests.benchmarks.decisions import decide_many
from tests.benchmarks.measure import TOPICLENS, PeakMemory, command, megabytes, p95, seconds
from tests.benchmarks.sets import cost
from tests.benchmarks.topics import with_topics
from tests.browser.server import Server, find_chromium, launch_chromium
from tests.helpers import opened
from topiclens import read_corpus, write_corpus
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import retrain
from topiclens.store.workspace import Workspace

COLOURED = ".run[data-topic]"
READING_SECONDS = 8  # of the first document, while the server loads its kernels
LOG_PAGES = {"History": ("/audit?tool=history", ".sentences"), "Team": ("/team", "table")}
SWEPT = ".alpha .bars i"


def say(work, figure, unit="s", peer=None):
    beside = f"  {figure / peer:.2f} of the stock pipeline's time" if peer else ""
    print(f"{work:<52}{figure:>9.{3 if figure < 10 else 1}f} {unit}{beside}", flush=True)


def decoders(options, scratch, browser):
    for row in decoding.run():
        say(f"Decoding by {row['decoder']}, against hmmlearn", row["ratio"], "times as fast")


def sample(options, scratch, browser):
    say("topiclens --help", min(command(*TOPICLENS, "--help")[0] for _ in range(5)))
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "kernels")  # a first start compiles them
    for start in ("first", "later"):
        began = time.perf_counter()
        with Server(scratch / "sample") as server:
            page = pages.open_page(browser, server.url, COLOURED)
            say(f"Sample: a coloured review at the {start} start", time.perf_counter() - began)
            pages.visit(page, f"{server.url}/evaluate", SWEPT)
            wait_for_workers(server)
            if start == "later":
                say("Sample: repaint of the matrix under α", pages.alpha_repaint(page))
                say("Sample: repaint of the text under α", pages.alpha_repaint(pages.visit(page, server.url, COLOURED)))
            page.close()
    del os.environ["NUMBA_CACHE_DIR"]


def commands(options, scratch, browser):
    command(*TOPICLENS, "evaluate", "sample", "--model", "me-hmm", "--model", "me-hmm-plus")  # compiles
    for flags in ([], ["--model", "me-hmm"]):
        took, peak = command(*TOPICLENS, "evaluate", options.corpus, *flags)
        say(" ".join(["topiclens evaluate", *flags]), took, peer=options.peer_seconds)
        say("  its peak memory", peak, "MB")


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


def app(options, scratch, browser):
    folder, peer = scratch / "large", options.peer_seconds
    say("topiclens import", command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", folder)[0])
    began = time.perf_counter()
    with Server(folder) as server:
        peak, page = PeakMemory(server.process), pages.open_page(browser, server.url, COLOURED)
        say("First coloured review, from the start of the app", time.perf_counter() - began, peer=peer)
        pages.visit(page, f"{server.url}/evaluate", SWEPT)
        say("The matrix at every step of α, from the same start", time.perf_counter() - began, peer=peer)
        page.goto("about:blank")  # or the page would go on to train the models that it compares
        wait_for_workers(server)
        say(
            "The queue of likely errors", seconds(lambda: pages.visit(page, f"{server.url}/audit?tool=errors", ".card"))
        )
        wait_for_workers(server)
        say("Peak memory of the app and its workers", peak.megabytes, "MB")
        page.close()
    began = time.perf_counter()
    with Server(folder) as server:
        peak, page = PeakMemory(server.process), pages.open_page(browser, server.url, COLOURED)
        say("Reopening, to a coloured review", time.perf_counter() - began)
        clicks(server, page)
        alone = megabytes(server.process.pid)
        others = [pages.open_page(browser, server.url, COLOURED) for _ in range(4)]
        say("Memory that five browsers add to one", 100 * (megabytes(server.process.pid) / alone - 1), "%")
        for other in others:
            other.close()
        keys(page, "")
        say("Matrix click, while other models train", matrix_clicks(server, page))
        wait_for_workers(server)
        say("Matrix click, once they are done", pages.matrix_click(page))
        page.goto("about:blank")
        workspace = Workspace(folder)
        retrain(opened(workspace, workspace.named("x").id))
        pages.visit(page, f"{server.url}/?sentence=1", COLOURED)
        page.get_by_text("Retraining…").wait_for()
        time.sleep(3)  # past its start-up
        keys(page, ", while retraining")
        page.get_by_role("button", name="Use the retrained model").wait_for()
        say("Peak memory, with those and retraining", peak.megabytes, "MB")
        page.close()
    say("topiclens export", command(*TOPICLENS, "export", "x", "--out", scratch / "x.jsonl", "--workspace", folder)[0])


def crowded(options, scratch, browser):
    """Straight to Audit after an import, so that its worker runs beside the training."""
    folder = scratch / "crowded"
    command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", folder)
    with Server(folder) as server:
        peak = PeakMemory(server.process)
        pages.open_page(browser, f"{server.url}/audit?tool=errors", ".card").close()
        say("Peak memory, with the audit beside the first training", peak.megabytes, "MB")


def slices(options, scratch, browser):
    """On a copy of the corpus that has a column to slice by."""
    workspace = Workspace(scratch / "sliced")
    stored = workspace.import_corpus(in_batches(read_corpus(options.corpus)), "x")

    def edit(turn):
        decide(opened(workspace, stored), [Edit(turn, "unsure")])

    with Server(workspace.folder) as server:
        page = pages.open_page(browser, f"{server.url}/audit?tool=overview", pages.OVERVIEW)
        wait_for_workers(server)
        pages.visit(page, f"{server.url}/audit?tool=pair", ".st-key-group-parts button")
        say("Overview, after an edit", pages.overview(page, edit))
        pages.visit(page, f"{server.url}/audit?tool=overview&by=batch", pages.OVERVIEW)
        say("A change of slice", pages.slice_change(page))
        page.close()


def compare(options, scratch, browser):
    """On a copy of the corpus that has a second source. Its peer works out just kappa and the matrix."""
    from sklearn.metrics import cohen_kappa_score, confusion_matrix

    workspace, corpus = Workspace(scratch / "compared"), with_source(read_corpus(options.corpus))
    stored = workspace.import_corpus(corpus, "x")
    both = (
        [corpus.topics[one] for one in corpus.labels],
        [one["sources"]["vendor"] for one in corpus.sentence_extras.values()],
    )
    peer = seconds(lambda: (cohen_kappa_score(*both), confusion_matrix(*both)))

    def edit(turn):
        decide(opened(workspace, stored), [Edit(turn, "unsure")])

    with Server(workspace.folder) as server:
        page = pages.open_page(browser, f"{server.url}/compare?section=sources", "[data-testid=stFileUploader]")
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        first, *later = pages.compare(page, edit)
        say(f"Compare opens at {len(corpus.texts):,} sentences, the first time", first)
        say("The same, after an edit", p95(later))
        say("scikit-learn, for kappa and the matrix alone", peer)
        say("The server's processor time for each", (sum(process.cpu_times()[:2]) - before) / pages.TURNS)
        page.close()


def long(options, scratch, browser):
    """One document with 77 topics, beside its floor: the same page on a document of 200 sentences."""
    floors = {}
    for sentences in (200, 20_000):
        workspace = Workspace(scratch / f"long-{sentences}")
        workspace.import_corpus(corpus := one_long_document(sentences), "x")
        write_corpus(corpus, scratch / "long.jsonl")
        peak = command(*TOPICLENS, "evaluate", scratch / "long.jsonl", "--model", "me-hmm")[1]
        with Server(workspace.folder) as server:
            page = pages.open_page(browser, f"{server.url}/?sentence={sentences // 2}", ".figure.doubts")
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
            page = pages.open_page(browser, f"{server.url}/?sentence=1000", ".figure.doubts")
            wait_for_workers(server)
            times.append(pages.key_press(page)[0])
            say(f"81 topics, {name}: a key press, painted", times[-1])
            if corpus.allows_several:
                say("  against one topic a sentence", times[1] / times[0], "times as long")
                say("81 topics, sets: a topic added or removed, painted", pages.topic_toggled(page))
            page.close()


def decisions(options, scratch, browser):
    """100,000 decisions since the training, beside the same workspace with none. Medians of three starts."""
    none, many = scratch / "undecided", scratch / "decided"
    command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", none)
    with Server(none) as server:
        pages.open_page(browser, server.url, COLOURED).close()
        wait_for_workers(server)
    shutil.copytree(none, many)
    decide_many(opened(Workspace(many)), 100_000)
    runs = [reopened(browser, none, {}) | reopened(browser, many, LOG_PAGES) for _ in range(3)]
    figures = {work: [median(run[work][kind] for run in runs) for kind in (0, 1)] for work in runs[0]}
    for work, (took, of_server) in figures.items():
        say(work, took, f"s, and {of_server:.2f} s of the server's processor time")
    clock, busy = (a / b for a, b in zip(figures["Reopening, decided"], figures["Reopening, undecided"], strict=True))
    say("Reopening with them, against none", clock, f"times as long, and {busy:.2f} times the processor time")


def reopened(browser, folder, others):
    """Seconds by the clock and of the server's processor: to a coloured review, and then for each other page."""
    began = time.perf_counter()
    with Server(folder) as server:
        process, page = psutil.Process(server.process.pid), pages.open_page(browser, server.url, COLOURED)
        times = {f"Reopening, {folder.name}": (time.perf_counter() - began, sum(process.cpu_times()[:2]))}
        for name, (path, selector) in others.items():
            while process.cpu_percent(2) > 2:  # it loads its kernels
                pass
            began, before = time.perf_counter(), sum(process.cpu_times()[:2])
            pages.visit(page, server.url + path, selector).wait_for_selector("[data-test-script-state=notRunning]")
            times[name] = time.perf_counter() - began, sum(process.cpu_times()[:2]) - before
        page.close()
    return times


def topics(options, scratch, browser):
    """Five folds of the default model on 20,000 sentences: with 100 topics, and the 1,000 that a corpus may have."""
    path = scratch / "topics.jsonl"
    for count in (10, 1000):  # compiles the kernels for few topics and for many
        cost(with_topics(1500, count), path, [])
    (few, few_peak), (many, peak) = (cost(with_topics(20_000, count), path, []) for count in (100, 1000))
    say("topiclens evaluate, 100 topics", few, f"s of processor time, {few_peak:.0f} MB")
    say("The same with 1,000", many, f"s, {many / few:.1f} times as long, {peak:.0f} MB")


def instant(options, scratch, browser):
    """Just the two clicks that need no run of the page. The part `app` has them too."""
    with Server(scratch / "instant", options.corpus) as server:
        page = pages.open_page(browser, server.url, COLOURED)
        wait_for_workers(server)
        say("Next document", pages.next_document(pages.visit(page, server.url, COLOURED)))
        say("Matrix click, while other models train", matrix_clicks(server, page))
        wait_for_workers(server)
        say("Matrix click, once they are done", pages.matrix_click(page))
        page.close()


def clicks(server, page):
    time.sleep(READING_SECONDS)
    say("Next document, after two seconds of reading", pages.next_document(page, pause=2))
    say("Next document", pages.next_document(page))
    say("Search", pages.search(pages.visit(page, f"{server.url}/audit?tool=search", ".sentences")))
    say("Next queue item", pages.next_item(pages.visit(page, f"{server.url}/audit?tool=errors", ".card")))
    pages.visit(page, server.url, COLOURED)


def matrix_clicks(server, page):
    pages.visit(page, f"{server.url}/evaluate", SWEPT)
    page.locator(".st-key-changes-curve svg.marks, .st-key-changes-curve canvas").wait_for()  # the last to be drawn
    return pages.matrix_click(page)


def keys(page, when):
    painted, saved = pages.key_press(page)
    say(f"A key press, painted{when}", painted)
    say(f"A key press, saved{when}", saved)


def wait_for_workers(server):
    """Until no worker has run for two seconds."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 2:
        if server.workers():
            quiet_since = time.monotonic()
        time.sleep(0.2)


PARTS = {
    part.__name__: part
    for part in (
        decoders,
        sample,
        commands,
        app,
        instant,
        slices,
        compare,
        crowded,
        long,
        sets,
        decisions,
        topics,
        encoder,
    )
}


def main():
    parser = argparse.ArgumentParser(description="Clicks and keys are 95th percentiles of 20. Use an idle machine.")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(PARTS)}; by default all")
    parser.add_argument("--corpus", type=Path, help="a folder in the laptop layout; by default a made-up one")
    parser.add_argument("--times", type=int, default=1, help="the made-up corpus's size, in laptop corpora")
    stock = shlex.join([sys.executable, str(Path(__file__).with_name("stock.py"))])
    parser.add_argument("--peer", default=stock, help="the stock pipeline's command, given the folder; '' for none")
    options = parser.parse_args()
    os.environ["TOPICLENS_ENCODER"] = "none"  # the part `encoder` names its own
    parts = [PARTS[name] for name in options.parts or PARTS]
    with tempfile.TemporaryDirectory() as name, launch_chromium(find_chromium()) as browser:
        scratch, options.peer_seconds = Path(name), None
        if {commands, app, instant, decisions, slices, compare, crowded, encoder} & set(parts):
            options.corpus = options.corpus or write_corpus_folder(scratch / "corpus", options.times)
            if options.peer and {commands, app} & set(parts):
                options.peer_seconds = command(*shlex.split(options.peer), options.corpus)[0]
                say("The stock pipeline", options.peer_seconds)
        for part in parts:
            part(options, scratch, browser)


main()
