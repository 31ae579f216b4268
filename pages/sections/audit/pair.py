"""Two topics: whether they are told apart, and the openings of one that read like the other."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.sections.audit.positions import positions_section
from pages.sections.audit.queues import EXPORT_BUTTON
from pages.widgets import components, url_state
from pages.widgets.figures import tables
from pages.widgets.figures.pair_words import pair_words
from pages.widgets.filters import filter_row, queue_filter, say_empty
from pages.widgets.progress import watch
from pages.widgets.reading.queue import show_queue
from pages.widgets.section import section
from pages.widgets.sentence_list import sentence_list
from pages.widgets.text import counted, plain
from topiclens.analysis.audit import find_habits
from topiclens.analysis.evaluation.metrics import score, share
from topiclens.analysis.topics.pairs import if_merged, labelled_both_ways, opening_pair
from topiclens.analysis.topics.passages import Passages
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.counts import sentence_counts
from topiclens.project import Project
from topiclens.project.labels.topic_styles import listed_order, topic_styles
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.queues.contents import openings_queue

Pair = tuple[int, int]


def choose_pair(project: Project, in_use: PredictionsInUse, between: str, row: DeltaGenerator) -> Pair | None:
    """Two lists of topics with some words `between` them. None while there is no pair to open on."""
    styles, sizes = topic_styles(project), sentence_counts(project.gold.imported) + sentence_counts(project.corpus)
    used = [str(topic) for topic in listed_order(styles) if sizes[topic]]
    if len(used) < 2:
        st.info("Label sentences of two topics on the Review page, to compare them here.", icon=":material/info:")
        return None
    watch(in_use.results.job, in_use.predictions)
    predictions = in_use.results.predictions()
    # From the labels at training, so that the pair does not change while it is being mended.
    default = opening_pair(in_use.trained_corpus, predictions.topics if predictions else None)
    if default is None and in_use.results.job.status().state != "failed":
        return None
    defaults = [str(topic) for topic in default] if default else used

    def choose(name: str, options: list[str], wanted: list[str]) -> str:
        value = url_state.read(name, options, next(one for one in (*wanted, *options) if one in options))
        shown: dict[str, Any] = {
            "format_func": lambda one: styles[int(one)].title,
            "label_visibility": "collapsed",
            "width": 200,
        }
        st.selectbox(f"{name.capitalize()} topic", options, **shown, **url_state.bound(name, value))
        return value

    with row:
        first = choose("first", used, defaults)
        st.text(between)
        second = choose("second", [one for one in used if one != first], defaults[::-1])
    return int(first), int(second)


def pair_tool(project: Project, in_use: PredictionsInUse) -> None:
    if (pair := choose_pair(project, in_use, "against", filter_row())) is None:
        return
    for topic, other in (pair, pair[::-1]):
        habit_note(project, in_use, topic, other)
    predictions = in_use.predictions()
    comparison = tables.topic_words(project).compare(*pair, most=10)
    components.show(
        "evidence",
        {"cards": _evidence(project, pair, predictions.annotations if predictions else None, comparison.pvo)},
    )
    left, right = st.columns(2, gap="large")
    with left:
        positions_section(project, pair)
    with right:
        section("Words", "What the two share, and what tells them apart.")
        pair_words(project, *pair, comparison, key="audit-words")
    _twins(project, pair)


def habit_note(project: Project, in_use: PredictionsInUse, topic: int, other: int) -> None:
    """Point out a habit of `topic`, with the way to its openings if it has any."""
    for habit in remembered(find_habits)(project.corpus, topic):
        with st.container(key=f"habit-{topic}", horizontal=True, vertical_alignment="center"):
            st.markdown(f":material/lightbulb: {plain(habit.sentence)}", width="stretch")
            if openings_queue(project, in_use, topic, other).items:
                st.button(
                    "Review the first sentences", key=f"openings-{topic}", on_click=_go_to_openings, args=[topic, other]
                )


def openings_tool(project: Project, in_use: PredictionsInUse, row: DeltaGenerator) -> None:
    if (pair := choose_pair(project, in_use, "that may be", row)) is None:
        return
    chosen = queue_filter(project, row, by_topic=False)
    if (queue := openings_queue(project, in_use, *pair, chosen)).items:
        show_queue(project, in_use, queue, buttons=EXPORT_BUTTON)
    else:
        say_empty(chosen, f"No document awaits a review that begins with {plain(project.corpus.topics[pair[0]])}.")


def _go_to_openings(first: int, second: int) -> None:
    for name, value in (("tool", "openings"), ("first", str(first)), ("second", str(second))):
        url_state.write(name, value)


def _evidence(project: Project, pair: Pair, predicted: Annotations | None, pvo: float) -> list[dict[str, Any]]:
    topics, documents = components.topics_data(project), len(project.corpus.ids)
    passages = remembered(Passages.of)(project.corpus)
    opens = {one: len(passages.openings(one)) for one in pair}
    opening = [[topics[one], f"{opens[one]:,}", f"{opens[one] / documents:.0%}"] for one in pair]
    cards: list[dict[str, Any]] = [
        {
            "title": "Opens a document",
            "rows": opening,
            "note": f"Of {counted(documents, 'document')}. Two sentences may come first.",
        },
        {
            "title": "Vocabulary overlap",
            "rows": [["Shared words", f"{pvo:.1f}%", ""]],
            "note": "Of all that either uses. The paper calls it PVO.",
        },
    ]
    if predicted is None:
        return cards
    gold = project.corpus.annotations
    scores, merged = score(gold, predicted, len(topics)), if_merged(gold, predicted, len(topics), *pair)
    mistaken = {one: scores.confusion[one, other] for one, other in (pair, pair[::-1])}
    confusion = [[topics[one], f"{n:,}", f"{share(n, scores.support[one]):.0%}"] for one, n in mistaken.items()]
    gains = [
        [name, f"{after:.1%}", f"{100 * (after - before):+.1f}"]
        for name, before, after in (
            ("Accuracy" if gold.is_plain else "Whole set right", scores.accuracy, merged.accuracy),
            ("F1", scores.f1, merged.f1),
        )
    ]
    return [
        {"title": "Predicted as the other", "rows": confusion, "note": "By a model that never saw them."},
        *cards,
        {"title": "If they were merged", "rows": gains, "note": "Whole corpus, same predictions."},
    ]


def _twins(project: Project, pair: Pair) -> None:
    twins = remembered(labelled_both_ways)(project.tokenised(), *pair)
    if not twins:
        section("Identical sentences", "No sentence is labelled both ways.")
        return
    section("Identical sentences", f"{counted(len(twins), 'text')} with both labels, and an example of each.")
    times = {side[0]: len(side) for one in twins for side in one}
    sentence_list(
        project, np.array(list(times)), f"twins-{pair}", lambda at: f"{counted(times[at], 'time')} with this label"
    )
