"""A lead settles what people disagree on."""

import streamlit as st

from pages.parts.queue import show_queue
from pages.parts.text import counted
from pages.parts.view import View
from topiclens.store.log import ADJUDICATION
from topiclens.store.opinions import disputes
from topiclens.store.queues import QueueItem


def adjudication_section(view: View) -> None:
    view.visit.require_lead("adjudicate")
    still_open = disputes(view.ledger)
    # The list only grows during a visit, so that no ruling and no new conflict moves an item.
    listed: list[int] = st.session_state.setdefault(f"disputes-{view.visit.scope}-{view.ledger.version.id}", [])
    known, is_open = set(listed), set(still_open)
    listed += [at for at in still_open if at not in known]
    if not listed:
        st.success("There is nothing to adjudicate.", icon=":material/check:")
        return
    st.caption(
        f"{counted(len(is_open), 'sentence')} open. Press a topic's key to rule. Every decision stays in the history."
    )
    is_conflict = view.gold.has_status("conflict")
    reasons = {True: "Reviewers decided differently.", False: "Imported votes differ."}
    items = [
        QueueItem(range(at, at + 1), reasons[bool(is_conflict[at])] if at in is_open else "Settled.") for at in listed
    ]
    show_queue(view, ADJUDICATION, "", items, is_done=lambda at: at not in is_open)
