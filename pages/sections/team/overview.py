"""Progress and agreement."""

from typing import Any

import numpy as np
import streamlit as st

from pages.widgets import components
from pages.widgets.section import section
from pages.widgets.text import counted, time_text
from topiclens.analysis.quality.agreement import Figure, Ratings
from topiclens.project import Project
from topiclens.project.labels.counts import totals
from topiclens.project.memo import remembered
from topiclens.project.reviewed import disputes
from topiclens.project.team.sharing import progress
from topiclens.project.team.sources import ratings
from topiclens.project.visibility import withheld

_MOST_PAIRS = 100


def overview_section(project: Project) -> None:
    total, open_disputes = totals(project), len(set(disputes(project)) - withheld(project))
    place = st.container()
    _progress(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        section(
            "Agreement",
            "Beyond chance: 1 is perfect and 0 is guessing. n counts sentences. Rulings and bulk edits are left out.",
        )
        why = "Otherwise only imported votes and the blind overlap count. Who sees a label tends to agree with it."
        independent = not st.toggle("Count labels that were not blind", help=why)
    rated = remembered(ratings)(project, independent)
    alpha, reviewed = rated.alpha(), total.reviewed
    cards = [
        {
            "title": "Reviewed",
            "rows": [["Sentences", f"{reviewed:,} of {total.sentences:,}", f"{reviewed / total.sentences:.0%}"]],
            "note": "Confirmed, changed, set aside, unsure or in conflict.",
        },
        {
            "title": "To adjudicate",
            "rows": [["Sentences", f"{open_disputes:,}", ""]],
            "note": "Conflicts, and imported votes that differ.",
        },
        {
            "title": "Krippendorff's alpha",
            "rows": [["Overall", _figure(alpha) if alpha.n else "–", f"n = {alpha.n:,}"]],
            "note": "On sentences that two or more have labelled" + " blind" * independent + ".",
        },
    ]
    with place:
        components.show("evidence", {"cards": cards})
    _agreement(project, rated, independent)


def _figure(figure: Figure) -> str:
    return "undefined" if figure.value is None else f"{figure.value:.3f}"


def _table(key: str, columns: list[str], rows: list[list[Any]]) -> None:
    components.show("table", {"columns": columns, "rows": rows}, key=key)


def _progress(project: Project) -> None:
    if not (people := progress(project)):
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


def _agreement(project: Project, rated: Ratings, independent: bool) -> None:
    if not (pairs := rated.pairs()):
        st.info(
            f"No sentence has {'blind ' * independent}labels from two people yet. Share out work with an overlap.",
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
        topics, rows = components.topics_data(project), []
        for topic in np.flatnonzero(project.gold.offered).tolist():
            alpha, kappa = rated.alpha(topic), rated.kappa(*pair, topic)
            rows.append([topics[topic], _figure(alpha), f"{alpha.n:,}", _figure(kappa), f"{kappa.n:,}"])
        with place:
            _table("by-topic", ["Topic against the rest", "Alpha, everyone", "n", f"Kappa, {names[pair]}", "n"], rows)
