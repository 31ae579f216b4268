"""Each document's size, progress and open suspects, and the orders that they give."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.counts import per_document
from topiclens.project.predictions.advice import doubted
from topiclens.project.predictions.in_use import PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.reviewed import reviewed
from topiclens.project.visibility import in_sight

ORDERS = ("corpus", "length", "progress", "disagreement", "changes")


class DocumentCounts(NamedTuple):
    """Numbers of sentences, by document. What waits for the audit or the model is None."""

    sentences: Ints
    reviewed: Ints
    to_decide: Ints | None
    """Labels that the audit doubts, and that nobody has reviewed."""
    changes: Ints | None

    def in_order(self, documents: Ints, order: str, is_reversed: bool = False) -> Ints:
        """First the longest, the least reviewed, or those with most suspects or changes. Ties keep their order."""
        most_first = {
            "corpus": -np.arange(len(self.sentences)),
            "length": self.sentences,
            "progress": -self.reviewed / self.sentences,
            "disagreement": self.to_decide,
            "changes": self.changes,
        }[order]
        if most_first is None:
            return documents
        return documents[np.argsort((most_first if is_reversed else -most_first)[documents], kind="stable")]


def document_counts(project: Project, in_use: PredictionsInUse) -> DocumentCounts:
    corpus = project.corpus
    is_reviewed = reviewed(project.gold) & (not project.shows_imported)
    doubts = doubted(in_use, corpus.annotations)
    predictions = in_use.predictions() or in_use.results.predictions()
    return DocumentCounts(
        np.diff(corpus.starts),
        per_document(corpus, is_reviewed),
        None if doubts is None else per_document(corpus, doubts * (~is_reviewed & in_sight(project))),
        None if predictions is None else per_document(corpus, predictions.changes),
    )
