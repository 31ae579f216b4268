"""A trained workspace, which the parts of one run share."""

import shutil

from tests.benchmarks import pages
from tests.benchmarks.measure import TOPICLENS, command, wait_for_workers
from tests.browser.server import Server


def trained(options, scratch, browser, name):
    """The folder `name`: a fresh workspace with the corpus, its default model and its audit."""
    if not (original := scratch / "trained").exists():
        command(*TOPICLENS, "import", options.corpus, "--name", "x", "--workspace", original)
        with Server(original) as server:
            pages.open_page(browser, server.url, pages.AUDITED).close()
            wait_for_workers(server)
    return shutil.copytree(original, scratch / name)
