"""The history of decisions."""

from typing import Any

import streamlit as st

from pages.parts.audit import bulk
from pages.parts.sentence_list import page_of, sentence_row, show_rows
from pages.parts.text import counted, plain, time_text
from pages.parts.view import View
from topiclens.corpus import UNLABELLED
from topiclens.errors import TopicLensError
from topiclens.store.history import Event, Filter, events

_ORIGINS = {
    "reader": "Review page",
    "queue": "Likely errors",
    "openings": "Openings",
    "mixed": "Mixed sentences",
    "bulk": "Bulk relabel",
    "topics": "Topic edits",
    "revert": "Reverts",
    "assigned": "Assigned work",
    "blind": "Blind overlap",
    "adjudication": "Adjudication",
}


def history_tool(view: View) -> None:
    batches = view.ledger.history()
    if not batches:
        st.info("No decisions yet. Each one will be listed here, with a way to revert it.", icon=":material/info:")
        return
    origins = [origin for origin in _ORIGINS if any(batch.origin == origin for batch in batches)]
    with st.container(horizontal=True):
        text = st.text_input("Text, document or comment", placeholder="Any", icon=":material/search:").strip()
        topic = bulk.topic_box(view, "From or to topic", "history", "Any")
        origin = st.selectbox("Made in", origins, None, _ORIGINS.__getitem__, placeholder="Any")
        reviewer = st.selectbox("Reviewer", sorted({batch.reviewer for batch in batches}), None, placeholder="Any")
    wanted = Filter(reviewer, origin, topic, text)
    found = events(view.ledger, wanted)
    st.subheader(counted(len(found), "decision"), anchor=False)
    bulk.undo_note(view, "revert")
    place = st.container()
    shown = found[page_of(len(found), f"history-{hash(wanted)}")]

    def revert(number: Any) -> None:
        for batch, decision in shown:
            if decision and decision.id == number and _may_revert(view, Event(batch, decision)):
                # A reviewer's own bulk edit overrules too, but reverting it must not undo what others decided since.
                overrules = view.visit.is_lead and (batch.reviewer != view.visit.reviewer or decision.overrules)
                try:
                    view.editor.revert(batch, decision, overrules)
                except TopicLensError as error:
                    st.toast(plain(str(error)), icon=":material/error:")

    with place:
        show_rows(view, [_row(view, event) for event in shown], "history", on={"act": revert})


def _may_revert(view: View, event: Event) -> bool:
    batch, decision = event
    is_live = decision is not None and decision.action != "comment" and batch.id not in view.ledger.undone
    return is_live and not view.shows_imported and (view.visit.is_lead or batch.reviewer == view.visit.reviewer)


def _row(view: View, event: Event) -> dict[str, Any]:
    batch, decision = event
    notes = [batch.reviewer, time_text(batch.made_at), _ORIGINS.get(batch.origin, batch.origin)]
    notes += ["undone"] if batch.id in view.ledger.undone else []
    if decision is None:
        return {"text": batch.description, "label": batch.topic_edits[0].topic, "note": " · ".join(notes)}
    did = {"label": "kept", "unsure": "unsure", "comment": "comment", "clear": "decision withdrawn"}[decision.action]
    if decision.action != "label" or decision.spans or decision.old_label == decision.new_label:
        notes.append("split into spans" if decision.action == "label" and decision.spans else did)
    if decision.suggestion_visible and decision.suggested != UNLABELLED:
        notes.append(f"suggested: {view.corpus.topics[decision.suggested]}")
    notes += [f"“{decision.comment}”"] if decision.comment else []
    row: dict[str, Any] = {"text": f"A sentence of {decision.key.document} that a newer import no longer has."}
    if (at := view.ledger.keys.find(decision.key)) is not None:
        row = sentence_row(view, at)
        if _may_revert(view, event):
            row["action"] = {"name": "Revert", "value": decision.id}
    if decision.new_label != decision.old_label and decision.action != "comment":
        row["becomes"] = decision.new_label
    return {**row, "label": decision.old_label, "note": " · ".join(notes)}
