"""The work that the visitor has been given."""

import streamlit as st

from pages.parts.queue import show_queue
from pages.parts.view import View
from topiclens.store.assignments import assignments, has_done
from topiclens.store.log import BLIND
from topiclens.store.queues import QueueItem


def work_section(view: View) -> None:
    reviewer = view.visit.reviewer
    mine = [one for one in assignments(view.ledger) if one.reviewer == reviewer]
    if not mine:
        st.info("Nothing of this corpus has been shared out to you.", icon=":material/info:")
        return
    # Blind items come first: the others show their neighbours' labels.
    parts = {blind: items for blind in (True, False) if (items := [one.item for one in mine if one.is_blind == blind])}
    titles = {True: "Blind", False: "With labels shown"}
    is_blind = st.radio(
        "Part",
        list(parts),
        format_func=lambda blind: f"{titles[blind]} ({len(parts[blind]):,})",
        horizontal=True,
        label_visibility="collapsed",
    )
    items = parts[is_blind]
    if is_blind:
        st.caption("Someone else gets each of these too. Labels and suggestions are hidden: choose a topic yourself.")
        items = [QueueItem(one.sentences, by_sentence=one.by_sentence) for one in items]
    show_queue(
        view,
        BLIND if is_blind else "assigned",
        str(sorted({one.share for one in mine})),
        items,
        is_done=lambda at: has_done(view.ledger, reviewer, at, is_blind),
    )
