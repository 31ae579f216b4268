"""A real server on loopback and a real Chromium. Both are slow to start, so tests share them.

- `server` is the app on a fresh workspace with the sample's main topics, already trained. Use it wherever those do.
- `serve(FILE)` is the app on a fresh workspace with that file, and `serve()` on `tmp_path / "workspace"` as the test
  has filled it. Each model that a page then waits for costs a worker process, so keep such corpora few and small.
- Both are the same process, pointed at the test's workspace. A test may kill it and start it again. Only an option,
  as in `serve("--demo")`, starts a process of its own.
- `page` has no cookies and no storage, but a warm cache. Each further `new_page()` is another person's browser, and
  loads the app from nothing.
- Find Streamlit's controls by role. One that is made anew leaves a hidden copy with the same label until the run ends.
- Loading the app is the dearest step left: `controls.go` changes the address without it.

`TOPICLENS_TEST_SECONDS` sets how long a test waits for something to appear.
"""

import os
import re
import shutil
import uuid
from unittest.mock import patch

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.browser.server import QUIET, Server, SharedServer, find_chromium
from tests.helpers import import_as_sample, run_cli, work_here
from topiclens.models.registry import DEFAULT_MODEL, MODELS
from topiclens.store.workspace import Workspace

PATIENCE_MS = 1000 * float(os.environ.get("TOPICLENS_TEST_SECONDS", 60))
VIEWPORT = {"width": 1280, "height": 800}

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """A browser profile on the disk, the only kind in which Chromium keeps the scripts that it has compiled."""
    if not (path := find_chromium()):
        reason = "Chromium is not on PATH, and TOPICLENS_CHROMIUM does not name it"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        profile = playwright.chromium.launch_persistent_context(
            tmp_path_factory.mktemp("profile"), executable_path=path, args=[*QUIET, "--disable-gpu"], viewport=VIEWPORT
        )
        yield profile
        profile.close()


@pytest.fixture
def new_page(profile, shared_server):
    """Opens pages, which share no cookies or storage. None may raise a script error or call another host."""
    pages, problems, kept = [], [], list(profile.pages)

    def watch_request(request):
        if not request.url.startswith(("http://127.0.0.1", "https://127.0.0.1", "blob:", "data:")):
            problems.append(f"request to {request.url}")

    def open_page(viewport=VIEWPORT, **options):
        page = (profile.browser.new_context(**options) if pages or options else profile).new_page()
        if not pages:
            place = {"origin": shared_server.url, "storageTypes": "cookies,local_storage,indexeddb"}
            page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", place)
        pages.append(page)
        page.set_viewport_size(viewport)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("request", watch_request)
        return page

    yield open_page
    for one in {*profile.pages, *(page.context for page in pages)} - {profile, *kept}:
        one.close()
    profile.clear_permissions()
    profile.set_offline(False)
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def trained_sample(profile, run_folder, sample):
    """A workspace folder with the sample's main topics, and all that pages train unasked. Copy it; don't change it."""
    from topiclens.jobs.auditing import Audit
    from topiclens.jobs.results import Results
    from topiclens.store.trainings import trainings

    with FileLock(run_folder / "trained.lock"):
        workspace = Workspace(run_folder / "trained")
        ledger = workspace.ledger(import_as_sample(workspace, sample))
        [training] = trainings(ledger)
        quick = [name for name, entry in MODELS.items() if entry.source == "paper" and not entry.slow]
        jobs = [Results(workspace, ledger, training, name).job for name in (DEFAULT_MODEL, *quick)]
        for job in (*jobs, Audit(workspace, ledger, training).job):
            work_here(job, ledger.gold().corpus)
    return workspace.folder


@pytest.fixture(scope="session")
def shared_server(profile, tmp_path_factory):
    """Tests ask for `server` or `serve`, which start it."""
    server = SharedServer(tmp_path_factory.mktemp("server"))
    yield server
    if server.process:
        server.kill()


def settings_for(workspace, *arguments):
    """Run `topiclens app` up to where it would become the server, and return what it would tell that."""
    with patch.dict(os.environ), patch("os.execv"):
        run = run_cli("app", *arguments, "--workspace", workspace)
        assert run.code == 0, run.stderr
        return {name: value for name, value in os.environ.items() if name.startswith("TOPICLENS_")}


@pytest.fixture
def serve(shared_server, tmp_path):
    """`topiclens app` with the given arguments, on this test's workspace."""
    servers = []

    def start(*arguments, workspace=tmp_path / "workspace"):
        if any(str(one).startswith("--") for one in arguments):
            servers.append(Server(workspace, *arguments).start())
        else:
            servers.append(shared_server.switch(settings_for(workspace, *arguments)))
        return servers[-1]

    yield start
    for server in servers:
        server.stop_workers() if server is shared_server else server.kill()
    assert not [server.log() for server in servers if re.search("Traceback|with a default value", server.log())]


def copy_workspace(source, folder):
    shutil.copytree(source, folder)
    with Workspace(folder).database.writing() as db:  # or the server would take it for the last one
        db.execute("UPDATE workspace SET uid = ?", [uuid.uuid4().hex])


@pytest.fixture
def server(serve, trained_sample, tmp_path):
    """The app on the sample's main topics, with the results already cached."""
    copy_workspace(trained_sample, tmp_path / "workspace")
    return serve()
