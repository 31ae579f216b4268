"""The table of topics, with its file, and adding and merging them."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pages.widgets import bulk, components
from pages.widgets.actions import on_click
from pages.widgets.current import tool_state
from pages.widgets.progress import working
from pages.widgets.questions import do_or_ask, show_question
from pages.widgets.section import section
from pages.widgets.sentence_list import page_of, sentence_row, show_rows
from pages.widgets.text import counted, plain, time_text
from topiclens.errors import TopicLensError
from topiclens.formats.topic_tables import MOST_MEGABYTES, read_topic_table, write_topic_table
from topiclens.progress import phase
from topiclens.project import Project, Right
from topiclens.project.labels.topic_table import TableChange, change_topics, plan_edits, plan_import, topic_table
from topiclens.project.labels.topics import add_topic, merge_topics, merges, preview_merge, take_back
from topiclens.project.origins import TOPICS


def topics_tool(project: Project) -> None:
    if project.shows_imported:
        st.info("Switch off the imported labels to edit topics.", icon=":material/info:")
        return
    bulk.undo_note(project, TOPICS)
    show_question()
    table = topic_table(project)
    _table(project, table)
    left, right = st.columns([2, 3], gap="large")
    with left:
        _add(project)
    with right:
        _file(project, table)
    _merge(project)


def _table(project: Project, table: dict[int, dict[str, Any]]) -> None:
    def save(sent: Any, insists: bool = False) -> None:
        now = replace(project)  # others may have changed topics since the table was drawn
        _carry_out(now, plan_edits(now, {int(topic): cells for topic, cells in sent["edits"].items()}), insists)
        tool_state()["saved"] = sent["id"]

    with st.container(key="topic-notes"):
        if notes := tool_state().get("notes"):
            st.info(plain(" ".join(_few(notes))), icon=":material/info:")
    data = {
        "corpus": project.id,
        "rows": [{"topic": topic, **row} for topic, row in table.items()],
        "isLead": project.reviewer.may(Right.EDIT_TOPICS),
        "saved": tool_state().get("saved"),
    }

    def on_save(sent: Any) -> None:
        tool_state().pop("notes", None)
        do_or_ask(partial(save, sent), "Rename it")

    components.show("topic-table", data, key=f"topic-table-{project.id}", on={"save": on_save})


def _carry_out(project: Project, change: TableChange, insists: bool = False) -> None:
    change_topics(project, change, insists)
    tool_state()["notes"] = change.notes


def _few(notes: list[str], most: int = 5) -> list[str]:
    return notes if len(notes) <= most else [*notes[:most], f"And {len(notes) - most:,} more."]


def _add(project: Project) -> None:
    section("Add a topic", "A name like Food > Soup or FOOD#SOUP puts it in a group.")
    with st.form("add-topic", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name")
        is_pressed = st.form_submit_button("Add")
    if is_pressed:
        do_or_ask(partial(add_topic, project, name), "Add it")
        st.rerun()


def _file(project: Project, table: dict[int, dict[str, Any]]) -> None:
    section("Export and import", "Edit the table in a spreadsheet, or take it to another corpus. No topic is removed.")
    content = write_topic_table(table.values())
    name = f"topics-{hashlib.sha256(content).hexdigest()[:8]}.csv"  # or Streamlit may serve the previous file
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file = st.file_uploader(
            "A table of topics: CSV, TSV or a workbook",
            key=f"topic-file-{project.id}-{tool_state().get('imports', 0)}",
            disabled=not project.reviewer.may(Right.EDIT_TOPICS),
            max_upload_size=MOST_MEGABYTES,
        )
        st.download_button("Download the table", content, name, "text/csv", on_click="ignore")
    if file is None:
        return
    try:
        rows, warnings = read_topic_table(file.name, file.getvalue())
        change = plan_import(project, rows)
    except TopicLensError as error:
        st.error(plain(str(error)), icon=":material/error:")
        return

    def take_in() -> None:
        _carry_out(project, change)
        tool_state()["imports"] = tool_state().get("imports", 0) + 1

    new = [f"{cells['name']} is new." for cells in change.added]
    said = f"**{counted(len(change.edited), 'topic')} will change, and {len(new):,} will be added.**"
    st.markdown(f"{said} {plain(' '.join([*warnings, *_few(new), *_few(change.notes)]))}")
    st.button("Import", type="primary", disabled=not (change.edited or new), **on_click(take_in))


def _merge(project: Project) -> None:
    section(
        "Merge two topics",
        "The first then counts as the second everywhere, until you take that back.",
        "That is in labels, spans, votes, suggestions and newer files. No sentence is reviewed by it.",
    )
    if not project.reviewer.may(Right.EDIT_TOPICS):
        st.caption("Only a lead can rename and merge topics, and set their groups, keys and colours.")
        return
    with st.container(key="merges"):
        for merge in merges(project):
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                said = f"**{plain(merge.description)}.** {plain(merge.reviewer)}, {time_text(merge.made_at)}."
                st.markdown(said, width="stretch")
                st.button("Take back", key=f"take-back-{merge.id}", **on_click(partial(take_back, project, merge)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=340):
            topic = bulk.topic_box(project, "Merge", "merge-from")
        with st.container(width=340):
            into = bulk.topic_box(project, "Into", "merge-into")
    if topic is not None and into is not None and topic != into:
        _preview(project, topic, into)


def _preview(project: Project, topic: int, into: int) -> None:
    with working("Preparing the preview"), phase():
        sentences, both, spans = preview_merge(project, topic, into)
    said = f"**{counted(len(sentences), 'sentence')} will move.**"
    if len(both):
        said += f" Both topics stand in {len(both):,} of them, and become one there."
    if spans:
        said += f" So will spans in {counted(len(spans), 'sentence')}, listed first"
        said += f"; in {joined:,}, two spans become one." if (joined := sum(spans.values())) else "."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Merge", type="primary", **on_click(partial(merge_topics, project, topic, into)))
        st.markdown(said)

    def row(at: int) -> dict[str, Any]:
        note = "" if at not in spans else "Two of its spans become one." if spans[at] else "One of its spans moves."
        data = sentence_row(project, at, f"{note} It has both topics.".strip() if at in both else note)
        return {**data, "label": topic, "becomes": into} if at in sentences else data

    listed, place = [*spans, *np.setdiff1d(sentences, list(spans)).tolist()], st.container()
    shown = listed[page_of(len(listed), f"merge-{project.version.id}-{topic}")]
    with place:
        show_rows(project, [row(at) for at in shown], "merge")
