"""Pages of figures, which are worked out again after each edit."""

import psutil

from tests.benchmarks import pages
from tests.benchmarks.corpus import in_batches, with_source
from tests.benchmarks.measure import p95, say, seconds, wait_for_rest, wait_for_workers
from tests.browser.server import Server
from tests.helpers import opened
from topiclens import read_corpus
from topiclens.project.labels.editing import Edit, decide
from topiclens.store.workspace import Workspace


def slices(options, scratch, browser):
    """On a copy of the corpus that has a column to slice by."""
    workspace = Workspace(scratch / "sliced")
    stored = workspace.import_corpus(in_batches(read_corpus(options.corpus)), "x")

    def edit(turn):
        decide(opened(workspace, stored), [Edit(turn, "unsure")])

    with Server(workspace.folder) as server:
        page = pages.open_page(browser, f"{server.url}/audit?tool=overview", pages.OVERVIEW)
        wait_for_workers(server)
        pages.visit(page, f"{server.url}/audit?tool=export", "[aria-label=Tool] button")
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
        wait_for_rest(server)  # or the training that a start begins would share the cores
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        first, *later = pages.compare(page, edit)
        say(f"Compare opens at {len(corpus.texts):,} sentences, the first time", first)
        say("The same, after an edit", p95(later))
        say("scikit-learn, for kappa and the matrix alone", peer)
        say("The server's processor time for each", (sum(process.cpu_times()[:2]) - before) / pages.TURNS)
        page.close()
