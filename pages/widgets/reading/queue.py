"""A queue of passages in the reader. The browser gets a stretch of it, and asks for more as it goes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import streamlit as st

from pages.server.cells import place_of
from pages.server.rows import add_advice, add_guesses, add_readings, add_sides, row_data
from pages.server.states import hits_data
from pages.widgets import url_state
from pages.widgets.reading import reader
from topiclens.analysis.sentence_predictions import SentencePrediction
from topiclens.analysis.sentiment.mentions import Mentions
from topiclens.corpus.tokens import word_offsets
from topiclens.project import Project
from topiclens.project.compare.settling import Offer
from topiclens.project.origins import ASSIGNED, ERRORS, MIXED, OPENINGS, TWINS
from topiclens.project.predictions.advice import Advice
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.queues.places import Place, hit_rate, resume
from topiclens.project.queues.sentiments import SentimentItem
from topiclens.project.visibility import is_blind, items_in_sight, withheld

_OF_THE_AUDIT = (ERRORS, TWINS, OPENINGS, ASSIGNED)
"""The queues whose suggestion is an edit of the label that the training saw."""
_BEHIND = 20
_AHEAD = 60
_MOST_SENTENCES = 1500
_DEALT_AHEAD, _DEALT_AT_ONCE = 12, 8  # few, so that they follow new labels; enough for fast keys

Readings = Callable[[int], Sequence[SentencePrediction] | None]
"""What the model makes of a document."""
Offers = Callable[[int], Sequence[Offer | None]]
"""What two sides say of a sentence."""


def show_queue(
    project: Project,
    in_use: PredictionsInUse,
    queue: Queue,
    *,
    readings: Readings | None = None,
    context: int = 1,
    buttons: Mapping[str, Callable[[], None]] | None = None,
    grow: Callable[[int], Queue] | None = None,
    guess: reader.Data | None = None,
    offers: Offers | None = None,
) -> None:
    """Open the queue where the reviewer stopped.

    Args:
        readings: To tint the words.
        context: How many sentences to show on either side.
        buttons: By their names. They stay in sight while the page's own controls scroll away.
        grow: For a queue that is made as the reviewer goes: the queue with that many items, if there are as many.
        guess: If the readings are of the guess, `reader.guess_data`.
        offers: Each side then has a key.
    """
    items, key = queue.items, f"queue-{queue.origin}-{project.version.id}-{queue.address}"

    def ask_for_more(number: Any) -> None:
        st.session_state[f"{key}-more"] = number if isinstance(number, int) else 0

    def start_again(_: Any) -> None:
        st.session_state[f"{key}-rounds"] = rounds + 1
        st.session_state[f"{key}-more"] = -1

    def press(name: Any) -> None:
        if buttons and name in buttons:
            buttons[name]()

    asked, rounds = st.session_state.pop(f"{key}-more", None), st.session_state.get(f"{key}-rounds", 0)
    wanted = max(asked or 0, _DEALT_AHEAD) + _DEALT_AT_ONCE
    if grow:
        items = (queue := grow(wanted)).items
    may_grow = bool(grow and len(items) >= wanted)
    if hidden := 0 if is_blind(queue.origin) else len(withheld(project)):
        queue = replace(queue, items=(items := items_in_sight(project, queue.origin, items)))
        if not items:
            st.info("All of this queue is in your blind work.", icon=":material/visibility_off:")
            return
    place = Place(0, items[0].sentences.start) if asked == -1 else resume(project, queue)
    behind = _stretch(items, range(place.item - 1, -1, -1)[:_BEHIND])
    numbers = [*reversed(behind), *_stretch(items, range(place.item, len(items))[:_AHEAD])]
    if asked is not None and asked >= 0:
        # A request can outlive the reader that made it, so the place is always sent, and first.
        # A reader takes only the items that follow its last.
        numbers += [number for number in _stretch(items, range(asked, len(items))[:_AHEAD]) if number not in numbers]
    offers_sets = project.corpus.allows_several and queue.origin in (ERRORS, ASSIGNED)  # an item names only one topic
    advised = reader.awaited_advice(in_use, is_due=True) if offers_sets or (readings and not guess) else None
    guesses = None if is_blind(queue.origin) else reader.awaited_guesses(project, in_use)
    cards = [_card(project, in_use, queue, number, context, readings, advised, guesses) for number in numbers]
    data = {
        **reader.common_data(project, in_use, queue.origin, [in_use.model] if readings else []),
        "id": f"{key} {rounds} {hidden}",
        "step": 0,
        **(guess or {}),
        "queue": {
            "total": len(items) + may_grow,
            "sentences": queue.size,
            "cardsAhead": _DEALT_AHEAD if grow else None,
            "address": queue.address,
            "hit": "mixed" if queue.origin == MIXED else "wrong",
            "rate": hits_data(hit_rate(project, queue)),
            "buttons": [*(buttons or ())],
        },
        "cards": cards,
        "cursor": place.sentence is not None
        and [place.item, int(place_of(project.corpus, place.sentence)["sentence"])],
    }
    if offers:
        data["sides"] = 2
        for card in data["cards"]:
            [row] = (one for one in card["rows"] if one["number"] == card["focus"][0])
            add_sides(row, offers(items[card["number"]].sentences.start))
    reader.show(data, queue.origin, on={"more": ask_for_more, "top": start_again, "press": press})


def _stretch(items: Sequence[QueueItem], numbers: range) -> list[int]:
    """The first of `numbers`: fewer where the items are long, but at least one."""
    before = accumulate((len(items[number].sentences) for number in numbers), initial=0)
    return [number for number, sentences in zip(numbers, before, strict=False) if sentences < _MOST_SENTENCES]


def _card(
    project: Project,
    in_use: PredictionsInUse,
    queue: Queue,
    number: int,
    context: int,
    readings: Readings | None,
    advised: Advice | None,
    guesses: Mentions | Pending | None,
) -> reader.Data:
    item = queue.items[number]
    start, stop = item.sentences.start, item.sentences.stop
    document = int(project.corpus.document_of[start])
    whole = project.corpus.sentences_of(document)
    shown = range(max(start - context, whole.start), min(stop + context, whole.stop))
    rows = [row_data(project, at, queue.origin) for at in shown]
    if readings and (read := readings(document)):
        add_readings(rows, read[shown.start - whole.start : shown.stop - whole.start])
    add_advice(rows, shown, advised)
    add_guesses(rows, shown, guesses)
    focus = start - whole.start + 1, stop - whole.start
    card = {"number": number, "reason": item.reason, "focus": focus, "bySentence": item.by_sentence, "rows": rows}
    card["before"] = queue.sentences_before[number]
    if item.suggested is not None:
        card["suggested"] = item.suggested
        for at in item.sentences if queue.origin in _OF_THE_AUDIT else ():
            if judged := in_use.trained_corpus.annotations[at]:
                rows[at - shown.start]["judged"] = judged.topics
    if isinstance(item, SentimentItem):
        row, (first, last) = rows[start - shown.start], item.clause
        words = word_offsets(project.corpus.texts[start])
        marked = [number for number, (at, _) in enumerate(words) if first <= at < last]
        row.update(offeredSentiment=item.offered, judgedSentiment=item.judged)
        row.update(found=marked if len(marked) < len(words) else [])
    # The review shows the labels, so a blind item does not link to it.
    return (
        card
        if is_blind(queue.origin)
        else {
            **card,
            "link": url_state.link_to(project.corpus, start),
            "place": place_of(project.corpus, start),
        }
    )
