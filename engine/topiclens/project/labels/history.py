"""The log, as people look through it and revert it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from sqlite3 import Connection
from typing import Literal, NamedTuple, overload

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.annotation import UNLABELLED, Annotation
from topiclens.corpus.records import SET_ASIDE
from topiclens.errors import QuestionError, TopicLensError
from topiclens.progress import phase, tracked
from topiclens.project.origins import BULK, REVERT, SAMPLES
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.project.visibility import require_in_sight, withheld
from topiclens.project.wording import counted, label_name, place_of
from topiclens.store.batches import Batches, details_of
from topiclens.store.gold import Gold
from topiclens.store.layers import Entry, in_force, resolve, uncancelled
from topiclens.store.log import Batch, Decision


class Event(NamedTuple):
    batch: Batch
    decision: Decision | None
    """None for a batch that changed the list of topics."""


@dataclass(frozen=True)
class Filter:
    """Events must meet every part that is given."""

    reviewer: str | None = None
    origin: str | None = None
    topic: int | None = None
    text: str = ""
    """In the sentence, its document's id or the comment."""


class Events(Sequence[Event]):
    """A page shows few of them, so each is made only when it is asked for."""

    def __init__(self, log: Batches, batches: Ints, rows: Ints) -> None:
        """A row of -1 stands for a batch's change of the topics."""
        self._log, self._batches, self._rows = log, batches, rows

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, at: int) -> Event: ...
    @overload
    def __getitem__(self, at: slice) -> list[Event]: ...
    def __getitem__(self, at: int | slice) -> Event | list[Event]:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        row = int(self._rows[at])
        return Event(self._log[int(self._batches[at])], None) if row < 0 else Event(*self._log.at_row(row))


def makers(project: Project) -> set[tuple[str, str]]:
    """Each reviewer who has made an event, with each origin in which they did."""
    with project.ledger.held():
        heads = project.ledger.batches.heads
        made = set(zip(heads.reviewers, heads.origins, heads.kinds, strict=True))
    return {(reviewer, origin) for reviewer, origin, kind in made if _is_listed(origin, kind)}


def _is_listed(origin: str, kind: str) -> bool:
    """Answers of blind samples are left out: the gold labels stand beside every event."""
    return kind == "edit" and origin not in SAMPLES


def events(project: Project, wanted: Filter) -> Events:
    """Newest first, and none on a sentence that is withheld."""
    ledger, log, text, hidden = project.ledger, project.ledger.batches, wanted.text.casefold(), withheld(project)

    @cache
    def has_topic(details: str) -> bool:
        said = details_of(details)
        topics = (topic for one in (said.old, said.new) for topic in (one.topics if one else (UNLABELLED,)))
        return any(ledger.merges(topic) == wanted.topic for topic in topics)

    def has_text(row: int) -> bool:
        document = log.rows.documents[row]
        if (at := ledger.index.sentences[row]) is not None:
            if text in ledger.source.texts[at].casefold():
                return True
            document = ledger.source.ids[ledger.source.document_of[at]]
        return text in log.rows.comments[row].casefold() or text in document.casefold()

    def changes_topic(batch: Batch) -> bool:
        is_about = any(wanted.topic in (None, one.topic, ledger.merges(one.topic)) for one in batch.topic_edits)
        return is_about and text in batch.description.casefold()

    with ledger.held():
        heads = zip(log.heads.ids, log.heads.reviewers, log.heads.origins, log.heads.kinds, strict=True)
        listed = {
            batch
            for batch, reviewer, origin, kind in heads
            if _is_listed(origin, kind) and wanted.reviewer in (None, reviewer) and wanted.origin in (None, origin)
        }
        rows = [row for row, batch in enumerate(log.rows.batches) if batch in listed]
        if hidden:
            rows = [row for row in rows if ledger.index.sentences[row] not in hidden]
        if wanted.topic is not None:
            rows = [row for row in rows if has_topic(log.rows.details[row])]
        if text:
            rows = list(filter(has_text, rows))
        of_topics = [batch for batch in log.topic_edits if batch in listed and changes_topic(log[batch])]
        batches = np.array([*of_topics, *map(log.rows.batches.__getitem__, rows)], np.int64)
    order = np.argsort(-batches, kind="stable")
    return Events(log, batches[order], np.array([-1] * len(of_topics) + rows, np.int64)[order])


def labels_of(project: Project, event: Event) -> tuple[Annotation | None, Annotation | None]:
    """Before and after a decision, without spans, under the merges that had been made by then."""
    assert event.decision
    merges = project.ledger.merges
    by_then = {topic: merges(topic) for topic, batch in merges.batches.items() if batch.id < event.batch.id}
    old, new = (
        one and Annotation.of((by_then.get(topic, topic), sentiment) for topic, sentiment in one.pairs())
        for one in (event.decision.old, event.decision.new)
    )
    return old, new


