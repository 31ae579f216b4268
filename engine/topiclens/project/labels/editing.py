"""Deciding sentences. Each call appends one batch, which one undo takes back."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile
from sqlite3 import Connection
from typing import Literal, NamedTuple

from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import single
from topiclens.corpus.spans import Run, Span, main_topic, runs_to_spans, spans_to_runs
from topiclens.corpus.tokens import word_offsets
from topiclens.errors import TopicLensError
from topiclens.project.origins import ADJUDICATION, BLIND, READER, SAMPLE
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
from topiclens.project.wording import describe, place_of, topic_name
from topiclens.store.layers import State, resolve
from topiclens.store.ledger import Gold
from topiclens.store.log import Batch, Decision

LONGEST_COMMENT = 5000

_Spans = tuple[Span, ...] | None
"""As `Decision.spans`."""


class StaleEditError(TopicLensError):
    """The edit would replace a decision that its reviewer had not been shown."""


class Seen(NamedTuple):
    """What was on the screen, which may be older than the log."""

    label: int
    decisions: Collection[Shown] = ()


@dataclass(frozen=True)
class Edit:
    """What a reviewer asks for one sentence."""

    sentence: int
    action: Literal["label", "spans", "unsure", "aside", "comment", "clear"]
    topic: int | None = None
    """For `label`. None keeps the label as it stands."""
    runs: Sequence[Run] = ()
    """For `spans`. A single run says that the sentence is on one topic."""
    comment: str = ""
    suggested: int = UNLABELLED
    suggestion_visible: bool = False
    amends: int | None = None
    """For `comment`: the id of the comment that it takes the place of. Without a text, it deletes that one."""
    seen: Seen | None = None


def decide(
    project: Project, edits: Sequence[Edit], origin: str = READER, idempotency_key: str | None = None
) -> Batch | None:
    """Record edits as one batch. Returns None if `idempotency_key` says that they are recorded already."""
    is_ruling = origin == ADJUDICATION

    def compose(gold: Gold, _: Connection) -> Batch:
        # In the sample the latest answer counts, whoever gave it.
        overruling = (origin == SAMPLE or (is_ruling and edit.action in ("label", "spans", "aside")) for edit in edits)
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
    state = ledger.answer(at) if origin == SAMPLE else ledger.state(at)
    imported = State(UNLABELLED) if origin == SAMPLE else ledger.imported_state(at)
    seen, unseen = _as_seen(project, edit, origin)
    base = seen
    if origin == BLIND:  # a doubt, or an answer that agrees, must not wipe out what is hidden
        base = resolve(imported, (one for one in state.standing if one.batch.reviewer == name))
    label, spans = _outcome(gold, edit, seen, base, imported)
    for topic in (label, edit.suggested, *(topic for *_, topic in spans or ())):
        topic_name(gold, topic)
    is_remark = edit.action == "comment" or (origin == ADJUDICATION and not overrules)
    cancels = _amended(project, seen, edit) if edit.action == "comment" else _rulings(project, at) if is_remark else ()
    for one in () if edit.action == "comment" else unseen:
        is_repeated = (edit.action, one.action, one.label) == ("label", "label", gold.merges(label))
        is_repeated |= edit.action == one.action == "aside"
        if (cancels if is_remark else overrules or one.reviewer == name) and not is_repeated:
            raise StaleEditError(_changed_meanwhile(gold, at, one, name))
    decision = Decision(
        ledger.keys.key(at),
        "label" if edit.action == "spans" else edit.action,
        single(int(gold.kept_labels[at])),
        single(label, spans),
        edit.comment,
        single(edit.suggested),
        edit.suggestion_visible,
        overrules and edit.action != "comment",
        () if is_remark else replaced(project, state, overrules),
        cancels=cancels,
    )
    return _unmerged(project, gold, at, decision) if gold.merges else decision


def replaced(project: Project, state: State, overrules: bool) -> tuple[int, ...]:
    """The standing decisions that a new one takes the place of."""
    return tuple(one.id for batch, one in state.standing if overrules or batch.reviewer == project.reviewer.name)


def _as_seen(project: Project, edit: Edit, origin: str) -> tuple[State, list[Shown]]:
    """The sentence as the reviewer saw it, and the decisions that stand but were not on the screen."""
    if edit.seen is None:
        return visible_state(project, origin, edit.sentence), []
    merges, (state, imported, *_) = project.ledger.merges, visible_sentence(project, origin, edit.sentence)
    known = {one._replace(label=merges(one.label)) for one in edit.seen.decisions}
    shown = shown_decisions(project.corpus.texts[edit.sentence], state, imported)
    seen = resolve(imported, (entry for entry, one in zip(state.standing, shown, strict=True) if one in known))
    unseen = [one for one in shown if one not in known]
    return seen._replace(label=merges(edit.seen.label), comments=state.comments), unseen


def _changed_meanwhile(gold: Gold, sentence: int, other: Shown, name: str) -> str:
    who = "In another tab, you" if other.reviewer == name else f"Meanwhile {other.reviewer}"
    labelled = "split {}" if other.runs else "gave {} the label {}"
    did = {"label": labelled, "aside": "set aside {}", "unsure": "marked {} unsure"}[other.action]
    return f"{who} {did.format(place_of(gold, sentence), topic_name(gold, other.label))}. Look again, then decide."


def _outcome(gold: Gold, edit: Edit, seen: State, base: State, imported: State) -> tuple[int, _Spans]:
    """The label and the spans that an edit leaves."""
    spans = None if base.spans == imported.spans and not base.is_whole else base.spans
    if edit.action == "spans":
        return _split(gold, edit, base.label, imported)
    if edit.action == "clear":
        return imported.label, None
    if edit.action != "label":
        return base.label, spans
    label = _chosen_label(gold, edit, seen)
    is_unrelated = base.spans and label != base.label and label not in {topic for *_, topic in base.spans}
    return label, () if is_unrelated else spans


def _unmerged(project: Project, gold: Gold, sentence: int, decision: Decision) -> Decision:
    """What a decision leaves as it was goes into the log without the merges, so that they can be taken back."""
    before, text = project.ledger.unmerged(sentence), gold.corpus.texts[sentence]
    kept = before.proposed if before.label == UNLABELLED else before.label
    if gold.merges(kept) == decision.new_label:
        decision = replace(decision, old=single(before.label), new=single(kept, decision.spans))
    if decision.spans is not None and before.spans and gold.merges.spans(before.spans, text) == decision.spans:
        decision = replace(decision, new=single(decision.new_label, before.spans))
    return decision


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


def _chosen_label(gold: Gold, edit: Edit, seen: State) -> int:
    if edit.topic is not None:
        if edit.topic < 0:
            raise TopicLensError("Choose a topic.")
        return gold.merges(edit.topic)
    if (kept := seen.proposed if seen.label == UNLABELLED else seen.label) == UNLABELLED:
        raise TopicLensError(f"There is no label to keep in {place_of(gold, edit.sentence)}. Choose a topic.")
    return kept


def _split(gold: Gold, edit: Edit, label: int, imported: State) -> tuple[int, _Spans]:
    """A split keeps the sentence's label if one of its parts has it. Else the topic of most words takes over."""
    text, place = gold.corpus.texts[edit.sentence], place_of(gold, edit.sentence)
    edges = [*(first for first, _ in edit.runs), len(word_offsets(text))]
    if edges[0] != 0 or any(a >= b for a, b in pairwise(edges)):
        raise TopicLensError(f"Those spans do not fit the words of {place}.")
    merged = ((first, gold.merges(topic)) for first, topic in edit.runs)
    runs = [next(same) for _, same in groupby(merged, key=lambda run: run[1])]
    if not (spans := tuple(runs_to_spans(text, runs))):
        raise TopicLensError(f"There are no words to label in {place}.")
    label = label if label in {topic for *_, topic in spans} else main_topic(text, spans)
    # Files may put a span's edge anywhere between two words, so the words decide whether it has moved.
    if imported.proposed == UNLABELLED and imported.spans and spans_to_runs(text, imported.spans) == runs:
        return label, None
    return label, spans if len(runs) > 1 else ()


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
