"""Download buttons.

Streamlit's own button serves its file to anyone with the link, and above 1 MiB can serve the previous one.
"""

from collections.abc import Callable

import streamlit as st

from pages.widgets import components
from pages.widgets.text import bullets
from topiclens.corpus import Corpus
from topiclens.formats import FORMATS, WRITABLE, losses
from topiclens.project import Project
from topiclens.project.export import ORIGINAL
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.visibility import why_downloads_wait


def download_button(project: Project, in_use: PredictionsInUse, kind: str, label: str, **more: str) -> None:
    """`kind` is a format of the corrected corpus, or another that `server/downloads.py` names."""
    if why := why_downloads_wait(project):
        st.caption(why)
        return
    request = {
        "corpus": project.id,
        "kind": kind,
        "model": in_use.model,
        "decoder": in_use.decoder,
        "step": in_use.step,
    }
    request |= {"training": in_use.training.id, **more}
    components.show("download", {"label": label, "request": request}, key=f"download-{kind}")


def choose_format(corpus: Callable[[], Corpus], key: str, usual: str | None = None, has_table: bool = False) -> str:
    """A list of the formats that can be written, and under it what the chosen one cannot carry of `corpus()`.

    If the corpus `has_table`, that comes first. The `usual` one is chosen at the start.
    """
    titles = {ORIGINAL: "The imported file"} if has_table else {}
    titles |= {name: FORMATS[name].title for name in WRITABLE}
    first = list(titles).index(usual) if usual in titles else 0
    chosen = st.selectbox(
        "Format", list(titles), first, titles.__getitem__, key=f"format-{key}-{usual}{'-table' * has_table}"
    )
    # JSON Lines carries everything, so the corpus need not be built just to ask.
    if chosen not in ("jsonl", ORIGINAL) and (lost := losses(corpus(), chosen)):
        st.warning(bullets(lost))
    return chosen