def fate(project: Project, event: Event) -> Literal["undone", "reverted", "replaced", "lapsed", "stands"]:
    """What has become of an event. A comment that was edited or deleted is replaced."""
    batch, decision = event
    if batch.id in project.ledger.undone:
        return "undone"
    if decision is None or (at := project.keys.find(decision.key)) is None:
        return "stands"
    if decision.id in project.ledger.mapping.lapsed:
        return "lapsed"
    if decision.id not in (one.decision.id for one in uncancelled(project.ledger.logged(at))):
        return "replaced" if decision.action == "comment" else "reverted"
    return "replaced" if decision.action != "comment" and _replacing(project, at, Entry(batch, decision)) else "stands"


def may_revert(project: Project, event: Event) -> bool:
    is_own = event.batch.reviewer == project.reviewer.name
    return _objection(project, event) is None and (is_own or project.reviewer.may(Right.OVERRULE))


def revert(project: Project, event: Event, insists: bool = False) -> None:
    """Make it as if a decision had never been made, so that what it replaced stands again.

    If later decisions have replaced it, they go with it, but only for someone who `insists`.
    """
    ledger, reviewer, (batch, decision) = project.ledger, project.reviewer, event

    def compose(gold: Gold, db: Connection) -> Batch:
        if objection := _objection(project, event):
            raise TopicLensError(objection)
        at = ledger.keys.find(decision.key) if decision else None
        assert decision is not None and at is not None
        require_in_sight(project, [at])
        later = _replacing(project, at, Entry(batch, decision))
        if any(one.batch.reviewer != reviewer.name for one in later):
            reviewer.check(db, Right.OVERRULE)
        if later and not insists:
            state = ledger.state(at)
            now = SET_ASIDE if state.status == SET_ASIDE else label_name(gold, state.annotation)
            raise QuestionError(
                f"A later decision by {later[-1].batch.reviewer} has replaced this one: {place_of(gold, at)} is now"
                f" {now}. Reverting takes that back too."
            )
        made = _cancellation(project, at, [Entry(batch, decision), *later])
        return Batch(reviewer.name, REVERT, f"Reverted {place_of(gold, at)}", [made])

    project.record(compose, None if batch.reviewer == reviewer.name else Right.OVERRULE)


def is_bulk_edit(batch: Batch) -> bool:
    return batch.origin == BULK and len(batch.decisions) > 1


def may_revert_all(project: Project, batch: Batch) -> bool:
    is_allowed = batch.reviewer == project.reviewer.name or project.reviewer.may(Right.OVERRULE)
    return is_allowed and any(_objection(project, Event(batch, one)) is None for one in batch.decisions)


def revert_all(project: Project, batch: Batch) -> None:
    """Revert a bulk edit in one step, which one undo takes back. What has been decided since then stays."""

    def compose(gold: Gold, _: Connection) -> Batch:
        made = []
        for decision in tracked(batch.decisions, len(batch.decisions), 0, 0.6):  # storing them takes the rest
            at = project.keys.find(decision.key)
            if at is not None and _objection(project, Event(batch, decision)) is None:
                made.append(_cancellation(project, at, [Entry(batch, decision)]))
        if not made:
            raise TopicLensError("Nothing of that bulk edit is left to revert.")
        return Batch(project.reviewer.name, REVERT, f"Reverted a bulk edit of {counted(len(made), 'sentence')}", made)

    with phase():
        project.record(compose, None if batch.reviewer == project.reviewer.name else Right.OVERRULE)


def _cancellation(project: Project, sentence: int, entries: list[Entry]) -> Decision:
    ledger, cancels = project.ledger, tuple(one.decision.id for one in entries)
    made = Decision(ledger.keys.key(sentence), "clear", ledger.state(sentence).annotation, None, cancels=cancels)
    after = resolve(
        ledger.imported_state(sentence), in_force([*ledger.logged(sentence), Entry(entries[0].batch, made)])
    )
    return replace(made, new=after.annotation and after.annotation.with_spans(None))


def _replacing(project: Project, sentence: int, entry: Entry) -> list[Entry]:
    """The later decisions in force that take the place of `entry`."""
    later = (one for one in project.ledger.entries(sentence) if one.decision.id > entry.decision.id)
    deciding = (one for one in later if one.decision.action != "comment" and one.is_remark <= entry.is_remark)
    return [one for one in deciding if one.decision.overrules or one.batch.reviewer == entry.batch.reviewer]


def _objection(project: Project, event: Event) -> str | None:
    batch, decision = event
    if decision is None or decision.action == "comment" or batch.origin in SAMPLES:
        return "That entry changed no label, so there is nothing to revert."
    if (became := fate(project, event)) in ("undone", "reverted"):
        return f"That decision has been {became} already."
    if became == "lapsed":
        return "That decision has given way to a newer file's label already."
    if project.keys.find(decision.key) is None:
        return "That sentence is not in the current version of the corpus."
    return None
