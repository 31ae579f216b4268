"""How much has been reviewed and changed, and by whom: the figures that pages and the report share."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from topiclens.corpus import UNLABELLED
from topiclens.corpus.comparison import RELABELLING, difference
from topiclens.corpus.records import SET_ASIDE, STATUSES
from topiclens.project.labels.changes import changes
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

    @property
    def changed(self) -> int:
        """By a decision."""
        return self.relabelled + self.respanned

    @property
    def set_aside(self) -> int:
        return self.statuses[SET_ASIDE]


class Coverage(NamedTuple):
    """Of the sentences that were delivered with one topic, an index into `Changes.names`."""

    topic: int
    sentences: int
    reviewed: int
    relabelled: int


class PairCount(NamedTuple):
    """The topics are indices into `Changes.names`."""

    old: int
    new: int
    sentences: int


class Work(NamedTuple):
    by_reviewer: list[tuple[str, int]]
    """Decisions, the most first."""
    last: str | None
    changes: int
    """Decisions, made one by one, that changed a label."""
    as_suggested: int
    """Those of them that chose what a model visibly suggested."""


def totals(project: Project) -> Totals:
    gold, changed = project.gold, changes(project)
    statuses = dict(zip(STATUSES, np.bincount(gold.statuses, minlength=len(STATUSES)).tolist(), strict=True))
    standing = (project.ledger.state(at).standing for at in project.ledger.decided())
    in_bulk = sum(bool(entries) and all(one.batch.origin == BULK for one in entries) for entries in standing)
    relabelled, respanned, renamed = (
        int(kind.sum()) for kind in (changed.relabelled, changed.respanned, changed.renamed)
    )
    new = int(np.count_nonzero(changed.relabelled & (changed.before == UNLABELLED)))
    return Totals(len(gold.statuses), int(reviewed(gold).sum()), in_bulk, relabelled, respanned, renamed, statuses, new)


def coverage(project: Project) -> list[Coverage]:
    """The largest first, so that it shows how much of what was delivered has been looked at."""
    changed, is_reviewed, rows = changes(project), reviewed(project.gold), []
    for topic in np.unique(changed.before).tolist():
        has = changed.before == topic
        rows.append(Coverage(topic, *(int(part.sum()) for part in (has, has & is_reviewed, has & changed.relabelled))))
    return sorted(rows, key=lambda row: -row.sentences)


def changes_by_pair(project: Project) -> list[PairCount]:
    """Of the relabelled sentences, from the delivered label to the current one, the commonest first."""
    changed = changes(project)
    old, new = changed.before[changed.relabelled], project.gold.corpus.labels[changed.relabelled]
    pairs = sorted(Counter(zip(old.tolist(), new.tolist(), strict=True)).items())
    return sorted((PairCount(*pair, count) for pair, count in pairs), key=lambda pair: -pair.sentences)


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
    as_suggested = sum(
        one.suggestion_visible and not difference(one.suggested, one.new) & RELABELLING for one in relabels
    )
    return Work(by_reviewer.most_common(), batches[-1].made_at if batches else None, len(relabels), as_suggested)
