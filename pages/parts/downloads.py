"""Downloads. Each is made when it is asked for, and goes to that visitor alone.

Streamlit's own button serves its file to anyone with the link, and above 1 MiB can serve the previous one.
"""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import streamlit as st
from starlette.responses import Response

from pages.parts import components
from pages.parts.text import bullets
from pages.parts.view import View
from pages.parts.visit import Visit
from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import FORMATS, WRITABLE, losses, render
from topiclens.models.settings import ALPHAS
from topiclens.store.export import changes_csv, corrected_corpus


def download_button(view: View, kind: str, label: str) -> None:
    """`kind` is "changes", "report", or a format of the corrected corpus."""
    request = {"corpus": view.stored.id, "kind": kind, "model": view.model, "decoder": view.decoder, "step": view.step}
    components.show("download", {"label": label, "request": request}, key=f"download-{kind}")


def choose_format(corpus: Callable[[], Corpus], key: str, usual: str | None = None) -> str:
    """A list of the formats that can be written, and under it what the chosen one cannot carry of `corpus()`."""
    first = WRITABLE.index(usual) if usual in WRITABLE else 0
    chosen = st.selectbox("Format", WRITABLE, first, lambda name: FORMATS[name].title, key=f"format-{key}")
    # JSON Lines carries everything, so the corpus need not be built just to ask.
    if chosen != "jsonl" and (lost := losses(corpus(), chosen)):
        st.warning(bullets(lost))
    return chosen


def file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-").lower() or "corpus"


def download(visit: Visit, message: dict[str, Any]) -> Response:
    stored = next((one for one in visit.workspace.corpora() if one.id == message["corpus"]), None)
    if stored is None:
        raise TopicLensError("This corpus has been deleted.")
    ledger, kind = visit.workspace.ledger(stored.id), message["kind"]
    if kind == "report":
        from topiclens.report import render_report  # slow to import, and the server waits for this module to start

        settings = message["model"], message["decoder"], ALPHAS[message["step"]]
        content, ending = render_report(stored, ledger, *settings), "-report.html"
    elif kind == "changes":
        content, ending = changes_csv(ledger), "-changes.csv"
    else:
        content, ending = render(corrected_corpus(ledger), kind), f"-corrected{FORMATS[kind].extension}"
    name = file_stem(stored.name) + ending
    return Response(content, media_type="application/octet-stream", headers={"X-File-Name": quote(name)})
