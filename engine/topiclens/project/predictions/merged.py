"""What a model said before a merge, in today's topics. It holds until the next training, which knows the merge."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from topiclens.analysis.sentence_predictions import SentencePrediction, TopicEvidence
from topiclens.arrays import Ints
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.store.merges import Merges

if TYPE_CHECKING:
    from topiclens.analysis.audit import Suspicion


def merged_predictions(readings: list[SentencePrediction], merges: Merges) -> list[SentencePrediction]:
    """A change between two topics that are now one is no change."""

    def merged(reading: SentencePrediction) -> SentencePrediction:
        outcomes = []
        for topic, runs in reading.outcomes:
            renumbered = (run._replace(topic=merges(run.topic)) for run in runs)
            outcomes.append(
                (merges(topic), tuple(next(same) for _, same in groupby(renumbered, lambda run: run.topic)))
            )
        sets = [tuple(dict.fromkeys(map(merges, topics))) for topics in reading.sets]
        return replace(reading, outcomes=outcomes, sets=sets)

    return [merged(reading) for reading in readings] if merges else readings


def merged_evidence(evidence: Sequence[TopicEvidence], merges: Merges) -> list[TopicEvidence]:
    """Of one word. Probabilities add up, and the weight is that of the likeliest part."""
    found: dict[int, TopicEvidence] = {}
    for one in evidence:
        earlier = found.get(topic := merges(one.topic), one._replace(topic=topic, probability=0.0))
        found[topic] = earlier._replace(probability=earlier.probability + one.probability)
    return sorted(found.values(), key=lambda one: -one.probability) if merges else list(evidence)


def merged_suspicion(suspicion: "Suspicion", merges: Merges, labels: Ints | None = None) -> "Suspicion":
    """A label is no longer doubted in favour of a topic that it has been merged with.

    `labels` are the judged ones in today's topics, where a merge that the audit saw has been taken back.
    """
    label = merges.labels(suspicion.label) if labels is None else labels
    offers_another = suspicion.label != suspicion.suggested
    suggested = np.where(offers_another, merges.labels(suspicion.suggested), label)
    is_moot = offers_another & (label == suggested)
    reason, probability = np.where(is_moot, 0, suspicion.reason), np.where(is_moot, 0, suspicion.probability)
    return replace(suspicion, label=label, suggested=suggested, reason=reason, probability=probability)


def merged_edits(suspicion: "Suspicion", merges: Merges, seen: Annotations, judged: Annotations) -> "Suspicion":
    """The same for sets of topics. The audit has `seen` what is `judged` in today's topics.

    An edit is moot if it would now add a topic that the sentence has, or take away one that it lacks, or one that
    has been merged with another of its topics.
    """
    label, suggested = merges.labels(suspicion.label), merges.labels(suspicion.suggested)

    def times(sentences: Ints, topics: Ints, wanted: Ints) -> Ints:
        return np.bincount(sentences[topics == wanted[sentences]], minlength=len(wanted))

    is_moot = times(judged.sentences, judged.topics, suggested) > 0
    is_moot |= (label != UNLABELLED) & (times(judged.sentences, judged.topics, label) == 0)
    is_moot |= times(seen.sentences, merges.labels(seen.topics), label) > 1
    reason, probability = np.where(is_moot, 0, suspicion.reason), np.where(is_moot, 0, suspicion.probability)
    return replace(suspicion, label=label, suggested=suggested, reason=reason, probability=probability)
