"""Deciding sentences. Each call appends one batch, which one undo takes back."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from sqlite3 import Connection
from typing import Literal, NamedTuple

from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotation
from topiclens.corpus.comparison import RELABELLING, Difference, difference
from topiclens.corpus.spans import Run, Span, main_topic, runs_to_spans, spans_to_runs
from topiclens.corpus.tokens import word_offsets
from topiclens.errors import TopicLensError
from topiclens.project.labels.sets import Amendment, amended, retopicked, spans_within, under_spans, unmerged
from topiclens.project.origins import ADJUDICATION, BLIND, READER, SAMPLES, VERDICT
from topiclens.project.project import Project
from topiclens.project.team.roles import Right
from topiclens.project.visibility import (
    Shown,
    is_blind,
    require_in_sight,
    shown_decisions,
    visible_sentence,
    visible_state,
)
from topiclens.project.wording import describe, label_name, place_of, topic_name
from topiclens.store.gold import Gold
from topiclens.store.layers import State, resolve
from topiclens.store.log import Batch, Decision

LONGEST_COMMENT = 5000


class StaleEditError(TopicLensError):
    """The edit would replace a decision that its reviewer had not been shown."""


class Seen(NamedTuple):
    """What was on the screen, which may be older than the log."""

    annotation: Annotation | None
    decisions: Collection[Shown] = ()


@dataclass(frozen=True)
class Edit:
    """What a reviewer asks for one sentence."""

    sentence: int
    action: Literal["label", "spans", "unsure", "aside", "comment", "clear"]
    topic: int | None = None
    """For `label`: the topic to replace the sentence's. With neither this nor `annotation`, it is kept."""
    runs: Sequence[Run] = ()
    """For `spans`. A single run says that the sentence is on one topic."""
    comment: str = ""
    suggested: Annotation | None = None
    suggestion_visible: bool = False
    amends: int | None = None
    """For `comment`: the id of the comment that it takes the place of. Without a text, it deletes that one."""
    seen: Seen | None = None
    annotation: Annotation | None = None
    """For `label`: all the topics and sentiments that the sentence is to have."""
    amendment: Amendment | None = None
    """For `label`: what is to change in them."""


def decide(
    project: Project, edits: Sequence[Edit], origin: str = READER, idempotency_key: str | None = None
) -> Batch | None:
    """Record edits as one batch. Returns None if `idempotency_key` says that they are recorded already."""
    is_ruling = origin == ADJUDICATION

    def compose(gold: Gold, _: Connection) -> Batch:
        # In the sample the latest answer counts, whoever gave it.
        overruling = (origin in SAMPLES or (is_ruling and edit.action in ("label", "spans", "aside")) for edit in edits)
        decisions = [
            decision_for(project, gold, one, origin, overrules)
            for one, overrules in zip(edits, overruling, strict=True)
        ]
        description = describe(gold, project.keys, decisions, is_blind(origin))
        return Batch(project.reviewer.name, origin, description, decisions)

    return project.record(compose, Right.ADJUDICATE if is_ruling else None, idempotency_key)


def undo(project: Project, idempotency_key: str | None = None, origin: str = READER) -> Batch | None:
    """Switch off this reviewer's latest batch. The result's `target` is None if there was none.

    Asked for in a blind review, it reaches only the answers given there. Elsewhere it never reaches those.
    """
    return _switch(project, "undo", "Undid", lambda name: project.ledger.next_undo(name, origin), idempotency_key)


def redo(project: Project, idempotency_key: str | None = None, origin: str = READER) -> Batch | None:
    return _switch(project, "redo", "Redid", lambda name: project.ledger.next_redo(name, origin), idempotency_key)


def next_undo(project: Project) -> Batch | None:
    return project.ledger.next_undo(project.reviewer.name)


def switched_by(project: Project, batch: Batch | None) -> Batch | None:
    """The batch that an undo or a redo switched."""
    return project.ledger.batches[batch.target] if batch and batch.target else None


