"""The queue of sentiments that look wrong."""

from dataclasses import dataclass
from textwrap import shorten

import numpy as np

from topiclens.corpus.annotation import SENTIMENTS
from topiclens.project.memo import remembered
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.predictions.sentiments import work_on_gold
from topiclens.project.quality.suspects import asked
from topiclens.project.queues.filters import Filter
from topiclens.store.assignments import QueueItem

_QUOTED = 120  # characters


@dataclass(frozen=True)
class SentimentItem(QueueItem):
    offered: tuple[int, int] = (0, 0)
    """The topic, and the sentiment that is suggested for it."""
    clause: tuple[int, int] = (0, 0)
    judged: int = 0
    """The sentiment that is doubted."""


def awaited_doubts(in_use: PredictionsInUse) -> Pending | None:
    work = work_on_gold(in_use)
    is_due = in_use.trained_corpus.has_sentiment and work.doubts() is None
    return Pending(work.doubts_job(), work.doubts) if is_due else None


@remembered
def sentiment_items(in_use: PredictionsInUse, chosen: Filter) -> list[SentimentItem]:
    """The most suspect first. Ask only once nothing is awaited."""
    corpus, found = in_use.trained_corpus, work_on_gold(in_use).doubts()
    if found is None:
        return []
    is_wanted = found.suspect & asked(in_use.project, in_use, chosen)[found.sentences]
    if chosen.topic is not None:
        is_wanted &= found.topics == chosen.topic
    columns = found.sentences, found.topics, found.sentiments, found.suggested, found.starts, found.ends
    items = []
    for at, topic, given, suggested, start, end in np.array(columns).T[is_wanted].tolist():
        quoted = shorten(corpus.texts[at][start:end], _QUOTED, placeholder="…")
        reason = (
            f"{corpus.topics[topic]} is labelled {SENTIMENTS[given]}, but “{quoted}” reads {SENTIMENTS[suggested]}."
        )
        items.append(
            SentimentItem(range(at, at + 1), reason, offered=(topic, suggested), clause=(start, end), judged=given)
        )
    return items
