"""What bulk edits share: a preview with rows to leave out, and one undo."""

from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from pages.parts.actions import attempt
from pages.parts.sentence_list import page_of, sentence_row, show_rows
from pages.parts.text import counted, plain
from pages.parts.view import View
from topiclens.arrays import Ints
from topiclens.corpus.records import STATUSES


class Selection(NamedTuple):
    chosen: Ints
    left_out: list[int]
    protected: int

    def summary(self) -> str:
        parts = [f"**{counted(len(self.chosen), 'sentence')} will change.**"]
        parts += [f"{self.protected:,} reviewed and protected."] if self.protected else []
        parts += [f"{len(self.left_out):,} left out."] if self.left_out else []
        return " ".join(parts)


def topic_box(view: View, label: str, key: str, placeholder: str = "Choose a topic") -> int | None:
    names = view.corpus.topics
    options = sorted(np.flatnonzero(view.gold.offered).tolist(), key=lambda topic: names[topic].casefold())
    # The names are in the key because the box would go on showing a renamed topic's old name.
    key = f"{key}-{view.stored.id}-{hash(tuple(names[topic] for topic in options))}"
    return st.selectbox(label, options, index=None, format_func=names.__getitem__, placeholder=placeholder, key=key)


def protect_box(view: View, key: str) -> bool:
    if not view.visit.is_lead:
        return True
    return st.checkbox("Protect reviewed sentences", value=True, key=f"protect-{key}")


def selection(view: View, sentences: Ints, key: str, protects: bool) -> Selection:
    is_protected = view.gold.reviewed[sentences] & protects
    is_left_out = np.isin(sentences, list(_left_out(key))) & ~is_protected
    return Selection(sentences[~is_protected & ~is_left_out], sentences[is_left_out].tolist(), int(is_protected.sum()))


def preview(view: View, sentences: Ints, key: str, target: int | None, protects: bool) -> None:
    """The sentences; with a `target` topic, each with a tick that can be taken off."""
    left_out, place = _left_out(key), st.container()
    shown = sentences[page_of(len(sentences), key)].tolist()

    def row(at: int) -> dict[str, Any]:
        status = STATUSES[view.gold.statuses[at]]
        data = sentence_row(view, at, "" if status == "unreviewed" else status.capitalize())
        if target is None:
            return data
        if protects and view.gold.reviewed[at]:
            return {**data, "tick": {"sentence": at, "isLocked": True}}
        return {**data, "becomes": target, "tick": {"sentence": at, "isOn": at not in left_out}}

    def ticked(unticked: Any) -> None:
        left_out.difference_update(shown)
        left_out.update(at for at in unticked if at in shown)

    with place:
        show_rows(view, [row(at) for at in shown], f"preview-{key}", on={"unticked": ticked})


def _left_out(key: str) -> set[int]:
    """Kept for one search at a time."""
    if st.session_state.get("left-out", [None])[0] != key:
        st.session_state["left-out"] = key, set()
    left_out: set[int] = st.session_state["left-out"][1]
    return left_out


def undo_note(view: View, *origins: str) -> None:
    """What the reviewer last did, with its undo, if it has one of `origins`."""
    batch = view.ledger.next_undo(view.visit.reviewer)
    with st.container(key="undo-note", horizontal=True, vertical_alignment="center"):
        if batch and batch.origin in origins:
            st.markdown(f":material/check: Saved: {plain(batch.description)}.", width="stretch")
            # The key names the batch, so that a click on a stale page undoes nothing else.
            if st.button("Undo", icon=":material/undo:", key=f"undo-{batch.id}"):
                attempt(view.editor.undo)
