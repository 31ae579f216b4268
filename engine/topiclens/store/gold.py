"""The gold labels of a whole corpus, and its list of topics, at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.records import STATUSES
from topiclens.store.log import Batch
from topiclens.store.merges import Merges


@dataclass(frozen=True, eq=False)
class Gold:
    """The labels at one moment. In both corpora, topics are under their current names, and merges are applied."""

    corpus: Corpus
    """The imported labels with the decisions applied. A sentence that is set aside has no label here."""
    imported: Corpus
    kept: Annotations
    """The annotations of `corpus`, and those that set-aside sentences keep."""
    statuses: Ints
    """For each sentence, an index into `STATUSES`."""
    offered: Bools
    """For each topic, whether reviewers can choose it: it has sentences, or was not merged away."""
    batch: int
    """The last batch that is applied."""
    merges: Merges

    @property
    def merged_into(self) -> Ints:
        """For each topic, the topic that it counts as."""
        return self.merges.labels(np.arange(len(self.corpus.topics)))

    def has_status(self, *statuses: str) -> Bools:
        return np.isin(self.statuses, [STATUSES.index(status) for status in statuses])


def topics_after(
    batches: Iterable[Batch], first_names: list[str], imported: Iterable[int], kept: Annotations, merges: Merges
) -> tuple[list[str], Bools]:
    """Each topic's name once the `batches` have edited the list, and whether it is offered."""
    names = list(first_names)
    offered = np.isin(np.arange(len(names)), list(imported))
    for batch in batches:
        for edit in batch.topic_edits:
            if edit.into is None:
                names[edit.topic], offered[edit.topic] = edit.name, edit.offered
    offered |= np.bincount(kept.topics, minlength=len(names)) > 0
    offered[list(merges.into.values())], offered[list(merges.into)] = True, False
    return _distinct(names), offered


def _distinct(names: list[str]) -> list[str]:
    """Undoing a rename can bring back a name that another topic has been given since."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += " (2)"
        taken[name] = None
    return list(taken)
