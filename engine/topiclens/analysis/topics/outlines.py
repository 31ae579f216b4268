"""Typical outlines: the likeliest orders of topics under a model's transitions, which the paper's section 7 proposes.

A *passage* is a run of sentences on one topic. With the diagonal left out, transitions between words and transitions
between sentences both say the same thing: which passage comes next.
"""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.evaluation.metrics import share
from topiclens.arrays import Floats, Ints, run_starts
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.paper.transitions import count_sentence_transitions

_BEAM = 200
_MOST_PASSAGES = 20
_NEVER = 1e-12  # so that an outline is found even where every one needs a step that was never seen


class Passage(NamedTuple):
    topic: int
    probability: float
    """Of opening with this topic, or of its being the next."""
    sentences: float
    """The mean length of the topic's passages in the gold labels."""


def typical_outlines(corpus: Corpus, transitions: Floats | None) -> list[list[Passage]]:
    """The likeliest outline with as many topics as a narrow, a median and a broad document has.

    Transitions know nothing of a document's ends, so openings and closings are counted in the gold labels, as the
    steps are where there are no `transitions`. Documents on one topic have no outline and are left out.
    """
    n_topics, labelled = len(corpus.topics), corpus.labels != UNLABELLED
    labels, documents = corpus.labels[labelled], corpus.document_of[labelled]
    breadths = np.bincount(np.unique(documents.astype(np.int64) * n_topics + labels) // max(n_topics, 1))
    if not (breadths > 1).any():
        return []
    kept = breadths[documents] > 1
    labels, starts = labels[kept], run_starts(documents[kept])
    passages = np.bincount(labels[run_starts(labels, starts)[:-1]], minlength=n_topics)
    opening = np.bincount(labels[starts[:-1]], minlength=n_topics) / (len(starts) - 1)
    closing = share(np.bincount(labels[starts[1:] - 1], minlength=n_topics), passages)
    lengths = share(np.bincount(labels, minlength=n_topics), passages)

    leaving = count_sentence_transitions(labels, starts, n_topics) if transitions is None else transitions.astype(float)
    np.fill_diagonal(leaving, 0)
    following = share(leaving, leaving.sum(axis=1, keepdims=True))
    wanted = np.quantile(breadths[breadths > 1], [0.1, 0.5, 0.9], method="nearest").clip(max=_MOST_PASSAGES)
    used, outlines = np.flatnonzero(passages), []
    steps = (following * (1 - closing)[:, None])[np.ix_(used, used)]
    for breadth in np.unique(wanted).tolist():
        path = used[likeliest_path(opening[used], steps, closing[used], breadth)]
        chances = [opening[path[0]], *following[path[:-1], path[1:]]]
        outlines.append([Passage(int(j), float(p), float(lengths[j])) for j, p in zip(path, chances, strict=True)])
    return outlines


def likeliest_path(opening: Floats, steps: Floats, closing: Floats, length: int) -> Ints:
    """The `length` different states with the largest product of opening, steps and closing, by beam search."""
    scores, log_steps, log_closing = (np.log(np.maximum(p, _NEVER)) for p in (opening, steps, closing))
    paths = np.arange(len(opening))[:, None]
    for _ in range(length - 1):
        onward = scores[:, None] + log_steps[paths[:, -1]]
        np.put_along_axis(onward, paths, -np.inf, axis=1)
        if paths.shape[1] == length - 1:
            onward += log_closing
        best = np.argsort(-onward, axis=None, kind="stable")[:_BEAM]
        source, state = np.unravel_index(best[np.isfinite(onward.ravel()[best])], onward.shape)
        paths, scores = np.column_stack([paths[source], state]), onward[source, state]
    return np.asarray(paths[scores.argmax()])
