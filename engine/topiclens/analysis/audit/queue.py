"""The queue of likely errors: doubted sentences gathered into items, each with a plain reason."""

from dataclasses import dataclass

import numpy as np

from topiclens.analysis.suspicion import Reason, Suspicion
from topiclens.analysis.topics.passages import run_means
from topiclens.arrays import Bools, Ints, run_starts
from topiclens.corpus import Corpus

_EXPLANATIONS = {
    Reason.WORDS: "{this} reads more like {suggested} than {label}.",
    Reason.SLIP: "{this} is labelled {label}, but the sentences on both sides are {suggested}.",
    Reason.BOUNDARY: "{this} is labelled {label}, but may belong with the {suggested} passage next to it.",
    Reason.PASSAGE: "{this} reads more like {suggested} than {label}.",
    Reason.HABIT: (
        "{label} is used in two distinct places in documents. "
        "{this} reads more like {suggested} than like {label} elsewhere."
    ),
    Reason.TOO_RARE: "{label} is too rare to judge: there are too few other examples to learn it from.",
    Reason.CONTEXT: "{this} is labelled {label}, but its place and the labels around it point to {suggested}.",
    Reason.VOTES: "{this} is labelled {label}.",
    Reason.EXTRA: "{label} may be extra: this sentence does not seem to speak of it.",
    Reason.MISSING: "{suggested} may be missing: this sentence seems to speak of it.",
}


@dataclass(frozen=True)
class Item:
    """The sentences `start` to `stop`, in one document and under one gold label.

    `score` is the mean of theirs plus log √n for n sentences, since one decision puts them all right.
    """

    start: int
    stop: int
    suggested: int
    score: float
    reason: str


def queue_items(corpus: Corpus, suspicion: Suspicion, limit: int, among: Bools | None = None) -> list[Item]:
    """Up to `limit` items, most suspect first. No sentence is in two, and an undoubted one is in none.

    Adjacent sentences with the same label and the same suggestion are one item. Topics that are too rare
    to judge come last, and there the suggestion may be the label itself. The labels are those that
    `suspicion` judged, so later edits do not move the queue. They hold only sentences that `among` marks.
    """
    changes = run_starts(suspicion.suggested, run_starts(suspicion.label, corpus.starts))
    if among is not None:
        changes = run_starts(among, changes)
    bonus = np.where(suspicion.too_rare[changes[:-1]], 0, np.log(np.diff(changes)) / 2)
    scores = run_means(suspicion.score.astype(np.float64), changes) + bonus
    doubted = np.flatnonzero(suspicion.reason[changes[:-1]] != Reason.NONE)
    if among is not None:
        doubted = doubted[among[changes[doubted]]]
    order = doubted[np.argsort(-scores[doubted], kind="stable")[: max(limit, 0)]]
    return [
        Item(start, stop, int(suspicion.suggested[start]), score, _explain(corpus, suspicion, start, stop))
        for start, stop, score in zip(
            changes[order].tolist(), changes[order + 1].tolist(), scores[order].tolist(), strict=True
        )
    ]


def explain_edit(corpus: Corpus, suspicion: Suspicion, sentence: int) -> str:
    """Why one sentence is a suspect."""
    return _explain(corpus, suspicion, sentence, sentence + 1)


def _explain(corpus: Corpus, suspicion: Suspicion, start: int, stop: int) -> str:
    # Only the sentence at either end of an item can touch the next passage, and its reason is the higher.
    ends = Reason(suspicion.reason[start]), Reason(suspicion.reason[stop - 1])
    reason = max(ends, key=lambda one: (one not in (Reason.CONTEXT, Reason.VOTES), one))
    return (_EXPLANATIONS[reason] + _dissent(suspicion.dissent[start:stop])).format(
        this="This sentence" if stop - start == 1 else f"This passage of {stop - start:,} sentences",
        label=corpus.topics[suspicion.label[start]],
        suggested=corpus.topics[suspicion.suggested[start]],
    )


def _dissent(counts: Ints) -> str:
    if not (most := int(counts.max())):
        return ""
    who = "Another source" if most == 1 else f"{most} other sources"
    return f" {who} chose {{suggested}}{'' if counts.min() == most else ' for part of it'}."
