"""A real server on loopback and a real Chromium."""

import os
import shutil

import pytest

from tests.browser.server import Server, find_chromium, launch_chromium


@pytest.fixture(scope="session")
def browser():
    if not (path := find_chromium()):
        reason = "Chromium is not on PATH, and TOPICLENS_CHROMIUM does not name it"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with launch_chromium(path) as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens pages, each in a browser profile of its own. None may raise a script error or call another host."""
    contexts, problems = [], []

    def watch_request(request):
        if not request.url.startswith(("http://127.0.0.1", "https://127.0.0.1", "blob:", "data:")):
            problems.append(f"request to {request.url}")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("request", watch_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def trained_sample(browser, tmp_path_factory):
    """A workspace folder with the sample and the default model's results. Copy it; don't change it."""
    from tests.helpers import finish
    from topiclens.jobs.auditing import Audit
    from topiclens.jobs.results import Results
    from topiclens.models.registry import DEFAULT_MODEL
    from topiclens.store.trainings import trainings
    from topiclens.store.workspace import Workspace

    workspace = Workspace(tmp_path_factory.mktemp("trained"))
    ledger = workspace.ledger(workspace.import_sample())
    [training] = trainings(ledger)
    for work in (Results(workspace, ledger, training, DEFAULT_MODEL), Audit(workspace, ledger, training)):
        finish(work.job)
    return workspace.folder


@pytest.fixture
def serve(browser, tmp_path):
    """Starts `topiclens app` with the given arguments, on this test's workspace."""
    servers = []

    def start(*arguments):
        servers.append(Server(tmp_path / "workspace", *arguments).start())
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
        assert "Traceback" not in server.log()


@pytest.fixture
def server(serve, trained_sample, tmp_path):
    """A cold server on the sample, with the results already cached."""
    shutil.copytree(trained_sample, tmp_path / "workspace")
    return serve()
