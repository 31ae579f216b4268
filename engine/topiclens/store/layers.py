"""How the layers of one sentence, its imported annotation and the decisions on it, make its gold."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, main_of
from topiclens.corpus.comparison import CONFLICT, RELABELLING, all_agree, difference
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.spans import Span
from topiclens.store.log import ADJUDICATION, BLIND, Batch, Decision


class Entry(NamedTuple):
    batch: Batch
    decision: Decision

    @property
    def is_remark(self) -> bool:
        """Whether it is a lead's doubt, or withdrawal, in Adjudicate. It leaves even that lead's own decision alone."""
        return self.batch.origin == ADJUDICATION and not self.decision.overrules


class State(NamedTuple):
    """A sentence as it stands."""

    annotation: Annotation | None = None
    """A sentence that is set aside keeps it, but it is not gold."""
    status: str = "unreviewed"
    proposed: Annotation | None = None
    """An imported prediction that nobody has confirmed. It is never gold."""
    standing: tuple[Entry, ...] = ()
    """The decisions that nothing has replaced: at most one of each reviewer."""
    comments: tuple[Entry, ...] = ()
    loose_spans: tuple[Span, ...] = ()
    """Those that the file gives a sentence without an annotation, such as predicted ones."""

    @property
    def label(self) -> int:
        return main_of(self.annotation)

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.annotation.spans or ()) if self.annotation else self.loose_spans

    @property
    def to_keep(self) -> Annotation | None:
        """What Keep would confirm."""
        return self.annotation or self.proposed

    @property
    def is_whole(self) -> bool:
        """Whether a reviewer has said that the sentence is on one topic."""
        return not self.spans and any(one.new and one.new.spans == () for _, one in self.standing)


def opinion(imported: State, decision: Decision) -> Annotation | None:
    """What a decision stands for, with the imported spans if it leaves them. Predicted ones are never taken unasked."""
    if (new := decision.new) is None or new.spans is not None or imported.proposed:
        return new
    return new.with_spans(imported.annotation.spans if imported.annotation else imported.loose_spans or None)


def uncancelled(entries: Sequence[Entry]) -> list[Entry]:
    """Oldest first, as `entries` are. A cancellation that is cancelled itself has no effect."""
    cancelled: set[int] = set()
    kept = []
    for entry in reversed(entries):
        if entry.decision.id not in cancelled:
            cancelled.update(entry.decision.cancels)
            kept.append(entry)
    return kept[::-1]


def in_force(entries: Sequence[Entry]) -> list[Entry]:
    """Those that `resolve` takes: neither cancelled, nor there only to cancel others."""
    kept = uncancelled(entries)
    return [one for one in kept if not (one.decision.action == "clear" and (one.decision.cancels or one.is_remark))]


def resolve(imported: State, entries: Iterable[Entry]) -> State:
    """Apply the decisions that are in force, oldest first.

    A decision replaces its own reviewer's earlier one, and others' only if it overrules. Standing decisions
    that differ are a conflict; until a lead settles it, the last ruling or else the imported label is gold.
    Setting a sentence aside differs from giving it any label.
    """
    standing: dict[tuple[str, bool], Entry] = {}
    comments = []
    for entry in entries:
        if entry.decision.comment:
            comments.append(entry)
        if entry.decision.action == "comment":
            continue
        if entry.decision.overrules:
            standing.clear()
        standing.pop(voice := (entry.batch.reviewer, entry.is_remark), None)
        if entry.decision.action != "clear":
            standing[voice] = entry

    state = imported._replace(standing=tuple(standing.values()), comments=tuple(comments))
    if not standing:
        return state
    decided = [decision for _, decision in standing.values() if decision.action in ("label", "aside")]
    actions = {decision.action for decision in decided}
    if "label" not in actions:
        # Doubt is no reason to lose a correction: "unsure" keeps the annotation that its reviewer saw.
        last, status = (decided[-1], SET_ASIDE) if decided else (state.standing[-1].decision, "unsure")
        loose = () if imported.proposed else imported.spans
        return state._replace(annotation=opinion(imported, last), status=status, loose_spans=loose)
    opinions = [opinion(imported, decision) for decision in decided]
    if len(actions) > 1 or not all_agree(opinions, CONFLICT):
        ruling = next((opinion(imported, one) for one in decided if one.overrules), imported.annotation)
        return state._replace(annotation=ruling, status="conflict")
    agreed = reduce(_completed, reversed(opinions))
    if all(batch.origin == BLIND for batch, one in standing.values() if one.action == "label"):
        agreed = _with_what_was_hidden(agreed, imported.annotation)
    same = not difference(agreed, imported.annotation) or not difference(agreed, imported.proposed) & RELABELLING
    status = "confirmed" if same and imported.status != "changed" else "changed"  # an export may come back
    return state._replace(annotation=agreed, status=status, proposed=None)


def _with_what_was_hidden(answer: Annotation | None, imported: Annotation | None) -> Annotation | None:
    """A blind answer takes away no sentiment on which it is silent. If it agrees, it leaves the topics' order too."""
    if answer is None or imported is None:
        return answer
    known = dict(imported.pairs()) | {topic: one for topic, one in answer.pairs() if one != NO_SENTIMENT}
    topics = imported.topics if set(imported.topics) == set(answer.topics) else answer.topics
    return Annotation.of(((topic, known.get(topic, NO_SENTIMENT)) for topic in topics), answer.spans)


def _completed(later: Annotation | None, earlier: Annotation | None) -> Annotation | None:
    """Of two that agree, the later one, with what only the earlier one says."""
    if later is None or earlier is None:
        return later
    pairs = [*later.pairs(), *earlier.pairs()]
    return Annotation.of(pairs, earlier.spans if later.spans is None else later.spans)