def decision_for(project: Project, gold: Gold, edit: Edit, origin: str, overrules: bool) -> Decision:
    ledger, at, name = project.ledger, edit.sentence, project.reviewer.name
    if not is_blind(origin):
        require_in_sight(project, [at])
    if len(edit.comment) > LONGEST_COMMENT:
        raise TopicLensError(
            f"A comment can have {LONGEST_COMMENT:,} characters, and this one has {len(edit.comment):,}."
        )
    state = ledger.answer(at, origin) if origin in SAMPLES else ledger.state(at)
    imported = State() if origin in SAMPLES else ledger.imported_state(at)
    seen, unseen = _as_seen(project, edit, origin)
    base = seen
    if origin == BLIND:  # a doubt, or an answer that agrees, must not wipe out what is hidden
        base = resolve(imported, (one for one in state.standing if one.batch.reviewer == name))
    new = _outcome(gold, edit, seen, base, imported, ledger.source.allows_several)
    for named in filter(None, (new, edit.suggested)):
        for topic in (*named.topics, *(topic for *_, topic in named.spans or ())):
            topic_name(gold, topic)
    is_remark = edit.action == "comment" or (origin == ADJUDICATION and not overrules)
    cancels = _amended(project, seen, edit) if edit.action == "comment" else _rulings(project, at) if is_remark else ()
    for one in () if edit.action == "comment" else unseen:
        is_repeated = edit.action == one.action == "label" and not difference(one.annotation, new) & RELABELLING
        is_repeated |= edit.action == one.action == "aside"
        if (cancels if is_remark else overrules or one.reviewer == name) and not is_repeated:
            raise StaleEditError(_changed_meanwhile(gold, at, one, name))
    decision = Decision(
        ledger.keys.key(at),
        "label" if edit.action == "spans" else edit.action,
        gold.kept[at],
        new,
        edit.comment,
        edit.suggested,
        edit.suggestion_visible,
        overrules and edit.action != "comment",
        () if is_remark else replaced(project, state, overrules),
        cancels=cancels,
    )
    # In a verdict, to borrow gold's unmerged topic would favour gold once the merge is taken back.
    return _unmerged(project, gold, at, decision) if gold.merges and origin != VERDICT else decision


def replaced(project: Project, state: State, overrules: bool) -> tuple[int, ...]:
    """The standing decisions that a new one takes the place of."""
    return tuple(one.id for batch, one in state.standing if overrules or batch.reviewer == project.reviewer.name)


def _as_seen(project: Project, edit: Edit, origin: str) -> tuple[State, list[Shown]]:
    """The sentence as the reviewer saw it, and the decisions that stand but were not on the screen."""
    if edit.seen is None:
        return visible_state(project, origin, edit.sentence), []
    merges, (state, imported, *_) = project.ledger.merges, visible_sentence(project, origin, edit.sentence)
    text = project.corpus.texts[edit.sentence]
    known = {one._replace(annotation=merges.annotation(one.annotation, text)) for one in edit.seen.decisions}
    shown = shown_decisions(text, state, imported)
    seen = resolve(imported, (entry for entry, one in zip(state.standing, shown, strict=True) if one in known))
    unseen = [one for one in shown if one not in known]
    annotation = (annotation := merges.annotation(edit.seen.annotation, text)) and annotation.with_spans(seen.spans)
    return seen._replace(annotation=annotation, loose_spans=seen.spans, comments=state.comments), unseen


def _changed_meanwhile(gold: Gold, sentence: int, other: Shown, name: str) -> str:
    who = "In another tab, you" if other.reviewer == name else f"Meanwhile {other.reviewer}"
    labelled = "split {}" if other.runs else "gave {} the label {}"
    did = {"label": labelled, "aside": "set aside {}", "unsure": "marked {} unsure"}[other.action]
    return f"{who} {did.format(place_of(gold, sentence), label_name(gold, other.annotation))}. Look again, then decide."


def _outcome(gold: Gold, edit: Edit, seen: State, base: State, imported: State, has_sets: bool) -> Annotation | None:
    """What an edit leaves, as `Decision.new`."""
    spans = None if base.spans == imported.spans and not base.is_whole else base.spans
    if edit.action == "spans":
        return _split(gold, edit, base, imported, has_sets)
    if edit.action == "clear":
        return imported.annotation and imported.annotation.with_spans(None)
    if edit.action != "label":
        return base.annotation and base.annotation.with_spans(spans)
    chosen = _chosen(gold, edit, seen)
    if has_sets and base.annotation:
        if (left := spans_within(base.annotation, chosen, base.spans)) != base.spans:
            return chosen.with_spans(left)
        is_whole_no_more = spans == () and len(chosen.topics) > 1 and not imported.spans
        return chosen.with_spans(None if is_whole_no_more else spans)
    is_other = difference(chosen, base.annotation) & (Difference.TOPICS | Difference.LABELLED)
    is_unrelated = base.spans and is_other and not _share_a_topic(chosen, base.spans)
    return chosen.with_spans(() if is_unrelated else spans)


def _share_a_topic(annotation: Annotation, spans: Sequence[Span]) -> bool:
    return any(topic in annotation.topics for *_, topic in spans)


