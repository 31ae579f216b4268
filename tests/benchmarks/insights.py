"""What Insights costs at about 242,000 sentences: `python -m tests.benchmarks.insights [TIMES]`.

Each figure is the median of the time to the frame that shows the result, and of the server's processor time.
The floor is the same page on 60 of the documents.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.benchmarks import pages
from tests.benchmarks.corpus import in_batches, write_corpus_folder
from tests.benchmarks.measure import wait_for_workers
from tests.browser.controls import expect_idle, go
from tests.browser.server import Server, find_chromium, launch_chromium
from topiclens import read_corpus
from topiclens.store.workspace import Workspace

TURNS = 5
CLICK = """([selector, turn, changing]) => timed(() => {
    const node = selector.includes("insight-") ? document.querySelectorAll(selector)[turn] : pick(selector);
    node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}, changing)"""
OPEN = """path => timed(() => {
    history.pushState({}, "", path);
    dispatchEvent(new PopStateEvent("popstate"));
}, ".lists")"""


def cost(server, page, script, argument):
    """Seconds in the page, and the server's processor seconds."""
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    took = page.evaluate(script, argument)
    expect_idle(page)
    used = sum(process.cpu_times()[:2]) - before
    time.sleep(0.5)
    return took, used


def costs(corpus, folder, browser):
    Workspace(folder).import_corpus(corpus, "x")
    path, away = "/insights?opinions=yes", "/data?section=new"
    with Server(folder) as server:
        pages.open_page(browser, server.url + path, ".quotes").close()  # the guesses are then in the cache
        wait_for_workers(server)  # or the next start would begin the training again, beside the clicks
    with Server(folder) as server:
        page = pages.open_page(browser, server.url + away, "[data-testid=stTextInput], [data-testid=stFileUploader]")
        opened = []
        for _ in range(1 + TURNS):
            go(page, away)
            page.locator(".lists").wait_for(state="detached")
            expect_idle(page)
            opened.append(cost(server, page, OPEN, path))
        found = {"Opening, first after a start": opened[:1], "Opening": opened[1:]}
        cells = ".st-key-insight-grid path[aria-label]"
        found["A click on a cell"] = [cost(server, page, CLICK, [cells, turn, ".lists"]) for turn in range(TURNS)]
        mixed = [".choices [aria-label='Mark as mixed']", 0, ".lists"]
        found["A correction"] = [cost(server, page, CLICK, mixed) for _ in range(TURNS)]
        found["Another topic"] = [cost(server, page, OPEN, f"{path}&topic={turn}") for turn in range(TURNS)]
        page.close()
    return {name: tuple(map(median, zip(*own, strict=True))) for name, own in found.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("times", nargs="?", type=int, default=1)
    parser.add_argument("--corpus", type=Path, help="by default a made-up one")
    parser.add_argument("--no-floor", action="store_true")
    options = parser.parse_args()
    os.environ.setdefault("TOPICLENS_ENCODER", "none")
    with tempfile.TemporaryDirectory() as name, launch_chromium(find_chromium()) as browser:
        corpus = in_batches(read_corpus(options.corpus or write_corpus_folder(Path(name) / "corpus", options.times)))
        floors = {} if options.no_floor else costs(corpus.select(range(60)), Path(name) / "small", browser)
        print(f"{len(corpus.texts):,} sentences")
        for work, (took, used) in costs(corpus, Path(name) / "large", browser).items():
            floor = f", {took / floors[work][0]:.1f} times the floor" if floors else ""
            print(f"{work}: {took:.2f} s{floor}; the server's processor, {used:.2f} s")


if __name__ == "__main__":
    main()
