"""The app from its start: the first pages, memory, and the clicks and keys of a review."""

import os
import time

from tests.benchmarks import pages
from tests.benchmarks.measure import (
    TOPICLENS,
    PeakMemory,
    command,
    megabytes,
    say,
    seconds,
    wait_for_rest,
    wait_for_workers,
)
from tests.benchmarks.pages import COLOURED, SWEPT
from tests.benchmarks.workspaces import trained
from tests.browser.server import Server
from tests.helpers import opened
from topiclens.project.predictions.in_use import retrain
from topiclens.store.workspace import Workspace

READING_SECONDS = 8  # of the first document, while the server loads its kernels


def sample(options, scratch, browser):
    say("topiclens --help", min(command(*TOPICLENS, "--help")[0] for _ in range(5)))
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "kernels")  # a first start compiles them
    for start in ("first", "later"):
        began = time.perf_counter()
        with Server(scratch / "sample") as server:
            page = pages.open_page(browser, f"{server.url}/?sentence=1", COLOURED)  # the bare address leads to Start
            say(f"Sample: a coloured review at the {start} start", time.perf_counter() - began)
            pages.visit(page, f"{server.url}/evaluate", SWEPT)
            wait_for_workers(server)
            if start == "later":
                say("Sample: repaint of the matrix under α", pages.alpha_repaint(page))
                pages.visit(page, f"{server.url}/?model=me-hmm", COLOURED)  # with sets, the default has no slider
                wait_for_workers(server)
                say("Sample: repaint of the text under α", pages.alpha_repaint(page))
            page.close()
    del os.environ["NUMBA_CACHE_DIR"]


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


def instant(options, scratch, browser):
    """Just the two clicks that need no run of the page. The part `app` has them too."""
    with Server(trained(options, scratch, browser, "instant")) as server:
        page = pages.open_page(browser, server.url, COLOURED)
        wait_for_rest(server)
        say("Next document", pages.next_document(pages.visit(page, server.url, COLOURED)))
        say("Matrix click, while other models train", matrix_clicks(server, page))
        wait_for_workers(server)
        say("Matrix click, once they are done", pages.matrix_click(page))
        page.close()


def early(options, scratch, browser):
    """The same two clicks from right after an import, while the first training goes on, and then at rest."""
    folder, cell = scratch / "early", "[data-kind=confusion] td.cell"
    command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", folder)
    with Server(folder) as server:
        page = pages.open_page(browser, server.url, ".row")
        for when, first in (("before any model", ".row"), ("while the other folds train", COLOURED)):
            pages.visit(page, server.url, first)
            time.sleep(2)
            say(f"Next document, {when}", pages.next_document(page))
        pages.visit(page, f"{server.url}/evaluate", cell)
        time.sleep(READING_SECONDS)
        say("Matrix click, while the steps of α are decoded", pages.matrix_click(page))
        wait_for_rest(server)
        say("Matrix click, at rest", pages.matrix_click(page))
        pages.visit(page, server.url, COLOURED)
        wait_for_rest(server)
        say("Next document, at rest", pages.next_document(page))
        page.close()


def crowded(options, scratch, browser):
    """Straight to Audit after an import, so that its worker runs beside the training."""
    folder = scratch / "crowded"
    command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", folder)
    with Server(folder) as server:
        peak = PeakMemory(server.process)
        pages.open_page(browser, f"{server.url}/audit?tool=errors", ".card").close()
        say("Peak memory, with the audit beside the first training", peak.megabytes, "MB")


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
