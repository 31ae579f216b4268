"""HTTPS for a server that `streamlit run` started off loopback. `topiclens app` sees to it beforehand."""

import os
import sys

import streamlit as st

from pages.server.visit import served_workspace
from topiclens.addresses import lacks_tls
from topiclens.errors import TopicLensError

_MOST_OPEN_FILES = 1024


def require_tls() -> None:
    """Streamlit has read its settings before it loads the app, so the process starts again with a certificate."""
    host = st.get_option("server.address") or "0.0.0.0"
    if not lacks_tls(host, st.get_option("server.sslCertFile")):
        return
    from topiclens.certificates import own_certificate

    try:
        settings = own_certificate(served_workspace().folder, host).settings()
        if sys.platform == "win32" or settings.items() <= os.environ.items():  # it cannot, or it has in vain
            raise TopicLensError(f"Started like this, the app has no TLS. Use: topiclens app --host {host}")
    except TopicLensError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # the server would print a traceback for any exception
    os.closerange(3, _MOST_OPEN_FILES)  # its socket is bound already
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | settings)
