"""Queues, and a reviewer's place in one. That is read from the log, so it survives anything that the log does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Bools
from topiclens.store.ledger import Ledger
from topiclens.store.log import SAMPLE


@dataclass(frozen=True)
class QueueItem:
    sentences: range
    """Within one document."""
    reason: str = ""
    suggested: int | None = None
    by_sentence: bool = False
    """Whether its sentences are decided one by one, as a whole document's are."""


def settled_by(ledger: Ledger, last_batch: int) -> Bools:
    """The sentences that had been confirmed or changed by then. A queue made at that point leaves them out."""
    settled = np.zeros(len(ledger.source.texts), dtype=bool)
    for at, extras in ledger.source.sentence_extras.items():
        settled[at] = extras.get("status") in ("confirmed", "changed")
    for at in ledger.decided():
        actions = [
            one.action for batch, one in ledger.entries(at) if batch.id <= last_batch and one.action != "comment"
        ]
        if actions:
            settled[at] = actions[-1] == "label"
    return settled


def resume_at(
    ledger: Ledger, reviewer: str, origin: str, items: Sequence[range], is_done: Callable[[int], bool]
) -> int:
    """The first open item from the one that the reviewer last decided in this queue, or `len(items)`.

    Skipped items stay behind until everything after them is done.
    """
    start = 0
    for batch in reversed(ledger.history()):
        is_here = batch.origin == origin and (batch.reviewer == reviewer or origin == SAMPLE)
        if is_here and batch.decisions and batch.id not in ledger.undone:
            at = ledger.keys.find(batch.decisions[-1].key)
            start = next((number for number, item in enumerate(items) if at is not None and at in item), 0)
            break
    order = (*range(start, len(items)), *range(start))
    return next((number for number in order if not all(map(is_done, items[number]))), len(items))
