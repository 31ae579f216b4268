"""What happens when the server starts and stops."""

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from pages.parts import demo
from pages.parts.visit import server_mode
from topiclens.addresses import is_loopback


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    if server_mode() != "demo":
        _welcome()
        yield
        return
    print("Preparing the demo…", flush=True)
    stopping = threading.Event()
    try:
        await asyncio.to_thread(demo.prepare)
        threading.Thread(target=demo.tend, args=[stopping], daemon=True).start()
        _welcome()
        yield
    finally:
        stopping.set()
        demo.close()


def _welcome() -> None:
    """In place of Streamlit's own, which can ask an outside service for this machine's address."""
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    is_everywhere, has_tls = host in ("0.0.0.0", "::"), bool(st.get_option("server.sslCertFile"))
    name = "localhost" if is_everywhere else f"[{host}]" if ":" in host else host
    url = f"{'https' if has_tls else 'http'}://{name}:{port}"
    print(f"TopicLens is at {url}{', and at every address of this machine' if is_everywhere else ''}", flush=True)
    if server_mode() == "team":
        print("Reviewers sign in with a token, made by: topiclens token add NAME", flush=True)
        if not is_loopback(host) and not has_tls:
            print("Tokens and text cross the network unencrypted. A reverse proxy can add TLS.", flush=True)
    elif not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