def _unmerged(project: Project, gold: Gold, sentence: int, decision: Decision) -> Decision:
    """What a decision leaves as it was goes into the log without the merges, so that they can be taken back."""
    before, text = project.ledger.unmerged(sentence), gold.corpus.texts[sentence]
    if (new := decision.new) is None:
        return decision
    if before.spans and gold.merges.spans(before.spans, text) == new.spans:
        new = new.with_spans(before.spans)
    if (kept := before.to_keep) and not difference(gold.merges.annotation(kept, text), new) & RELABELLING:
        old = before.annotation and before.annotation.with_spans(None)
        return replace(decision, old=old, new=kept.with_spans(new.spans))
    return replace(decision, new=unmerged(kept, new, gold.merges) if kept else new)


def _rulings(project: Project, sentence: int) -> tuple[int, ...]:
    """What was done in Adjudicate since a reviewer last decided the sentence."""
    entries = [one for one in project.ledger.entries(sentence) if one.decision.action != "comment"]
    return tuple(one.decision.id for one in takewhile(lambda one: one.batch.origin == ADJUDICATION, entries[::-1]))


def _amended(project: Project, state: State, edit: Edit) -> tuple[int, ...]:
    if edit.amends is None:
        return ()
    authors = [batch.reviewer for batch, one in state.comments if (one.id, one.action) == (edit.amends, "comment")]
    if not authors:
        raise TopicLensError("That comment has been changed or deleted meanwhile.")
    if authors != [project.reviewer.name] and not project.reviewer.may(Right.OVERRULE):
        raise TopicLensError("Only its author or a lead can change a comment.")
    return edit.amends, *(one for _, old in state.comments if old.id == edit.amends for one in old.cancels)


def _chosen(gold: Gold, edit: Edit, seen: State) -> Annotation:
    chosen = edit.annotation or seen.to_keep
    if edit.topic is not None:
        chosen = retopicked(chosen or Annotation(()), [gold.merges(edit.topic)])
    if edit.amendment is not None:
        chosen = amended(seen.annotation, edit.amendment, gold.merges)
    if chosen is None:
        raise TopicLensError(f"There is no label to keep in {place_of(gold, edit.sentence)}. Choose a topic.")
    if min(chosen.topics, default=0) < 0:
        raise TopicLensError("Choose a topic.")
    if not all(NO_SENTIMENT <= sentiment < len(SENTIMENTS) for sentiment in chosen.sentiments):
        raise TopicLensError(f"A sentiment is one of {', '.join(SENTIMENTS)}.")
    return Annotation.of((gold.merges(topic), sentiment) for topic, sentiment in chosen.pairs())


def _split(gold: Gold, edit: Edit, base: State, imported: State, has_sets: bool) -> Annotation:
    """With one topic a sentence, a split keeps that if one of its parts has it. Else that of most words takes over."""
    text, place = gold.corpus.texts[edit.sentence], place_of(gold, edit.sentence)
    edges = [*(first for first, _ in edit.runs), len(word_offsets(text))]
    if edges[0] != 0 or any(a >= b for a, b in pairwise(edges)):
        raise TopicLensError(f"Those spans do not fit the words of {place}.")
    merged = ((first, gold.merges(topic)) for first, topic in edit.runs)
    runs = [next(same) for _, same in groupby(merged, key=lambda run: run[1])]
    if not (spans := tuple(runs_to_spans(text, runs))):
        raise TopicLensError(f"There are no words to label in {place}.")
    if has_sets:
        annotation = under_spans(base.annotation, base.spans, spans, text)
    elif base.annotation and _share_a_topic(base.annotation, spans):
        annotation = base.annotation
    else:
        annotation = retopicked(base.annotation or Annotation(()), [main_topic(text, spans)])
    # Files may put a span's edge anywhere between two words, so the words decide whether it has moved.
    if not imported.proposed and imported.spans and spans_to_runs(text, imported.spans) == runs:
        return annotation.with_spans(None)
    return annotation.with_spans(spans if len(runs) > 1 else ())


def _switch(
    project: Project,
    kind: Literal["undo", "redo"],
    verb: str,
    find: Callable[[str], Batch | None],
    idempotency_key: str | None,
) -> Batch | None:
    name = project.reviewer.name

    def compose(gold: Gold, db: Connection) -> Batch:
        # With nothing to switch it is logged all the same, or its replay would switch a later batch.
        if (target := find(name)) is None:
            return Batch(name, kind, f"Nothing to {kind}", kind=kind)
        return Batch(name, kind, f"{verb}: {target.description}", kind=kind, target=target.id)

    return project.record(compose, idempotency_key=idempotency_key)
