"""What is in each queue.

A queue that a model ranks is made once for each training, and leaves out what had been settled by then. It then holds
still under the reviewer's hands: what is done stays in its place, and the cursor passes over it. It is never cut short,
and its size is its number of sentences, so that it equals the figure that opened it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import accumulate, groupby
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import numpy as np

from topiclens.analysis.certainty import certainty, rank
from topiclens.analysis.search import documents_matching
from topiclens.arrays import Bools
from topiclens.project.memo import remembered
from topiclens.project.origins import (
    ADJUDICATION,
    ASSIGNED,
    BLIND,
    ERRORS,
    MIXED,
    OPENINGS,
    READER,
    SAMPLE,
    SENTIMENT,
    TWINS,
)
from topiclens.project.predictions.in_use import Pending, PredictionsInUse, Training
from topiclens.project.project import Project
from topiclens.project.quality.sampling import sample_of
from topiclens.project.quality.suspects import asked, findings_of, odd_twins
from topiclens.project.queues.filters import EVERYTHING, Filter, matching
from topiclens.project.queues.sentiments import awaited_doubts, sentiment_items
from topiclens.project.reviewed import disputes, reviewed
from topiclens.project.team.roles import Right
from topiclens.project.team.sharing import assignments
from topiclens.project.visibility import is_blind
from topiclens.project.wording import label_name
from topiclens.store.assignments import QueueItem

if TYPE_CHECKING:
    from topiclens.analysis.quality.findings import Findings

__all__ = ["QueueItem"]

_QUOTED = 160  # characters of a twin


@dataclass(frozen=True, eq=False)
class Queue:
    origin: str
    items: Sequence[QueueItem]
    address: Mapping[str, Any] = field(default_factory=dict)
    """JSON data that tells it from the other queues of its origin. `queue_at` finds a ranked one by it."""
    training: Training | None = None
    """Of a queue that a model ranks."""
    revisits: bool = False
    """Whether its sentences are to be seen again, though they are decided."""

    @cached_property
    def item_of(self) -> dict[int, int]:
        """The number of the item that each sentence is in."""
        return {at: number for number, item in enumerate(self.items) for at in item.sentences}

    @cached_property
    def sentences_before(self) -> list[int]:
        """For each item, and then for the end."""
        return list(accumulate((len(item.sentences) for item in self.items), initial=0))

    @property
    def size(self) -> int:
        """In sentences."""
        return self.sentences_before[-1]


def errors_queue(project: Project, in_use: PredictionsInUse, chosen: Filter = EVERYTHING) -> Queue | Pending:
    """The suspects, the most suspect first. A topic that is too rare to judge is listed if the filter names it."""
    if in_use.suspicion() is None:
        return Pending(in_use.audit.job, in_use.audit.suspicion)
    return _errors_queue(in_use.of_training(), chosen)


@remembered
def _errors_queue(in_use: PredictionsInUse, chosen: Filter) -> Queue:
    from topiclens.analysis.audit import queue_items

    project = in_use.project
    findings = findings_of(project, in_use, chosen)
    assert not isinstance(findings, Pending)
    suspicion, wanted = findings.suspicion, findings.is_suspect
    if project.corpus.allows_several:
        return _ranked(ERRORS, _edits(in_use, findings, chosen), in_use, chosen)
    advised = np.where(suspicion.suspect, suspicion.suggested, suspicion.label)
    if chosen.topic in findings.too_rare:
        wanted = wanted | (suspicion.too_rare & asked(project, in_use, chosen))
    found = queue_items(project.corpus, suspicion, len(wanted), wanted)
    items = [QueueItem(range(one.start, one.stop), one.reason, int(advised[one.start])) for one in found]
    return _ranked(ERRORS, items, in_use, chosen)


def _edits(in_use: PredictionsInUse, findings: "Findings", chosen: Filter) -> Iterable[QueueItem]:
    """A sentence an item, by one kind's own ranking if the filter names it. The edit is the adviser's to offer."""
    from topiclens.analysis.audit.queue import explain_edit

    corpus, suspicion, found = in_use.project.corpus, findings.suspicion, findings.suspects
    if chosen.kind is not None and suspicion.kind_score is not None:
        found = found[np.argsort(-suspicion.kind_score[found], kind="stable")]
    yield from (QueueItem(range(at, at + 1), explain_edit(corpus, suspicion, at)) for at in found.tolist())


def openings_queue(
    project: Project, in_use: PredictionsInUse, topic: int, other: int, chosen: Filter = EVERYTHING
) -> Queue:
    """The passages of `topic` that open a document, those that read most like `other` first.

    Each offers `other`: the reviewer has chosen the question, and Enter is there to keep a label. A sentence with
    further topics is left out, since the question is about it as a whole.
    """
    return _openings_queue(in_use.of_training(), topic, other, chosen)


@remembered
def _ranked_openings(in_use: PredictionsInUse, topic: int, other: int) -> list[tuple[int, int, float]]:
    from topiclens.analysis.audit import rank_openings

    return [(one.start, one.stop, one.score) for one in rank_openings(in_use.trained_corpus, topic, other)]


@remembered
def _openings_queue(in_use: PredictionsInUse, topic: int, other: int, chosen: Filter) -> Queue:
    project = in_use.project
    own_name, other_name = project.corpus.topics[topic], project.corpus.topics[other]

    def item(start: int, stop: int, likeness: float) -> QueueItem:
        sign = f"a {rank(100 * max(likeness, 1 - likeness))} likeness"
        if likeness > 0.5:
            return QueueItem(range(start, stop), f"Reads like {other_name}, not like {own_name}: {sign}.", other)
        return QueueItem(range(start, stop), f"Reads like {own_name} elsewhere: {sign}.", other)

    items = (item(*one) for one in _ranked_openings(in_use, topic, other))
    is_wanted = asked(project, in_use, chosen) & (in_use.trained_corpus.annotations.sizes == 1)
    return _ranked(OPENINGS, _cut_to(items, is_wanted), in_use, chosen, pair=[topic, other])


def mixed_queue(project: Project, in_use: PredictionsInUse, chosen: Filter = EVERYTHING) -> Queue | Pending:
    """The sentences in which the model sees a change of topic, the likeliest first, unless they came with spans."""
    if in_use.results.predictions() is None:
        return Pending(in_use.results.job, in_use.results.predictions)
    return _mixed_queue(in_use.of_training(in_use.model), chosen)


@remembered
def _mixed_queue(in_use: PredictionsInUse, chosen: Filter) -> Queue:
    project, predictions = in_use.project, in_use.results.predictions()
    assert predictions is not None
    is_mixed = (predictions.changes > 0) & asked(project, in_use, chosen)
    is_mixed[[at for at, extras in project.ledger.source.sentence_extras.items() if extras.get("spans")]] = False
    found = np.flatnonzero(is_mixed)
    found = found[np.argsort(-predictions.change_percent[found].astype(int), kind="stable")]
    reasons = map(_why_mixed, predictions.change_percent[found].tolist(), predictions.is_calibrated[found].tolist())
    items = (QueueItem(range(at, at + 1), reason) for at, reason in zip(found.tolist(), reasons, strict=True))
    return _ranked(MIXED, items, in_use, chosen, model=in_use.model)


def twins_queue(project: Project, in_use: PredictionsInUse, chosen: Filter = EVERYTHING) -> Queue | Pending:
    """Sentences whose twins have another label. Where most twins agree, those are left out and theirs is offered."""
    if in_use.audit.twins() is None:
        return Pending(in_use.audit.job, in_use.audit.twins)
    return _twins_queue(in_use.of_training(), chosen)


@remembered
def _twins_queue(in_use: PredictionsInUse, chosen: Filter) -> Queue:
    project, corpus = in_use.project, in_use.trained_corpus

    def item(at: int, twin: int, count: int, is_outvoted: bool) -> QueueItem:
        annotations, quoted = corpus.annotations, shorten(corpus.texts[twin], _QUOTED, placeholder="…")
        who = f"{count:,} near-duplicates are" if count > 1 else "Its near-duplicate is"
        reason = f"{who} labelled {label_name(project.gold, annotations[twin])}: “{quoted}”"
        is_offered = is_outvoted and annotations.sizes[twin] == 1
        return QueueItem(range(at, at + 1), reason, int(corpus.labels[twin]) if is_offered else None)

    odd = odd_twins(project, in_use, chosen)
    assert not isinstance(odd, Pending)
    return _ranked(TWINS, (item(*one) for one in odd), in_use, chosen)


def sentiment_queue(project: Project, in_use: PredictionsInUse, chosen: Filter = EVERYTHING) -> Queue | Pending:
    """The sentiments that look wrong, one a sentence."""
    own = in_use.of_training()
    return awaited_doubts(own) or _ranked(SENTIMENT, sentiment_items(own, chosen), own, chosen)


def narrowed(project: Project, in_use: PredictionsInUse, queue: Queue, chosen: Filter) -> Queue:
    """A queue that no model ranks, under a filter. A blind one stays whole, since a filter would tell its labels."""
    if not chosen.narrows or is_blind(queue.origin):
        return queue
    items = list(_cut_to(queue.items, matching(project, in_use, chosen)))
    return Queue(queue.origin, items, {**queue.address, "filter": chosen}, revisits=chosen.revisits)


def queue_at(project: Project, origin: str, address: Mapping[str, Any]) -> Queue | Pending:
    """A ranked queue again, from its origin and its address."""
    in_use = PredictionsInUse.numbered(project, int(address["training"]), address.get("model", PredictionsInUse.model))
    chosen = Filter(*address.get("filter", ()))
    if origin == OPENINGS:
        topic, other = map(int, address["pair"])
        return openings_queue(project, in_use, topic, other, chosen)
    return {ERRORS: errors_queue, MIXED: mixed_queue, TWINS: twins_queue, SENTIMENT: sentiment_queue}[origin](
        project, in_use, chosen
    )


def documents_queue(project: Project, text: str) -> Queue:
    """Whole documents that have `text` in their id or in a sentence."""
    corpus, documents = project.corpus, documents_matching(project.searchable(text), text).tolist()
    return Queue(READER, [QueueItem(corpus.sentences_of(one), corpus.ids[one], by_sentence=True) for one in documents])


def sample_queue(project: Project) -> Queue:
    return Queue(SAMPLE, [QueueItem(range(at, at + 1)) for at in sample_of(project).tolist()])


def assigned_queues(project: Project) -> list[Queue]:
    """The reviewer's own work. The blind part comes first, because the other shows its neighbours' labels."""
    mine = [one for one in assignments(project) if one.reviewer == project.reviewer.name]
    address = {"shares": sorted({one.share for one in mine})}
    blind = [replace(one.item, reason="", suggested=None) for one in mine if one.is_blind]
    parts = {BLIND: blind, ASSIGNED: [one.item for one in mine if not one.is_blind]}
    return [Queue(origin, items, address) for origin, items in parts.items() if items]


def disputes_queue(project: Project, listed: Iterable[int] = ()) -> Queue:
    """What a lead has to settle. The sentences that were `listed` before keep their places, even once settled."""
    project.reviewer.require(Right.ADJUDICATE)
    is_conflict = project.gold.has_status("conflict")
    reasons = dict.fromkeys(listed, "Settled.")
    for at in disputes(project):
        reasons[at] = "Reviewers decided differently." if is_conflict[at] else "Imported votes differ."
    return Queue(ADJUDICATION, [QueueItem(range(at, at + 1), reason) for at, reason in reasons.items()])


def open_items(project: Project, queue: Queue) -> list[QueueItem]:
    """The items with a sentence that nobody has reviewed."""
    is_open = ~reviewed(project.gold)
    return [item for item in queue.items if is_open[item.sentences.start : item.sentences.stop].any()]


@cache
def _why_mixed(percent: int, is_calibrated: bool) -> str:
    said = certainty(percent, is_calibrated)
    if is_calibrated:
        return f"Of sentences like this one, {said} hold a change of topic."
    return f"The model sees a {said} sign of a change of topic inside this sentence."


def _cut_to(items: Iterable[QueueItem], is_wanted: Bools) -> Iterable[QueueItem]:
    """The wanted runs of each, so that no key reaches a sentence that was not asked for."""
    for item in items:
        for wanted, run in groupby(item.sentences, is_wanted.__getitem__):
            if wanted:
                sentences = list(run)
                yield replace(item, sentences=range(sentences[0], sentences[-1] + 1))


def _ranked(origin: str, items: Iterable[QueueItem], in_use: PredictionsInUse, chosen: Filter, **address: Any) -> Queue:
    address = {"training": in_use.training.id, **address, **({} if chosen == EVERYTHING else {"filter": chosen})}
    return Queue(origin, list(items), address, in_use.training, chosen.revisits)
