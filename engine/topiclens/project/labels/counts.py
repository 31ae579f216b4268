"""How much has been reviewed and changed, and by whom: the figures that pages and the report share."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools
from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotations
from topiclens.corpus.comparison import RELABELLING, Difference, difference, differences, shared_topics, swaps
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.project.labels.changes import changes
from topiclens.project.memo import remembered
from topiclens.project.origins import BULK
from topiclens.project.project import Project
from topiclens.project.reviewed import reviewed
from topiclens.store.log import Batch


class Totals(NamedTuple):
    sentences: int
    reviewed: int
    in_bulk: int
    """Of those reviewed: decided only by a bulk edit, and not read one by one."""
    relabelled: int
    respanned: int
    renamed: int
    """These three are as `Changes` has them."""
    statuses: dict[str, int]
    newly_labelled: int
    """Of those relabelled: they came without a label."""
    only_main: int
    only_sentiment: int
    """Of those relabelled, these keep their topics: with another as the main one, or else a new sentiment."""
    sentiments: list[tuple[str, str, int]]
    """The sentiments that changed, of topics that stayed: from which to which and how many, the commonest first."""

    @property
    def changed(self) -> int:
        """By a decision."""
        return self.relabelled + self.respanned

    @property
    def set_aside(self) -> int:
        return self.statuses[SET_ASIDE]


class Coverage(NamedTuple):
    """Of the sentences that were delivered with one topic, an index into `Changes.names`. None is no topic."""

    topic: int | None
    sentences: int
    reviewed: int
    relabelled: int


class PairCount(NamedTuple):
    """The topics are indices into `Changes.names`. None is nothing: the other was added or removed."""

    old: int | None
    new: int | None
    sentences: int


class Work(NamedTuple):
    by_reviewer: list[tuple[str, int]]
    """Decisions, the most first."""
    last: str | None
    changes: int
    """Decisions, made one by one, that changed a label."""
    as_suggested: int
    """Those of them that chose what a model visibly suggested."""


@remembered
def totals(project: Project) -> Totals:
    gold, changed = project.gold, changes(project)
    statuses = dict(zip(STATUSES, np.bincount(gold.statuses, minlength=len(STATUSES)).tolist(), strict=True))
    in_bulk = 0
    for group in project.ledger.alike():
        if any(one.batch.origin == BULK for one in project.ledger.logged(group[0])):
            in_bulk += len(group) * ({one.batch.origin for one in project.ledger.state(group[0]).standing} == {BULK})
    relabelled, respanned, renamed = (
        int(kind.sum()) for kind in (changed.relabelled, changed.respanned, changed.renamed)
    )
    new = int(np.count_nonzero(changed.relabelled & ~changed.before.is_labelled))
    kinds = differences(changed.before, gold.corpus.annotations)[changed.relabelled]
    same_topics = kinds[kinds & (Difference.TOPICS | Difference.LABELLED).value == 0]
    only_main = int(np.count_nonzero(same_topics & Difference.MAIN.value))
    counts = len(gold.statuses), int(reviewed(gold).sum()), in_bulk, relabelled, respanned, renamed
    return Totals(*counts, statuses, new, only_main, len(same_topics) - only_main, _changed_sentiments(project))


def _relabelled(project: Project) -> tuple[Annotations, Annotations]:
    """What the relabelled sentences had when they were delivered, and what they have."""
    changed = changes(project)
    sentences = np.flatnonzero(changed.relabelled)
    return changed.before.select(sentences), project.gold.corpus.annotations.select(sentences)


def _changed_sentiments(project: Project) -> list[tuple[str, str, int]]:
    old, new = _relabelled(project)
    here, there = shared_topics(old, new)
    pairs = Counter(zip(old.sentiments[here].tolist(), new.sentiments[there].tolist(), strict=True))
    names = {NO_SENTIMENT: "none given", **dict(enumerate(SENTIMENTS))}
    return [(names[was], names[now], count) for (was, now), count in pairs.most_common() if was != now]


def coverage(project: Project) -> list[Coverage]:
    """The largest first, so that it shows how much of what was delivered has been looked at."""
    changed, is_reviewed = changes(project), reviewed(project.gold)
    before = changed.before

    def row(topic: int | None, has: Bools) -> Coverage:
        return Coverage(topic, *(int(part.sum()) for part in (has, has & is_reviewed, has & changed.relabelled)))

    rows = [row(UNLABELLED, ~before.is_labelled), row(None, before.is_labelled & (before.sizes == 0))]
    rows += [row(topic, before.has(topic)) for topic in np.unique(before.topics).tolist()]
    return sorted((row for row in rows if row.sentences), key=lambda row: -row.sentences)


def changes_by_pair(project: Project) -> list[PairCount]:
    """From a delivered topic to the one in its place, the commonest first. `UNLABELLED` is no label."""
    old, new = _relabelled(project)
    _, ours, theirs = swaps(old, new)
    swapped = np.column_stack([ours, theirs])[ours != theirs].tolist()
    pairs: Counter[tuple[int | None, int | None]] = Counter()
    pairs.update((None if was == UNLABELLED else was, None if now == UNLABELLED else now) for was, now in swapped)
    for at in np.flatnonzero(old.is_labelled != new.is_labelled).tolist():
        before, after = ((one.topics or (None,)) if one else (UNLABELLED,) for one in (old[at], new[at]))
        pairs.update((was, now) for was in before for now in after)
    found = (PairCount(*pair, count) for pair, count in pairs.items())
    return sorted(found, key=lambda one: (-one.sentences, *(UNLABELLED if at is None else at for at in one[:2])))


def topic_edits(project: Project) -> list[Batch]:
    """The additions, renames and merges that stand, oldest first."""
    return project.ledger.topic_batches()


def work(project: Project) -> Work:
    ledger = project.ledger
    with ledger.held():
        batches = [one for one in ledger.history() if one.decisions and one.id not in ledger.undone]
        read = [one for at in ledger.decided() for batch, one in ledger.entries(at) if batch.origin != BULK]
    by_reviewer: Counter[str] = Counter()
    for batch in batches:
        by_reviewer[batch.reviewer] += len(batch.decisions)
    relabels = [one for one in read if one.action == "label" and difference(one.old, one.new) & RELABELLING]
    other_topics = Difference.TOPICS | Difference.LABELLED
    as_suggested = sum(
        one.suggestion_visible and not difference(one.suggested, one.new) & other_topics for one in relabels
    )
    return Work(by_reviewer.most_common(), batches[-1].made_at if batches else None, len(relabels), as_suggested)
