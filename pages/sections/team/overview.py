"""Progress and agreement."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.widgets import components, url_state
from pages.widgets.section import section
from pages.widgets.text import counted, time_text
from topiclens.analysis.quality.agreement import Figure, Ratings
from topiclens.project import Project, Right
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
            "title": "To settle",
            "rows": [["Sentences", f"{open_disputes:,}", ""]],
            "note": "Conflicts, and imported votes that differ.",
        },
        {
            "title": "Krippendorff's alpha",
            "rows": [["Overall", _figure(alpha) if alpha.n else "–", f"n = {alpha.n:,}"]],
            "note": "On sentences that two or more have labelled" + " blind" * independent + ".",
        },
    ]
    if project.corpus.allows_several:
        cards[-1]["note"] = f"{cards[-1]['note']} Sets of topics that overlap agree in part."
    if (felt := rated.of_sentiment.alpha()).n:
        rows, note = (
            [["Alpha", _figure(felt), f"n = {felt.n:,}"]],
            "On the topics to which two or more gave a sentiment.",
        )
        cards.append({"title": "Sentiment", "rows": rows, "note": note})
    with place:
        components.show("evidence", {"cards": cards})
        if open_disputes and project.reviewer.may(Right.ADJUDICATE):
            settle = partial(url_state.go, "compare", section="settle", among="people")
            st.button(f"Settle {counted(open_disputes, 'sentence')}", icon=":material/gavel:", on_click=settle)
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
        columns = ["Pair", "Kappa, exact set" if project.corpus.allows_several else "Cohen's kappa", "n"]
        if rated.of_sentiment.alpha().n:
            columns += ["Kappa, sentiment", "n, topics"]
            for row, pair in zip(rows, names, strict=True):
                row += [_figure(kappa := rated.of_sentiment.kappa(*pair)), f"{kappa.n:,}"]
        _table("pairs", columns, rows)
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
        alphas = {topic: rated.alpha(topic) for topic in np.flatnonzero(project.gold.offered).tolist()}
        if project.corpus.allows_several:  # such corpora have many topics, and most are rare
            alphas = {topic: one for topic, one in sorted(alphas.items(), key=lambda one: -one[1].n) if one.n}
        for topic, alpha in alphas.items():
            kappa = rated.kappa(*pair, topic)
            rows.append([topics[topic], _figure(alpha), f"{alpha.n:,}", _figure(kappa), f"{kappa.n:,}"])
        with place:
            _table("by-topic", ["Topic against the rest", "Alpha, everyone", "n", f"Kappa, {names[pair]}", "n"], rows)
