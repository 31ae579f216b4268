"""How well the sentences that hold a change of topic are found, among those that people have judged."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.metrics import Scores, confusion_matrix
from topiclens.arrays import Bools
from topiclens.corpus import Corpus
from topiclens.corpus.judged import Judged
from topiclens.models.plus.clauses import find_clauses


class Finding(NamedTuple):
    precision: float
    recall: float
    f1: float


class ChangeTruth(NamedTuple):
    """`is_judged` has an entry for each sentence, and the others for each judged one."""

    is_judged: Bools
    is_mixed: Bools
    has_clauses: Bools

    @classmethod
    def of(cls, corpus: Corpus, among: Bools | None = None) -> "ChangeTruth":
        judged, clauses = Judged.of(corpus), np.diff(find_clauses(corpus.tokens).sentence_starts)
        is_judged = judged.is_judged if among is None else judged.is_judged & among
        return cls(is_judged, judged.is_mixed[is_judged], clauses[is_judged] > 1)

    def of_model(self, is_split: Bools) -> Finding:
        """`is_split` has an entry for each sentence."""
        return self._finding(is_split[self.is_judged])

    def of_every_clause(self) -> Finding:
        """Of splitting each sentence that has two clauses or more."""
        return self._finding(self.has_clauses)

    def _finding(self, is_split: Bools) -> Finding:
        scores = Scores(confusion_matrix(self.is_mixed.astype(int), is_split.astype(int), 2))
        return Finding(float(scores.topic_precision[1]), float(scores.topic_recall[1]), float(scores.topic_f1[1]))
