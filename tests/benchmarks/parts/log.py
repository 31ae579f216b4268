"""A workspace with a long log."""

import time
from statistics import median

import psutil

from tests.benchmarks import pages
from tests.benchmarks.decisions import decide_many
from tests.benchmarks.measure import say, wait_for_rest
from tests.benchmarks.pages import COLOURED
from tests.benchmarks.workspaces import trained
from tests.browser.controls import go
from tests.browser.server import Server
from tests.helpers import opened
from topiclens.store.workspace import Workspace

LOG_PAGES = {"History": ("/audit?tool=history", ".sentences"), "Team": ("/team", "table")}


def decisions(options, scratch, browser):
    """100,000 decisions since the training, beside the same workspace with none. Medians of three starts."""
    none, many = (trained(options, scratch, browser, name) for name in ("undecided", "decided"))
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
            wait_for_rest(server)
            began, before = time.perf_counter(), sum(process.cpu_times()[:2])
            go(page, path)  # as a click does, which does not load the app again
            page.wait_for_function("selector => pick(selector)", arg=selector, polling=25)
            page.wait_for_selector("[data-test-script-state=notRunning]")
            times[name] = time.perf_counter() - began, sum(process.cpu_times()[:2]) - before
        page.close()
    return times
