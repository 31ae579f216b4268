"""A lead shares out a queue or some documents."""

from functools import partial

import streamlit as st

from pages.widgets.actions import attempt
from pages.widgets.progress import awaited
from pages.widgets.section import section
from pages.widgets.text import counted, plain, time_text
from topiclens.project import Project
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.queues.contents import Queue, documents_queue, errors_queue, mixed_queue, open_items
from topiclens.project.team.sharing import assignments, known_reviewers, not_given, share_out, shares, withdraw

_SOURCES = ("Likely errors", "Mixed sentences", "Documents")


def sharing_section(project: Project, in_use: PredictionsInUse) -> None:
    section(
        "Share out work",
        "Each sentence goes to one reviewer, or in the overlap to two, who both work blind.",
    )
    known = known_reviewers(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox("Work", _SOURCES, width=190)
        unit = "document" if source == "Documents" else "passage"
        query = (
            st.text_input("With this text or id", placeholder="Any", width=190).strip() if source == "Documents" else ""
        )
        most = st.number_input(f"{unit.capitalize()}s, at most", 1, 1_000_000, 100, width=150, key="share-most")
        overlap = st.number_input("Overlap in %", 0, 100, 20, 5, width=130)
        # Where reviewers sign in, a name without a token could never do the work.
        is_local = project.reviewer.role == "owner"
        hint = "Choose or type names" if is_local else "Choose reviewers"
        reviewers = st.multiselect("Reviewers", known, accept_new_options=is_local, placeholder=hint)
    if queue := awaited(_queue(project, in_use, source, query)):
        items = not_given(project, open_items(project, queue))
        title = f"{source} with “{query}”" if query else source
        # After each share it is another button, so that a second click on the old one shares nothing.
        key = f"share-out-after-{max((share.id for share in shares(project)), default=0)}"
        with st.container(horizontal=True, vertical_alignment="center", key="share-out"):
            is_pressed = st.button(
                "Share out", type="primary", icon=":material/group_add:", key=key, disabled=not items
            )
            size = counted(sum(len(item.sentences) for item in items), "sentence")
            st.caption(f"{size}, in {counted(len(items), f'open {unit}')} that nobody has been given.")
        if is_pressed:
            attempt(lambda: share_out(project, title, items, most, reviewers, overlap / 100))
    _given(project)


def _queue(project: Project, in_use: PredictionsInUse, source: str, query: str) -> Queue | Pending:
    if source == "Documents":
        return documents_queue(project, query)
    return (errors_queue if source == "Likely errors" else mixed_queue)(project, in_use)


def _given(project: Project) -> None:
    if not (given := shares(project)):
        return
    section("Shared out", "Withdrawing frees the sentences for others. The decisions made on them stay.")
    dealt = assignments(project)
    for share in reversed(given):
        own = [one for one in dealt if one.share == share.id]
        size = len({at for one in own for at in one.item.sentences})
        blind = len({at for one in own if one.is_blind for at in one.item.sentences})
        names = ", ".join(sorted({one.reviewer for one in own}))
        said = f"{counted(size, 'sentence')}, {blind:,} in the overlap, for {names}."
        by = f"By {share.made_by} on {time_text(share.made_at)}."
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{plain(share.title)}:** {plain(said)} {plain(by)}", width="stretch")
            is_pressed = st.button("Withdraw", key=f"withdraw-{share.id}")
        if is_pressed:
            attempt(partial(withdraw, project, share.id))
