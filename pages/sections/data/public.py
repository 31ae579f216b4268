"""The public corpora, downloaded from their publishers."""

import streamlit as st

from pages.server.visit import Visit
from pages.widgets import url_state
from pages.widgets.progress import working
from pages.widgets.section import section
from pages.widgets.text import bullets
from topiclens.formats.corpora.fetch import compare_with_published, download_published
from topiclens.formats.corpora.published import PUBLISHED
from topiclens.progress import advance, phase
from topiclens.project import Right, corpora

_TITLES = {name: one.title for name, one in PUBLISHED.items()}


def public_corpora(visit: Visit) -> None:
    section("A public corpus", "Real, labelled text, downloaded from its publisher on GitHub.")
    name = st.selectbox("Public corpus", list(_TITLES), format_func=_TITLES.__getitem__, label_visibility="collapsed")
    st.markdown(PUBLISHED[name].credit)
    if not st.button("Download and import", icon=":material/cloud_download:"):
        return
    visit.reviewer.require(Right.USE_THE_MACHINE)
    with working("Downloading"), phase(0, 0.7):  # reading it takes the rest
        reading = download_published(name, advance)
    with working("Importing"):
        corpus_id = corpora.import_once(visit.workspace, visit.reviewer, reading.corpus, name, reading.original)
    if name == "laptop" and (differences := compare_with_published(reading.corpus)):
        st.warning(f"Imported, but it differs from what was published:\n{bullets(differences)}")
    else:
        st.success("Imported. It matches what was published.")
    st.button("Open it", type="primary", on_click=url_state.open_corpus, args=[corpus_id])
