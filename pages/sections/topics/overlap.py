"""The PVO heatmap (the paper's Figure 1b), and the words that two topics share and don't."""

from pages.widgets.figures import tables
from pages.widgets.figures.heatmap import (
    cell_heading,
    chosen_cell,
    crop,
    heatmap,
    map_and_panel,
    note_left_out,
    shown_topics,
)
from pages.widgets.figures.pair_words import pair_words
from pages.widgets.section import section
from topiclens.corpus.counts import sentence_counts
from topiclens.project import Project
from topiclens.project.labels.topic_styles import chart_order


def overlap_section(project: Project) -> None:
    words, sizes = tables.topic_words(project), sentence_counts(project.corpus)
    if (mean := words.mean_overlap) is None:
        return
    topics = chart_order(project, shown_topics(sizes))
    cell = chosen_cell("overlap", topics, words.overlaps)
    left, right = map_and_panel("overlap", topics)
    with left:
        section(
            "Vocabulary overlap",
            "Of the words that either topic uses, the per cent that both use. Click a pair to compare its words.",
            "The paper calls this PVO, the percentage of vocabulary overlap. Models confuse topics that share words.",
        )
        heatmap(project, "overlap", topics, cell, steps=[{"cells": crop(words.overlaps, topics).tolist()}], mean=mean)
        note_left_out(sizes)
    comparison = words.compare(*cell)
    title = f"{comparison.pvo:.1f}% shared: {comparison.in_both:,} of {comparison.in_either:,} words"
    with right:
        cell_heading(project, "overlap", cell, title, ("First", "Second"))
        pair_words(project, *cell, comparison, key="pair-words")
