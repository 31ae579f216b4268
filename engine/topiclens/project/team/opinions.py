"""What each person said of each sentence: imported votes and reviewers' decisions alike."""

from typing import TYPE_CHECKING

import numpy as np

from topiclens.project.origins import ADJUDICATION, BLIND, BULK, TOPICS
from topiclens.project.project import Project

if TYPE_CHECKING:
    from topiclens.analysis.quality.agreement import Ratings

_NOT_OPINIONS = (ADJUDICATION, BULK, TOPICS)  # rulings and sweeping edits say nothing of a reviewer's own reading


def ratings(project: Project, independent_only: bool = False) -> "Ratings":
    """Each person's latest label for each sentence. A ruling settles a disagreement but does not erase it.

    `independent_only` keeps imported votes and blind decisions: those made without sight of another label.
    """
    ledger = project.ledger
    with ledger.held() as gold:
        said = {at: votes for at in ledger.source.sentence_extras if (votes := ledger.votes(at))}
        for at in ledger.decided():
            for batch, decision in ledger.entries(at):
                counts = batch.origin == BLIND if independent_only else batch.origin not in _NOT_OPINIONS
                if counts and decision.action == "label":
                    said.setdefault(at, {})[batch.reviewer] = decision.new_label
                elif counts and decision.action != "comment":
                    said.get(at, {}).pop(batch.reviewer, None)
    return as_ratings(said, len(gold.corpus.topics))


def as_ratings(said: dict[int, dict[str, int]], n_topics: int) -> "Ratings":
    """`said` has, for each sentence, the topic that each person gave it."""
    from topiclens.analysis.quality.agreement import Ratings

    names = sorted({name for labels in said.values() for name in labels})
    number = {name: at for at, name in enumerate(names)}
    rows = [(number[name], at, label) for at, labels in said.items() for name, label in labels.items()]
    raters, sentences, labels = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    return Ratings(names, raters, sentences, labels, n_topics)
