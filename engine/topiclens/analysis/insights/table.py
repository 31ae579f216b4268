"""A selection as a table: a row for each topic, or for each topic and value that has mentions."""

import numpy as np

from topiclens.analysis.insights.mentions import KINDS
from topiclens.analysis.insights.selection import Selection
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.formats.tables.cells import protected_csv

HEADER = ("topic", "value", "mentions", *SENTIMENTS, "guessed")


def table_rows(selection: Selection) -> list[tuple[str | int, ...]]:
    """The most mentioned topic first. `guessed` counts the mentions whose topic or sentiment is a guess."""
    mentions, values = selection.mentions, selection.column.values if selection.column else [""]
    cells, of_mention = np.unique(
        mentions.topics.astype(np.int64) * len(values) + selection.values, return_inverse=True
    )
    counts = np.zeros((len(cells), len(KINDS) + 1), np.int64)
    np.add.at(counts, (of_mention, mentions.sentiments), 1)
    totals, (topics, numbers) = counts.sum(axis=1), np.divmod(cells, len(values))
    np.add.at(counts[:, -1], of_mention, mentions.is_topic_guessed | mentions.is_sentiment_guessed)
    within = -totals if selection.column and selection.column.kind == "names" else numbers
    order = np.lexsort((within, topics, -selection.by_topic.sum(axis=1)[topics]))
    table = np.column_stack([topics, numbers, totals, counts[:, : len(SENTIMENTS)], counts[:, -1]])[order]
    return [(selection.corpus.topics[topic], values[value], *figures) for topic, value, *figures in table.tolist()]


def table_csv(selection: Selection) -> bytes:
    return protected_csv(HEADER, table_rows(selection))
