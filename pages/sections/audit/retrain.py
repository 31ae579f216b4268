"""Retrain on the corrected labels, and compare before and after."""

import numpy as np
import streamlit as st

from pages.widgets import components
from pages.widgets.actions import attempt
from pages.widgets.current import take_up_retraining
from pages.widgets.progress import watch_in_turn
from pages.widgets.section import section
from pages.widgets.text import counted
from topiclens.analysis.evaluation.metrics import score
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.comparison import RELABELLING, differ
from topiclens.project import Project
from topiclens.project.predictions.in_use import PredictionsInUse, latest_trainings, retrain
from topiclens.project.reviewed import reviewed


def retrain_tool(project: Project, in_use: PredictionsInUse) -> None:
    newest, *older = latest_trainings(project, 2)
    edits = int(np.count_nonzero(differ(project.gold.corpus.annotations, newest.annotations, RELABELLING)))
    judged = len(in_use.after(newest).spans_since_training)
    is_behind = in_use.after(newest).is_behind
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Retrain", type="primary", icon=":material/refresh:", disabled=not is_behind)
        news = f"{counted(edits, 'label')} changed" if edits else "No label has changed"
        news += f", and {counted(judged, 'sentence')} judged for a change," if judged else ""
        since = "the last training" if older else "the import"
        sources = "The audit has yet to take up a change of sources. " * in_use.after(newest).has_other_sources
        st.markdown(f"{news} since {since}. {sources}")
    if is_pressed:
        attempt(lambda: retrain(project))
    # A training may also follow the encoder or a source, and then there are no corrections to compare.
    changed = int(np.count_nonzero(differ(newest.annotations, older[0].annotations, RELABELLING))) if older else 0
    compared = [in_use.after(one) for one in (newest, *(older if changed else ()))]
    watch_in_turn(*((one.results.job, one.results.predictions) for one in compared))
    if any(one.results.predictions() is None for one in compared):
        return
    if in_use.training.id != newest.id:  # no queue is open here that the new predictions could move
        take_up_retraining()
        st.rerun()
    if changed:
        _before_and_after(project, compared[1], compared[0], changed)


def _before_and_after(project: Project, before: PredictionsInUse, after: PredictionsInUse, changed: int) -> None:
    old, new = before.results.predictions(), after.results.predictions()
    assert old and new

    def card(title: str, note: str, gold: Annotations, guessed: Annotations) -> dict[str, object]:
        n_topics, unreviewed = len(project.corpus.topics), gold.only(~reviewed(project.gold))
        rows = [["All sentences", f"{score(gold, guessed, n_topics).micro_f1:.1%}", ""]]
        if unreviewed.is_labelled.any():
            rows.append(["Unreviewed only", f"{score(unreviewed, guessed, n_topics).micro_f1:.1%}", ""])
        return {"title": title, "rows": rows, "note": note}

    says = "How often a model that never saw the document agrees with gold"
    if project.corpus.allows_several:
        says = "The micro-F1 of a model that never saw the document, against gold"
    section("Before and after", f"{says}. {counted(changed, 'label')} changed in between.")
    corrected = after.trained_corpus.annotations
    cards = [
        card("Before", "The old model against the old labels.", before.trained_corpus.annotations, old.annotations),
        card("After the corrections", "The old model against the corrected labels.", corrected, old.annotations),
        card("After retraining", "The new model against the corrected labels.", corrected, new.annotations),
    ]
    components.show("evidence", {"cards": cards})
    st.info(
        "Accepting suggestions raises agreement by construction: the label becomes what a model said. "
        "It does not show that the labels got better. The blind sample does.",
        icon=":material/info:",
    )
