"""Which topics share a sentence, and the sentences of the chosen pair."""

import numpy as np

from pages.widgets.figures.heatmap import (
    cell_heading,
    chosen_cell,
    crop,
    heatmap,
    map_and_panel,
    offer_more_topics,
    topics_of_sets,
)
from pages.widgets.section import section
from pages.widgets.sentence_list import sentence_list
from pages.widgets.text import counted
from topiclens.corpus.counts import sentence_counts, sentences_with_both, together_counts
from topiclens.project import Project
from topiclens.project.memo import remembered
from topiclens.project.visibility import corpus_in_sight

_TITLE = "Topics that occur together"


def together_section(project: Project) -> None:
    corpus = corpus_in_sight(project)
    if not (several := int(np.count_nonzero(corpus.annotations.sizes > 1))):
        section(_TITLE, "No sentence has several topics yet.")
        return
    table, sizes = remembered(together_counts)(corpus), sentence_counts(corpus)
    topics = topics_of_sets(project, "together", sizes)
    cell = chosen_cell("together", topics, table)
    left, right = map_and_panel("together", topics)
    with left:
        section(
            _TITLE,
            f"Several topics share {counted(several, 'sentence')}. On the diagonal a topic stands alone. "
            "Click a pair to read its sentences.",
        )
        steps = [{"cells": crop(table, topics).tolist(), "totals": sizes[topics].tolist()}]
        heatmap(
            project, "together", topics, cell, steps=steps, several=several / int(corpus.annotations.is_labelled.sum())
        )
        offer_more_topics("together", sizes)
    with right:
        sentences = sentences_with_both(corpus, *cell)
        title = f"{counted(len(sentences), 'sentence')} with {'only this topic' if cell[0] == cell[1] else 'both'}"
        cell_heading(project, "together", cell, title, ("First", "Second"))
        sentence_list(project, sentences, f"together-{project.id}-{cell[0]}-{cell[1]}", labelled=False)
