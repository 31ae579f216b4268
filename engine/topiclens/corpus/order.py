"""An order of documents that follows from their content, so that no result depends on the order of a file."""

import numpy as np

from topiclens.arrays import Ints, run_starts
from topiclens.corpus.corpus import Corpus


def standard_order(corpus: Corpus) -> Ints:
    """The numbers of the documents, by a hash of their text, which also shuffles them. Labels settle a tie."""
    digests = corpus._digests
    order = np.argsort(digests)

    def content(document: int) -> tuple[list[str], list[int]]:
        return corpus.texts_of(document), corpus.labels[corpus.sentences_of(document)].tolist()

    runs = run_starts(digests[order])
    for tie in np.flatnonzero(np.diff(runs) > 1).tolist():
        tied = slice(runs[tie], runs[tie + 1])
        order[tied] = sorted(order[tied].tolist(), key=content)
    return order
