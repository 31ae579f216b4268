"""A queue of passages in the reader. The browser gets a stretch of it, and asks for more as it goes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import streamlit as st

from pages.parts import reader
from pages.parts.edits import visible_state
from pages.parts.view import View
from topiclens.store.log import BLIND, SAMPLE
from topiclens.store.queues import QueueItem, resume_at

_BEHIND = 20  # enough for the recent hit rate
_AHEAD = 60
_MOST_SENTENCES = 1500


def show_queue(
    view: View,
    origin: str,
    identity: str,
    items: Sequence[QueueItem],
    *,
    hit: str | None = None,
    is_done: Callable[[int], bool] | None = None,
    add_readings: Callable[[int, range, list[reader.Data]], None] | None = None,
    context: int = 1,
    buttons: Mapping[str, Callable[[], None]] | None = None,
) -> None:
    """Open the queue where the reviewer stopped.

    Args:
        origin: Logged with each decision.
        identity: Must change whenever `items` do. While it stays, the browser keeps its place.
        hit: What a hit is, such as "wrong", to show the recent hit rate.
        is_done: Whether a sentence needs no more work. By default, whether it has been reviewed.
        add_readings: Adds predictions to the rows of a document's sentences.
        context: How many sentences to show on either side.
        buttons: By their names. They stay in sight while the page's own controls scroll away.
    """
    key = f"queue-{origin}-{view.ledger.version.id}-{identity}"

    def is_reviewed(at: int) -> bool:
        return visible_state(view.ledger, at, origin, view.visit.reviewer).status not in ("unreviewed", "predicted")

    def ask_for_more(number: Any) -> None:
        st.session_state[f"{key}-more"] = number if isinstance(number, int) else 0

    def start_again(_: Any) -> None:
        st.session_state[f"{key}-rounds"] = rounds + 1
        st.session_state[f"{key}-more"] = -1

    def press(name: Any) -> None:
        if buttons and name in buttons:
            buttons[name]()

    asked, rounds = st.session_state.pop(f"{key}-more", None), st.session_state.get(f"{key}-rounds", 0)
    cursor = resume_at(
        view.ledger, view.visit.reviewer, origin, [one.sentences for one in items], is_done or is_reviewed
    )
    cursor = 0 if asked == -1 else cursor
    if asked in (None, -1):
        behind = _stretch(items, range(cursor - 1, -1, -1)[:_BEHIND])
        numbers = [*reversed(behind), *_stretch(items, range(cursor, len(items))[:_AHEAD])]
    else:
        numbers = _stretch(items, range(max(asked, 0), len(items))[:_AHEAD])
    data = {
        **reader.common_data(view, origin, [view.model] if add_readings else []),
        "id": f"{key} {rounds}",
        "step": 0,
        "queue": {"total": len(items), "hit": hit, "skipsReviewed": is_done is None, "buttons": [*(buttons or ())]},
        "cards": [_card(view, origin, number, items[number], context, add_readings) for number in numbers],
        "cursor": cursor,
    }
    reader.show(data, origin, on={"more": ask_for_more, "top": start_again, "press": press})


def _stretch(items: Sequence[QueueItem], numbers: range) -> list[int]:
    """The first of `numbers`: fewer where the items are long, but at least one."""
    before = accumulate((len(items[number].sentences) for number in numbers), initial=0)
    return [number for number, sentences in zip(numbers, before, strict=False) if sentences < _MOST_SENTENCES]


def _card(
    view: View,
    origin: str,
    number: int,
    item: QueueItem,
    context: int,
    add_readings: Callable[[int, range, list[reader.Data]], None] | None,
) -> reader.Data:
    start, stop = item.sentences.start, item.sentences.stop
    document = int(view.corpus.document_of[start])
    whole = view.corpus.sentences_of(document)
    shown = range(max(start - context, whole.start), min(stop + context, whole.stop))
    rows = [reader.row_data(view, at, origin) for at in shown]
    if add_readings:
        add_readings(document, shown, rows)
    focus = start - whole.start + 1, stop - whole.start
    card = {"number": number, "reason": item.reason, "focus": focus, "bySentence": item.by_sentence, "rows": rows}
    if item.suggested is not None:
        card["suggested"] = item.suggested
    # The review shows the labels, so a blind item does not link to it.
    return card if origin in (SAMPLE, BLIND) else {**card, "link": view.link(start), "place": view.place(start)}
