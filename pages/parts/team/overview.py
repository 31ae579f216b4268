"""Progress and agreement."""

from typing import Any

import numpy as np
import streamlit as st

from pages.parts import components, tables
from pages.parts.section import section
from pages.parts.text import counted, time_text
from pages.parts.view import View
from topiclens.analysis.agreement import Figure, Ratings
from topiclens.store.assignments import progress
from topiclens.store.opinions import disputes, ratings

_MOST_PAIRS = 100


def overview_section(view: View) -> None:
    gold, open_disputes = view.gold, len(disputes(view.ledger))
    place = st.container()
    _progress(view)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        section(
            "Agreement",
            "Beyond chance: 1 is perfect and 0 is guessing. n counts sentences. Rulings and bulk edits are left out.",
        )
        why = "Imported votes and the blind overlap. A reviewer who sees a label tends to agree with it."
        independent = st.toggle("Blind labels only", help=why)
    rated = tables.remembered(view, ("ratings", independent), lambda: ratings(view.ledger, independent))
    alpha, reviewed = rated.alpha(), int(gold.reviewed.sum())
    cards = [
        {
            "title": "Reviewed",
            "rows": [["Sentences", f"{reviewed:,} of {len(gold.reviewed):,}", f"{reviewed / len(gold.reviewed):.0%}"]],
            "note": "Confirmed, changed, unsure or in conflict.",
        },
        {
            "title": "To adjudicate",
            "rows": [["Sentences", f"{open_disputes:,}", ""]],
            "note": "Conflicts, and imported votes that differ.",
        },
        {
            "title": "Krippendorff's alpha",
            "rows": [["Overall", _figure(alpha) if alpha.n else "–", f"n = {alpha.n:,}"]],
            "note": "On sentences that two or more have labelled.",
        },
    ]
    with place:
        components.show("evidence", {"cards": cards})
    _agreement(view, rated)


def _figure(figure: Figure) -> str:
    return "undefined" if figure.value is None else f"{figure.value:.3f}"


def _table(key: str, columns: list[str], rows: list[list[Any]]) -> None:
    components.show("table", {"columns": columns, "rows": rows}, key=key)


def _progress(view: View) -> None:
    if not (people := progress(view.ledger)):
        return
    section("Progress", "In sentences.")
    rows = [
        [
            one.reviewer,
            {"share": one.done / one.assigned, "text": f"{one.done:,} of {one.assigned:,}"} if one.assigned else "–",
            f"{one.decided:,}",
            time_text(one.last_active) if one.last_active else "–",
        ]
        for one in people
    ]
    _table("progress", ["Reviewer", "Assigned work done", "Decided in all", "Last active"], rows)


def _agreement(view: View, rated: Ratings) -> None:
    if not (pairs := rated.pairs()):
        st.info(
            "No sentence has labels from two people yet. Share out work with an overlap to get some.",
            icon=":material/info:",
        )
        return
    names = {pair: f"{rated.names[pair[0]]} and {rated.names[pair[1]]}" for pair in pairs[:_MOST_PAIRS]}
    left, right = st.columns([2, 3], gap="large")
    with left:
        rows: list[list[Any]] = [
            [name, _figure(kappa := rated.kappa(*pair)), f"{kappa.n:,}"] for pair, name in names.items()
        ]
        _table("pairs", ["Pair", "Cohen's kappa", "n"], rows)
        if len(pairs) > len(names):
            st.caption(f"Of {counted(len(pairs), 'pair')}, the {len(names)} that share most sentences.")
    with right:
        place = st.container()
        pair = (
            st.selectbox("Kappa by topic, for", list(names), format_func=names.__getitem__)
            if len(names) > 1
            else pairs[0]
        )
        topics, rows = components.topics_data(view), []
        for topic in np.flatnonzero(view.gold.offered).tolist():
            alpha, kappa = rated.alpha(topic), rated.kappa(*pair, topic)
            rows.append([topics[topic], _figure(alpha), f"{alpha.n:,}", _figure(kappa), f"{kappa.n:,}"])
        with place:
            _table("by-topic", ["Topic against the rest", "Alpha, everyone", "n", f"Kappa, {names[pair]}", "n"], rows)
