"""The audit's answer for each sentence by name, as `topiclens audit` and `topiclens.audit` give it."""

from typing import Any

import numpy as np

from topiclens.analysis.suspicion import Kind, Suspicion
from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED, Corpus


def named_columns(corpus: Corpus, found: Suspicion) -> dict[str, list[Any]]:
    """`label`, `suggested`, `kind` and `topic`, and for sets of topics `labels` and `suspect`. None is nothing."""
    names, is_judged = [*corpus.topics, None], found.kind != Kind.NONE

    def named(topics: Ints) -> list[str | None]:
        return [names[topic] for topic in np.where(is_judged, topics, UNLABELLED).tolist()]

    kinds = [kind.name.lower() if kind else None for kind in Kind]
    columns: dict[str, list[Any]] = {
        "label": [names[topic] for topic in corpus.labels.tolist()],
        "suggested": named(found.suggested),
        "kind": [kinds[kind] for kind in found.kind.tolist()],
        "topic": named(found.topic),
    }
    if corpus.allows_several:
        columns["labels"] = [one and [names[topic] for topic in one.topics] for one in corpus.annotations.listed()]
        columns["suspect"] = found.suspect.tolist()
    return columns
