"""What leaves an audit: the corrected corpus, the changes and the report."""

from functools import partial

import streamlit as st

from pages.parts import address
from pages.parts.downloads import choose_format, download_button
from pages.parts.section import section
from pages.parts.text import counted
from pages.parts.view import View
from topiclens.store.export import corrected_corpus

EXPORT_BUTTON = {"Export and report": partial(address.go, "audit", tool="export")}
"""For a queue."""


def export_tool(view: View) -> None:
    gold = view.gold
    reviewed, changed, conflicts = (
        int(one.sum()) for one in (gold.reviewed, gold.has_status("changed"), gold.has_status("conflict"))
    )
    st.markdown(
        f"**{reviewed:,} of {counted(len(gold.corpus.texts), 'sentence')} reviewed, {changed:,} changed.**"
        + (f" {counted(conflicts, 'open conflict')} will be marked as such." if conflicts else "")
    )
    corpus, changes, report = st.columns(3, border=True)
    with corpus:
        section("Corrected corpus", "In the original order, with each sentence's status and original label.")
        uploaded_as = st.session_state.get(f"uploaded-as-{view.stored.id}")
        chosen = choose_format(lambda: corrected_corpus(view.ledger), f"export-{view.stored.id}", uploaded_as)
        download_button(view, chosen, "Download the corpus")
    with changes:
        section("Changes", "A spreadsheet (CSV) with a row for each changed sentence: old, new, who, when and why.")
        download_button(view, "changes", "Download the changes")
    with report:
        section("Report", "One HTML file with coverage, changes by pair, the error estimate and the data's hash.")
        download_button(view, "report", "Download the report")
