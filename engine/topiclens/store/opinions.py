"""What each person said of each sentence: imported votes and reviewers' decisions alike."""

import numpy as np

from topiclens.analysis.agreement import Ratings
from topiclens.store.ledger import Ledger
from topiclens.store.log import ADJUDICATION, BLIND

_NOT_OPINIONS = (ADJUDICATION, "bulk", "topics")  # rulings and sweeping edits say nothing of a reviewer's own reading


def ratings(ledger: Ledger, independent_only: bool = False) -> Ratings:
    """Each person's latest label for each sentence. A ruling settles a disagreement but does not erase it.

    `independent_only` keeps imported votes and blind decisions: those made without sight of another label.
    """
    with ledger.held() as gold:
        said = {at: votes for at in ledger.source.sentence_extras if (votes := ledger.votes(at))}
        for at in ledger.decided():
            for batch, decision in ledger.entries(at):
                counts = batch.origin == BLIND if independent_only else batch.origin not in _NOT_OPINIONS
                if counts and decision.action == "label":
                    said.setdefault(at, {})[batch.reviewer] = decision.new_label
                elif counts and decision.action != "comment":
                    said.get(at, {}).pop(batch.reviewer, None)
    names = sorted({name for labels in said.values() for name in labels})
    number = {name: at for at, name in enumerate(names)}
    rows = [(number[name], at, label) for at, labels in said.items() for name, label in labels.items()]
    raters, sentences, labels = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    return Ratings(names, raters, sentences, labels, len(gold.corpus.topics))


def disputes(ledger: Ledger) -> list[int]:
    """What a lead has to settle: reviewers' conflicts, then unreviewed sentences whose imported votes differ."""
    gold = ledger.gold()
    split = [at for at in ledger.source.sentence_extras if len(set(ledger.votes(at).values())) > 1]
    is_open = gold.has_status("unreviewed", "unsure")
    return [*np.flatnonzero(gold.has_status("conflict")).tolist(), *(at for at in sorted(split) if is_open[at])]
