"""Bulk edits. One is planned first, so that it changes exactly the sentences that its preview showed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from sqlite3 import Connection

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.records import SET_ASIDE
from topiclens.errors import TopicLensError
from topiclens.progress import phase, tracked
from topiclens.project.labels.editing import Edit, decision_for
from topiclens.project.labels.sets import Amendment, amended, retopicked
from topiclens.project.origins import BULK
from topiclens.project.project import Project
from topiclens.project.reviewed import reviewed
from topiclens.project.team.roles import Right
from topiclens.project.visibility import in_sight
from topiclens.project.wording import counted, describe, describe_amendment
from topiclens.store import imports
from topiclens.store.gold import Gold
from topiclens.store.log import Batch
from topiclens.store.merges import Merges


@dataclass(frozen=True, eq=False)
class Plan:
    """Each of `sentences` is in one of `chosen`, `protected` and `left_out`."""

    topic: int | None
    """It replaces all of a sentence's topics. Without this, `amendment` or `taken`, they are set aside."""
    sentences: Ints
    chosen: Ints
    protected: Ints
    left_out: Ints
    right: Right | None
    """What it takes to carry it out."""
    version: int
    last_batch: int
    merges: Merges
    amendment: Amendment | None = None
    taken: tuple[str, Mapping[int, Annotation]] | None = None
    """The name of a source, and what each sentence gets from it."""

    @property
    def sets_aside(self) -> bool:
        return self.topic is None and self.amendment is None and self.taken is None

    def outcome(self, annotation: Annotation | None, sentence: int | None = None) -> Annotation | None:
        """What a chosen sentence's annotation would become."""
        if self.taken is not None and sentence is not None:
            return self.taken[1][sentence]
        if self.amendment is not None:
            return amended(annotation, self.amendment, self.merges)
        return annotation if self.topic is None else retopicked(annotation or Annotation(()), [self.topic])

    def require_unchanged(self, project: Project, db: Connection) -> None:
        """Call it inside the write's transaction."""
        if imports.versions(db, project.id)[-1].id != self.version:
            raise TopicLensError("A newer version was imported after the preview, so nothing was changed.")
        if project.ledger.merges != self.merges:
            raise TopicLensError("The topics were changed after the preview, so nothing was relabelled. Look again.")
        if count := len(project.ledger.changed_since(self.last_batch, self.chosen.tolist())):
            which = "One of these sentences was" if count == 1 else f"{count:,} of these sentences were"
            raise TopicLensError(f"{which} decided after the preview, so nothing was changed. Look at it again.")


def plan(
    project: Project, sentences: Ints, topic: int | None, left_out: Collection[int] = (), protects: bool = True
) -> Plan:
    """What giving `topic` to `sentences` would do. Reviewed sentences stay as they are if it `protects` them."""
    sentences = sentences[in_sight(project)[sentences]]
    is_protected = reviewed(project.gold)[sentences] & protects
    is_left_out = np.isin(sentences, list(left_out)) & ~is_protected
    parts = sentences[~is_protected & ~is_left_out], sentences[is_protected], sentences[is_left_out]
    return Plan(
        topic,
        sentences,
        *parts,
        None if protects else Right.OVERRULE,
        project.version.id,
        project.gold.batch,
        project.gold.merges,
    )


def plan_relabel(
    project: Project, sentences: Ints, topic: int, left_out: Collection[int] = (), protects: bool = True
) -> Plan:
    """As `plan`, without the sentences that have that label already."""
    gold = project.gold.corpus.annotations
    is_other = (gold.main[sentences] != topic) | (gold.sizes[sentences] != 1)
    return plan(project, sentences[is_other], topic, left_out, protects)


def plan_amendment(
    project: Project, sentences: Ints, amendment: Amendment, left_out: Collection[int] = (), protects: bool = True
) -> Plan:
    """As `plan`, for adding, removing or replacing topics among others, without the sentences that would not change.

    A topic is replaced only where it is. Sentences that are set aside stay so.
    """
    gold = project.gold.corpus.annotations
    if removed := set(amendment.remove).difference(amendment.add):
        changes = np.any([gold.has(topic) for topic in removed], axis=0)
    else:
        changes = ~np.all([gold.has(topic) for topic in amendment.add], axis=0) & (not amendment.remove)
    changes = changes & ~project.gold.has_status(SET_ASIDE)
    return replace(plan(project, sentences[changes[sentences]], None, left_out, protects), amendment=amendment)


def plan_set_aside(project: Project, sentences: Ints, left_out: Collection[int] = (), protects: bool = True) -> Plan:
    """As `plan`, without the sentences that are set aside already."""
    return plan(project, sentences[~project.gold.has_status(SET_ASIDE)[sentences]], None, left_out, protects)


def relabel(project: Project, planned: Plan) -> None:
    """Carry out a plan."""
    sets_aside, amendment = planned.sets_aside, planned.amendment

    def compose(gold: Gold, db: Connection) -> Batch:
        planned.require_unchanged(project, db)
        if not len(planned.chosen):
            raise TopicLensError(f"There is no sentence left to {'set aside' if sets_aside else 'relabel'}.")
        count = len(planned.chosen)
        chosen = tracked(planned.chosen.tolist(), count, 0, 0.6)  # storing them takes the rest
        if planned.taken is not None:
            source, outcomes = planned.taken
            taken = [
                decision_for(project, gold, Edit(at, "label", annotation=outcomes[at]), BULK, True) for at in chosen
            ]
            return Batch(project.reviewer.name, BULK, f"Took {source} for {counted(count, 'sentence')}", taken)
        edits = (Edit(at, "aside" if sets_aside else "label", planned.topic, amendment=amendment) for at in chosen)
        decisions = [decision_for(project, gold, edit, BULK, True) for edit in edits]
        if amendment is None:
            return Batch(project.reviewer.name, BULK, describe(gold, project.keys, decisions), decisions)
        description = describe_amendment(gold, amendment.add, amendment.remove, count)
        return Batch(project.reviewer.name, BULK, description, decisions)

    with phase():
        project.record(compose, planned.right)
