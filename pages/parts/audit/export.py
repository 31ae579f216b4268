"""What leaves an audit: the corrected corpus, the changes and the report."""

import streamlit as st

from pages.parts.downloads import download_button
from pages.parts.section import section
from pages.parts.text import counted
from pages.parts.view import View


def export_tool(view: View) -> None:
    gold = view.gold
    reviewed, changed, conflicts = (
        int(one.sum()) for one in (gold.reviewed, gold.has_status("changed"), gold.has_status("conflict"))
    )
    st.markdown(
        f"**{reviewed:,} of {counted(len(gold.corpus.texts), 'sentence')} reviewed, {changed:,} changed.**"
        + (f" {counted(conflicts, 'open conflict')} will be marked as such." if conflicts else "")
    )
    offers = (
        (
            "jsonl",
            "Corrected corpus",
            "JSON Lines in the original order, with each sentence's status and original label.",
        ),
        (
            "changes",
            "Changes",
            "A spreadsheet (CSV) with a row for each changed sentence: old, new, who, when and why.",
        ),
        ("report", "Report", "One HTML file with coverage, changes by pair, the error estimate and the data's hash."),
    )
    for column, (kind, title, says) in zip(st.columns(3, border=True), offers, strict=True):
        with column:
            section(title, says)
            download_button(view, kind, f"Download the {title.lower()}")
