"""What happens when the server starts and stops."""

import asyncio
import signal
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import streamlit as st

from pages.server import demo
from pages.server.tls import require_tls
from pages.server.visit import opening_corpus, served_workspace, server_mode
from topiclens.addresses import is_loopback
from topiclens.analysis.search import documents_matching
from topiclens.encoder import Encoder
from topiclens.errors import TopicLensError
from topiclens.project import Project
from topiclens.project.predictions.encoding import unfinished_encoding
from topiclens.project.predictions.in_use import PredictionsInUse, follow_encoder, latest_trainings
from topiclens.project.team.roles import OWNER

_FIRST_PAGE_SECONDS = 5


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    Encoder.stores = False
    if server_mode() != "demo":
        require_tls()
        threading.Thread(target=_warm_up, daemon=True).start()
        _welcome()
        yield
        return
    print("Preparing the demo...", flush=True)
    stopping = threading.Event()
    try:
        with _ending_at_once():
            await asyncio.to_thread(demo.prepare)
        threading.Thread(target=demo.tend, args=[stopping], daemon=True).start()
        _welcome()
        yield
    finally:
        stopping.set()
        demo.close()


@contextmanager
def _ending_at_once() -> Iterator[None]:
    """The server heeds Ctrl+C only once it has started, which takes minutes on a large corpus.

    The workers end with this process, and the demo's folder is `watched`.
    """
    handlers = {number: signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _warm_up() -> None:
    """While the browser loads Streamlit, load the corpus and start training. Then get ready for a search."""
    with suppress(TopicLensError):  # the page meets the same error, and shows it
        workspace = served_workspace()
        if not (corpora := workspace.corpora()):  # it stays empty, so that the first visit is known for one
            return
        project = Project.open(workspace, opening_corpus(corpora).id, OWNER)
        unfinished_encoding(project)
        follow_encoder(project)
        in_use = PredictionsInUse(project, latest_trainings(project)[0])
        results = in_use.results
        results.job.ensure()
        in_use.readings(0, in_use.model)
        time.sleep(_FIRST_PAGE_SECONDS)
        while results.folds() is None:  # until then the worker is tokenising, which need not be done twice
            if results.job.status().state != "running":
                return
            time.sleep(1)
        documents_matching(project.tokenised(), "a")


def _welcome() -> None:
    """In place of Streamlit's own, which can ask an outside service for this machine's address."""
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    is_everywhere, has_tls = host in ("0.0.0.0", "::"), bool(st.get_option("server.sslCertFile"))
    name = "localhost" if is_everywhere else f"[{host}]" if ":" in host else host
    url = f"{'https' if has_tls else 'http'}://{name}:{port}"
    print(f"TopicLens is at {url}{', and at every address of this machine' if is_everywhere else ''}", flush=True)
    if has_tls:
        from topiclens.certificates import fingerprint

        cert = Path(st.get_option("server.sslCertFile"))
        print(f"The SHA-256 fingerprint of its certificate is {fingerprint(cert)}", flush=True)
    if server_mode() == "team":
        print("Reviewers sign in with a token, made by: topiclens token add NAME", flush=True)
        if not is_loopback(host) and not has_tls:
            print("Plain HTTP was asked for: tokens and text leave this machine unencrypted.", flush=True)
    elif not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
