"""Settling differences: one by one in a queue, or by taking one source's word for many."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.annotation import NO_SENTIMENT, UNLABELLED, Annotation, Annotations
from topiclens.corpus.comparison import DISAGREEMENT, Difference, difference
from topiclens.corpus.records import SET_ASIDE
from topiclens.errors import TopicLensError
from topiclens.progress import tracked
from topiclens.project.compare.selection import ALL, Selection, selected
from topiclens.project.compare.sides import Sides
from topiclens.project.labels import bulk
from topiclens.project.labels.sets import Amendment, amended, retopicked
from topiclens.project.origins import ADJUDICATION
from topiclens.project.predictions.in_use import Pending, PredictionsInUse
from topiclens.project.project import Project
from topiclens.project.queues.contents import Queue, QueueItem
from topiclens.project.team.roles import Right
from topiclens.project.team.sources import Source
from topiclens.project.visibility import is_withheld
from topiclens.project.wording import counted
from topiclens.store.merges import Merges

_MOST_NAMES = 3


class Offer(NamedTuple):
    """One side's word on a sentence."""

    name: str
    said: Annotation
    taken: Annotation
    """What the sentence would have if that side were taken."""


def differences_queue(
    project: Project, in_use: PredictionsInUse, sides: Sides, selection: Selection = ALL, waits: bool = True
) -> Queue | Pending:
    """Those first where gold is likeliest wrong. Without the audit, in reading order."""
    project.reviewer.require(Right.ADJUDICATE)
    sentences = selected(project, sides, selection)
    if len(sentences) and (suspicion := in_use.suspicion()) is not None:
        sentences = sentences[np.argsort(-suspicion.score[sentences], kind="stable")]
    elif len(sentences) and waits and in_use.audit.job.ensure().state == "running":
        return Pending(in_use.audit.job, in_use.suspicion)
    reason = f"{sides.ours.title} and {sides.theirs.title} differ."
    items = [QueueItem(range(at, at + 1), reason) for at in sentences.tolist()]
    return Queue(ADJUDICATION, items, {"sides": [sides.ours.key, sides.theirs.key], "selection": selection})


def offers(project: Project, sides: Sides, sentence: int) -> list[Offer | None]:
    """Ours and theirs."""
    both = (sides.ours, sides.comparison.ours), (sides.theirs, sides.comparison.theirs)
    return [offer(project, source.title, said[sentence], sentence) for source, said in both]


def offer(project: Project, name: str, said: Annotation | None, sentence: int) -> Offer | None:
    if said is None or is_withheld(project, sentence):
        return None
    return Offer(name, said, taken(project.gold.kept[sentence], said))


def peoples_offers(project: Project, sentence: int) -> list[Offer | None]:
    """The two commonest answers of the reviewers who have decided it, or else of the imported annotators."""
    ledger = project.ledger
    latest = {
        batch.reviewer: one for batch, one in ledger.entries(sentence) if one.action != "comment" and not one.overrules
    }
    said = {name: one.new.with_spans(None) for name, one in latest.items() if one.action == "label" and one.new}
    if len(set(said.values())) < 2:
        said = ledger.votes(sentence)
    commonest = [one for one, _ in Counter(said.values()).most_common(2)]
    if len(commonest) < 2:
        return []
    voters = ([name for name, one in said.items() if one == answer] for answer in commonest)
    names = (", ".join(who) if len(who) <= _MOST_NAMES else f"{len(who)} people" for who in voters)
    return [offer(project, name, answer, sentence) for name, answer in zip(names, commonest, strict=True)]


def taken(own: Annotation | None, said: Annotation) -> Annotation:
    """A source's topics and sentiments. Where it gives no sentiment, the sentence keeps its own."""
    kept = retopicked(own or Annotation(()), list(said.topics))
    return Annotation.of(
        (topic, mine if theirs == NO_SENTIMENT else theirs)
        for (topic, theirs), (_, mine) in zip(said.pairs(), kept.pairs(), strict=True)
    )


def unlabelled(project: Project, said: Annotations) -> Ints:
    """The sentences that a source labels, and gold does not."""
    gold = project.gold
    return np.flatnonzero(said.is_labelled & ~gold.kept.is_labelled & ~gold.has_status(SET_ASIDE))


def plan_taking(
    project: Project,
    sides: Sides,
    source: Source,
    selection: Selection | None = ALL,
    left_out: Collection[int] = (),
    protects: bool = True,
) -> bulk.Plan:
    """What taking one of the two `sides` would do. Without a `selection`, it fills in the unlabelled sentences.

    In a set of topics, only what the selection is about changes. Sentences that would stay as they are are left out.
    """
    said = sides.comparison.ours if source == sides.ours else sides.comparison.theirs
    sentences = unlabelled(project, said) if selection is None else selected(project, sides, selection)
    outcomes = {}
    for at in tracked(sentences.tolist(), len(sentences)):
        own, word = project.gold.kept[at], said[at]
        assert word is not None
        if own is None or (not project.corpus.allows_several and not (selection and selection.sentiments)):
            new = taken(own, word)
        else:
            new = _taken_in_part(own, word, _topics_of(sides, selection or ALL, at), selection or ALL)
        if difference(own, new) & (DISAGREEMENT | Difference.LABELLED | Difference.SENTIMENT_GIVEN):
            outcomes[at] = new
    if not project.corpus.allows_several and (sets := sum(len(one.topics) != 1 for one in outcomes.values())):
        raise TopicLensError(
            f"{source.title} gives {counted(sets, 'sentence')} of these several topics, or none, and this corpus has"
            " one topic a sentence. A lead can allow several under Data."
        )
    planned = bulk.plan(project, np.array(list(outcomes), np.int64), None, left_out, protects)
    return replace(planned, taken=(source.title, outcomes))


def _topics_of(sides: Sides, selection: Selection, sentence: int) -> set[int] | None:
    """Those that a selection is about in a sentence. None for all."""
    if selection.cell is not None:
        return set(selection.cell) - {UNLABELLED}
    if selection.sentiments is not None:
        ours, theirs = sides.comparison.ours[sentence], sides.comparison.theirs[sentence]
        assert ours is not None and theirs is not None
        other = dict(theirs.pairs())
        return {topic for topic, one in ours.pairs() if (one, other.get(topic)) == selection.sentiments}
    return None if selection.topic is None else {selection.topic}


def _taken_in_part(own: Annotation, said: Annotation, topics: set[int] | None, selection: Selection) -> Annotation:
    if topics is None:
        return taken(own, said)
    if selection.sentiments is None:
        add = tuple(topic for topic in said.topics if topic in topics and topic not in own.topics)
        remove = tuple(topic for topic in own.topics if topic in topics and topic not in said.topics)
        own = amended(own, Amendment(add, remove), Merges())
    felt = {topic: one for topic, one in said.pairs() if topic in topics and one != NO_SENTIMENT}
    return Annotation.of((topic, felt.get(topic, one)) for topic, one in own.pairs())
