"""The PVO heatmap (the paper's Figure 1b), and the words that two topics share and don't."""

from typing import Any

from pages.parts import components, tables
from pages.parts.heatmap import cell_heading, chosen_cell, crop, heatmap, map_and_panel, note_left_out, shown_topics
from pages.parts.section import section
from pages.parts.view import View
from topiclens.analysis.vocabulary import Comparison, PairWord
from topiclens.corpus.counts import sentence_counts


def overlap_section(view: View) -> None:
    words, sizes = tables.topic_words(view), sentence_counts(view.corpus)
    if (mean := words.mean_overlap) is None:
        return
    topics = shown_topics(sizes)
    cell = chosen_cell(view, "overlap", topics, words.overlaps)
    left, right = map_and_panel("overlap", topics)
    with left:
        section(
            "Vocabulary overlap",
            "Of the words that either topic uses, the per cent that both use (PVO). Click a pair to compare its words.",
        )
        heatmap(view, "overlap", topics, cell, steps=[{"cells": crop(words.overlaps, topics).tolist()}], mean=mean)
        note_left_out(sizes)
    comparison = words.compare(*cell)
    title = f"PVO {comparison.pvo:.1f}%: {comparison.in_both:,} of {comparison.in_either:,} words"
    with right:
        cell_heading(view, "overlap", cell, title, ("First", "Second"))
        pair_words(view, *cell, comparison, key="pair-words")


def pair_words(view: View, first: int, second: int, comparison: Comparison, key: str) -> None:
    """The shared and the distinctive words of two topics, each with its count in the first and in the second."""
    names, described = view.corpus.topics, components.topics_data(view)

    def data(words: list[PairWord]) -> list[dict[str, str]]:
        return [
            {
                "word": word,
                "figure": f"{one:,}" if first == second else f"{one:,} : {other:,}",
                "title": f"{one:,} in {names[first]}, {other:,} in {names[second]}",
            }
            for word, one, other in words
        ]

    shared = "Typical of this topic" if first == second else "Shared"
    groups: list[dict[str, Any]] = [{"title": shared, "words": data(comparison.shared)}]
    if comparison.in_both:
        groups[0]["otherwise"] = "Only punctuation, which the overlap counts too"
    if first != second:
        for topic, words in ((first, comparison.first), (second, comparison.second)):
            groups.append({"title": "More in", "topic": described[topic], "words": data(words)})
    note = "" if first == second else "Counts are first : second. “More” allows for a topic's size."
    components.show("words", {"groups": groups, "note": note}, key=key)
