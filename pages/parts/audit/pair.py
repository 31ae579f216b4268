"""The pair view: whether two topics are told apart, and the openings of one that read like the other."""

from typing import Any

import numpy as np
import streamlit as st

from pages.parts import address, components, tables
from pages.parts.audit.export import EXPORT_BUTTON
from pages.parts.audit.positions import positions_section
from pages.parts.overlap import pair_words
from pages.parts.progress import watch
from pages.parts.queue import show_queue
from pages.parts.section import section
from pages.parts.sentence_list import sentence_list
from pages.parts.text import counted, plain
from pages.parts.view import View
from topiclens.analysis.audit import find_habits, rank_openings
from topiclens.analysis.metrics import Scores, score, share
from topiclens.analysis.pairs import if_merged, labelled_both_ways, opening_pair
from topiclens.corpus.counts import opening_counts, sentence_counts
from topiclens.store.queues import QueueItem

Pair = tuple[int, int]


def choose_pair(view: View, between: str) -> Pair | None:
    """Two lists of topics with some words `between` them. None while there is no pair to open on."""
    names = view.corpus.topics
    used = [str(topic) for topic in np.flatnonzero(sentence_counts(view.gold.imported) + sentence_counts(view.corpus))]
    if len(used) < 2:
        st.info("Label sentences of two topics on the Review page, to compare them here.", icon=":material/info:")
        return None
    watch(view.results.job, lambda: view.results.predictions(view.step, view.decoder))
    predictions = view.results.predictions()
    # From the labels at training, so that the pair does not change while it is being mended.
    default = opening_pair(view.trained_corpus, predictions.topics if predictions else None)
    if default is None and view.results.job.status().state != "failed":
        return None
    defaults = [str(topic) for topic in default] if default else used

    def choose(name: str, options: list[str], wanted: list[str]) -> str:
        value = address.read(name, options, next(one for one in (*wanted, *options) if one in options))
        shown: dict[str, Any] = {
            "format_func": lambda one: names[int(one)],
            "label_visibility": "collapsed",
            "width": 230,
        }
        st.selectbox(f"{name.capitalize()} topic", options, **shown, **address.bound(name, value))
        return value

    with st.container(horizontal=True, vertical_alignment="center"):
        first = choose("first", used, defaults)
        st.text(between)
        second = choose("second", [one for one in used if one != first], defaults[::-1])
    return int(first), int(second)


def pair_tool(view: View) -> None:
    if (pair := choose_pair(view, "against")) is None:
        return
    for topic, other in (pair, pair[::-1]):
        habit_note(view, topic, other)
    predictions = view.results.predictions(view.step, view.decoder)
    scores = score(view.corpus.labels, predictions.topics, len(view.corpus.topics)) if predictions else None
    comparison = tables.topic_words(view).compare(*pair, most=10)
    components.show("evidence", {"cards": _evidence(view, pair, scores, comparison.pvo)})
    left, right = st.columns(2, gap="large")
    with left:
        positions_section(view, pair)
    with right:
        section("Words", "What the two share, and what tells them apart.")
        pair_words(view, *pair, comparison, key="audit-words")
    _twins(view, pair)


def habit_note(view: View, topic: int, other: int) -> None:
    """Point out a habit of `topic`, with the way to its openings if it has any."""
    for habit in tables.remembered(view, ("habits", topic), lambda: find_habits(view.corpus, topic)):
        with st.container(key=f"habit-{topic}", horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/lightbulb: {plain(habit.sentence)}", width="stretch")
            if _openings(view, (topic, other)):
                st.button("Review the openings", key=f"openings-{topic}", on_click=_go_to_openings, args=[topic, other])


def suspected_habit(view: View) -> None:
    """Beside the queue: a habit of the paper's pair, or else of the most confused one."""
    predictions = view.results.predictions()
    if pair := opening_pair(view.trained_corpus, predictions.topics if predictions else None):
        habit_note(view, *pair)


def openings_tool(view: View) -> None:
    if (pair := choose_pair(view, "passages that open a document, by how much they read like")) is None:
        return
    if items := _openings(view, pair):
        show_queue(view, "openings", f"{view.training.id}-{pair}", items, hit="wrong", buttons=EXPORT_BUTTON)
    else:
        st.info(f"No document opens with {plain(view.corpus.topics[pair[0]])}.", icon=":material/info:")


def _go_to_openings(first: int, second: int) -> None:
    for name, value in (("tool", "openings"), ("first", str(first)), ("second", str(second))):
        address.write(name, value)


def _openings(view: View, pair: Pair) -> list[QueueItem]:
    label, other = (view.corpus.topics[topic] for topic in pair)

    def item(start: int, stop: int, likeness: float) -> QueueItem:
        if likeness > 0.5:
            return QueueItem(range(start, stop), f"Reads like {other} ({likeness:.0%}), not like {label}.", pair[1])
        return QueueItem(range(start, stop), f"Reads like {label} elsewhere ({1 - likeness:.0%}).", pair[0])

    def compute() -> list[QueueItem]:
        return [item(one.start, one.stop, one.score) for one in rank_openings(view.trained_corpus, *pair)]

    return tables.while_trained(view, ("openings", pair, label, other), compute)


def _evidence(view: View, pair: Pair, scores: Scores | None, pvo: float) -> list[dict[str, Any]]:
    topics, documents = components.topics_data(view), len(view.corpus.ids)
    opens = opening_counts(view.corpus)
    opening = [[topics[one], f"{opens[one]:,}", f"{opens[one] / documents:.0%}"] for one in pair]
    cards: list[dict[str, Any]] = [
        {"title": "Opens a document", "rows": opening, "note": f"Of {counted(documents, 'document')}."},
        {
            "title": "Vocabulary overlap",
            "rows": [["PVO", f"{pvo:.1f}%", ""]],
            "note": "Of their words, those both use.",
        },
    ]
    if scores is None:
        return cards
    merged = if_merged(scores, *pair)
    mistaken = {one: scores.confusion[one, other] for one, other in (pair, pair[::-1])}
    confusion = [[topics[one], f"{n:,}", f"{share(n, scores.support[one]):.0%}"] for one, n in mistaken.items()]
    gains = [
        [name, f"{after:.1%}", f"{100 * (after - before):+.1f}"]
        for name, before, after in (("Accuracy", scores.accuracy, merged.accuracy), ("F1", scores.f1, merged.f1))
    ]
    return [
        {"title": "Predicted as the other", "rows": confusion, "note": "Sentences, out of fold."},
        *cards,
        {"title": "If they were merged", "rows": gains, "note": "Whole corpus, same predictions."},
    ]


def _twins(view: View, pair: Pair) -> None:
    twins = tables.remembered(view, ("twins", pair), lambda: labelled_both_ways(view.tokenised(), *pair))
    if not twins:
        section("Identical sentences", "No sentence is labelled both ways.")
        return
    section("Identical sentences", f"{counted(len(twins), 'text')} with both labels, and an example of each.")
    times = {side[0]: len(side) for one in twins for side in one}
    sentence_list(
        view, np.array(list(times)), f"twins-{pair}", lambda at: f"{counted(times[at], 'time')} with this label"
    )
