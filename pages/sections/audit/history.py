"""The history of decisions."""

from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from pages.server.states import annotation_data
from pages.widgets import bulk, url_state
from pages.widgets.actions import do
from pages.widgets.filters import topic_number, topic_titles
from pages.widgets.progress import working
from pages.widgets.questions import do_or_ask, show_question
from pages.widgets.sentence_list import page_of, sentence_row, show_rows
from pages.widgets.text import counted, time_text
from topiclens.project import Project
from topiclens.project.labels import history
from topiclens.project.labels.history import Event, Filter
from topiclens.project.origins import REVERT, TITLES
from topiclens.project.wording import label_name

_FATES = {
    "undone": "undone",
    "reverted": "reverted",
    "replaced": "replaced by a later one",
    "lapsed": "gave way to a newer file",
}


def history_tool(project: Project) -> None:
    if not (makers := history.makers(project)):
        st.info("No decisions yet. Each one will be listed here, with a way to revert it.", icon=":material/info:")
        return
    origins = {origin: title for origin, title in TITLES.items() if any(one == origin for _, one in makers)}
    names, to_first_page = sorted({name for name, _ in makers}), partial(url_state.forget, "page")
    with st.container(horizontal=True):
        looks = {"placeholder": "Any", "icon": ":material/search:"}
        text = url_state.text_box("Text, document or comment", "text", to_first_page, **looks)
        topic = url_state.filter_box("From or to topic", "topic", topic_titles(project), to_first_page)
        origin = url_state.filter_box("Made in", "origin", origins, to_first_page)
        reviewer = url_state.filter_box("Reviewer", "reviewer", {name: name for name in names}, to_first_page)
    found = history.events(project, Filter(reviewer, origin, topic_number(topic), text))
    st.subheader(counted(len(found), "decision"), anchor=False)
    bulk.undo_note(project, REVERT)
    show_question()
    place = st.container()
    shown = found[page_of(len(found), "history", parameter="page")]

    def revert(name: Any) -> None:
        for event in shown:
            if name == f"batch {event.batch.id}":
                do(partial(_revert_all, project, event))
                return
            if event.decision and event.decision.id == name:
                do_or_ask(partial(history.revert, project, event), "Revert both")

    rows = []
    for _, events in groupby(shown, lambda event: event.batch.id):
        first, *others = events
        rows += [_bulk_row(project, first)] if history.is_bulk_edit(first.batch) else []
        rows += [_row(project, event) for event in (first, *others)]
    with place:
        show_rows(project, rows, "history", on={"act": revert})


def _revert_all(project: Project, event: Event) -> None:
    with working("Reverting"):
        history.revert_all(project, event.batch)


def _bulk_row(project: Project, first: Event) -> dict[str, Any]:
    """It stands above the decisions of a bulk edit, on each page that has some."""
    batch, decision = first
    note = f"{batch.reviewer} · {time_text(batch.made_at)} · {TITLES[batch.origin]}"
    label = history.labels_of(project, first)[1] if decision and decision.action == "label" else None
    is_alike = len({one.new and one.new.with_spans(None) for one in batch.decisions}) == 1
    row: dict[str, Any] = {"text": f"{batch.description}.", "note": note}
    row["label"] = annotation_data(label) if is_alike else None
    if history.may_revert_all(project, batch) and not project.shows_imported:
        row["action"] = {"name": f"Revert all {len(batch.decisions):,}", "value": f"batch {batch.id}"}
    return row


def _row(project: Project, event: Event) -> dict[str, Any]:
    batch, decision = event
    notes = [batch.reviewer, time_text(batch.made_at), TITLES.get(batch.origin, batch.origin)]
    notes += [] if (fate := history.fate(project, event)) == "stands" else [_FATES[fate]]
    if decision is None:
        return {"text": batch.description, "label": batch.topic_edits[0].topic, "note": " · ".join(notes)}
    did = {"label": "kept", "aside": "set aside", "clear": "decision withdrawn"}.get(decision.action, decision.action)
    old, new = history.labels_of(project, event)
    if decision.action == "comment" and decision.cancels:
        did = "comment edited" if decision.comment else "comment deleted"
    is_split = decision.action == "label" and decision.new and decision.new.spans
    if decision.action != "label" or is_split or old == new:
        notes.append("split into spans" if is_split else did)
    if decision.suggestion_visible and decision.suggested:
        notes.append(f"suggested: {label_name(project.gold, decision.suggested)}")
    notes += [f"“{decision.comment}”"] if decision.comment else []
    row: dict[str, Any] = {"text": f"A sentence of {decision.key.document} that a newer import no longer has."}
    if (at := project.keys.find(decision.key)) is not None:
        row = sentence_row(project, at)
        if history.may_revert(project, event) and not project.shows_imported:
            row["action"] = {"name": "Revert", "value": decision.id}
    if new != old and decision.action != "comment":
        row["becomes"] = annotation_data(new)
    return {**row, "label": annotation_data(old), "note": " · ".join(notes)}
