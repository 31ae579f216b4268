"""A lead shares out a queue or some documents."""

from functools import partial

import streamlit as st

from pages.parts.actions import attempt
from pages.parts.audit.queues import audit_of, error_items, mixed_items
from pages.parts.progress import watch
from pages.parts.section import section
from pages.parts.text import counted, plain
from pages.parts.view import View
from topiclens.analysis.search import documents_matching
from topiclens.store.assignments import assignments, known_reviewers, not_given, share_out, shares, withdraw
from topiclens.store.queues import QueueItem

_SOURCES = ("Likely errors", "Mixed sentences", "Documents")


def sharing_section(view: View) -> None:
    view.visit.require_lead("share out work")
    section("Share out work", "Each item goes to one reviewer. Those in the overlap go to two, who both work blind.")
    known = sorted({view.visit.reviewer, *known_reviewers(view.ledger.database)}, key=str.casefold)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox("Work", _SOURCES, width=190)
        query = (
            st.text_input("With this text or id", placeholder="Any", width=190).strip() if source == "Documents" else ""
        )
        most = st.number_input("At most", 1, 1_000_000, 100, width=130)
        overlap = st.number_input("Overlap in %", 0, 100, 20, 5, width=130)
        # Where reviewers sign in, a name without a token could never do the work.
        is_local = view.visit.mode == "local"
        hint = "Choose or type names" if is_local else "Choose reviewers"
        reviewers = st.multiselect("Reviewers", known, accept_new_options=is_local, placeholder=hint)
    if (items := _items(view, source, query)) is not None:
        items = not_given(items, assignments(view.ledger))
        title = f"{source} with “{query}”" if query else source
        with st.container(horizontal=True, vertical_alignment="center"):
            is_pressed = st.button(
                "Share out", type="primary", icon=":material/group_add:", key="share-out", disabled=not items
            )
            st.caption(f"{counted(len(items), 'open item')} that nobody has been given.")
        if is_pressed:
            attempt(lambda: share_out(view.ledger, view.visit.reviewer, title, items, most, reviewers, overlap / 100))
    _given(view)


def _items(view: View, source: str, query: str) -> list[QueueItem] | None:
    """What still needs a review, or None while it is being worked out."""
    if source == "Documents":
        documents = documents_matching(view.searchable(query), query).tolist()
        items = [QueueItem(view.corpus.sentences_of(one), view.corpus.ids[one], by_sentence=True) for one in documents]
    elif source == "Likely errors":
        audit = audit_of(view)
        watch(audit.job, audit.suspicion)
        if (suspicion := audit.suspicion()) is None:
            return None
        items = error_items(view, suspicion)
    else:
        watch(view.results.job, view.results.predictions)
        if (predictions := view.results.predictions()) is None:
            return None
        items = mixed_items(view, predictions)
    return [item for item in items if not view.gold.reviewed[item.sentences.start : item.sentences.stop].all()]


def _given(view: View) -> None:
    if not (given := shares(view.ledger)):
        return
    section("Shared out", "Withdrawing frees the items for others. The decisions made on them stay.")
    dealt = assignments(view.ledger)
    for share in reversed(given):
        own = [one for one in dealt if one.share == share.id]
        items, blind = len({one.item.sentences for one in own}), sum(one.is_blind for one in own) // 2
        names = ", ".join(sorted({one.reviewer for one in own}))
        said = f"{counted(items, 'item')}, {blind:,} in the overlap, for {names}."
        by = f"By {share.made_by} on {share.made_at[:10]}."
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{plain(share.title)}:** {plain(said)} {plain(by)}", width="stretch")
            is_pressed = st.button("Withdraw", key=f"withdraw-{share.id}")
        if is_pressed:
            attempt(partial(withdraw, view.ledger, share.id))
