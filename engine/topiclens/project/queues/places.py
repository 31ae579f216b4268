"""How far a reviewer is in a queue. That is read from the log, so it survives anything that the log does."""

from collections.abc import Iterator
from typing import NamedTuple

from topiclens.corpus.annotation import Annotation
from topiclens.corpus.comparison import RELABELLING, difference
from topiclens.project.origins import MIXED, SAMPLE, SAMPLES, VERDICT
from topiclens.project.project import Project
from topiclens.project.quality.sampling import is_renewed
from topiclens.project.queues.contents import Queue
from topiclens.project.reviewed import is_done, state_by
from topiclens.store.log import Decision

RECENT = 20
"""The hit rate is of this many sentences."""


class Place(NamedTuple):
    item: int
    sentence: int | None
    """None past the last item."""


class HitRate(NamedTuple):
    hits: list[bool]
    """For the sentences that the reviewer last decided in this queue, oldest first."""
    is_spent: bool
    """Whether so few hits are left that this is a good place to stop. One long passage does not decide that."""


def resume(project: Project, queue: Queue) -> Place:
    """The first sentence that is not done, from the item that the reviewer last took up.

    Amending an earlier item does not move that place. Skipped items stay behind until everything after them is done,
    but for those that the error estimate or a verdict waits for.
    """
    with project.ledger.held():
        taken_up = _taken_up(project, queue)
        in_order = queue.origin == VERDICT or (queue.origin == SAMPLE and is_renewed(project))
        start = taken_up[-1] if taken_up and not in_order else 0
        if queue.revisits and queue.items:
            return Place(0, queue.items[0].sentences.start)
        order = (*range(start, len(queue.items)), *range(start))
        for number in order:
            for at in queue.items[number].sentences:
                if not is_done(project, queue.origin, at):
                    return Place(number, at)
    return Place(len(queue.items), None)


def hit_rate(project: Project, queue: Queue) -> HitRate | None:
    """How often the queue was right, by this reviewer's own decisions in it. None for a queue that no model ranks.

    In Mixed sentences, a hit is a sentence that was split. Elsewhere its label differs from the one that the review
    replaced, whatever the training saw.
    """
    if (training := queue.training) is None:
        return None

    def is_hit(decision: Decision, replaced: Annotation | None) -> bool:
        if queue.origin == MIXED:
            return len({topic for *_, topic in (decision.new and decision.new.spans) or ()}) > 1
        return bool(difference(decision.new, replaced) & RELABELLING)

    items: list[list[bool]] = []
    with project.ledger.held():
        for number in reversed(_taken_up(project, queue)):
            if hits := [is_hit(*one) for one in _reviews(project, queue.items[number].sentences, training.last_batch)]:
                items.insert(0, hits)
            if len(items) == RECENT:
                break
    is_spent = len(items) == RECENT and sum(map(any, items)) <= RECENT / 10
    return HitRate([hit for hits in items for hit in hits][-RECENT:], is_spent)


def _taken_up(project: Project, queue: Queue) -> list[int]:
    """The items that the reviewer has decided in this queue, in the order in which they first came to each."""
    ledger, since = project.ledger, queue.training.last_batch if queue.training else 0
    numbers = (
        queue.item_of.get(at)
        for batch in ledger.history(queue.origin)
        if batch.id > since and batch.id not in ledger.undone
        if batch.reviewer == project.reviewer.name or queue.origin in SAMPLES  # everyone fills in one sample
        for decision in batch.decisions
        if decision.action != "comment" and (at := ledger.keys.find(decision.key)) is not None
    )
    return [number for number in dict.fromkeys(numbers) if number is not None]


def _reviews(project: Project, sentences: range, since: int) -> Iterator[tuple[Decision, Annotation | None]]:
    """The reviewer's latest decision on each sentence, where that gave a label, and the label that they had found."""
    for at in sentences:
        later = (one for one in project.ledger.entries(at) if one.batch.id > since)
        own = [one for one in later if one.batch.reviewer == project.reviewer.name and one.decision.action != "comment"]
        if own and own[-1].decision.action == "label":
            found = state_by(project.ledger, at, own[0].batch.id - 1)
            yield own[-1].decision, found.to_keep
