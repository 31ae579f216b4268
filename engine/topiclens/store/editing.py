"""What a reviewer can do. Each call appends one batch, which one undo takes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from sqlite3 import Connection
from typing import Literal

import numpy as np

from topiclens.corpus import UNLABELLED
from topiclens.corpus.spans import Run, main_topic, runs_to_spans
from topiclens.corpus.tokens import word_offsets
from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.store import imports
from topiclens.store.layers import Entry, State, resolve
from topiclens.store.ledger import Gold, Ledger
from topiclens.store.log import ADJUDICATION, BLIND, SAMPLE, Batch, Decision, TopicEdit

_LONGEST_TOPIC_NAME = 200


@dataclass(frozen=True)
class Edit:
    """What a reviewer asks for one sentence."""

    sentence: int
    action: Literal["label", "spans", "unsure", "comment", "clear"]
    topic: int | None = None
    """For `label`. None keeps the label as it stands."""
    runs: Sequence[Run] = ()
    """For `spans`. A single run says that the sentence is on one topic."""
    comment: str = ""
    suggested: int = UNLABELLED
    suggestion_visible: bool = False


@dataclass(frozen=True)
class Editor:
    ledger: Ledger
    reviewer: str

    def decide(self, edits: Sequence[Edit], origin: str = "reader", receipt: str | None = None) -> Batch | None:
        """Record edits as one batch. Returns None if `receipt` says that they are recorded already."""

        def compose(gold: Gold, db: Connection) -> Batch:
            decisions = [self._decision(gold, edit, origin, origin == ADJUDICATION) for edit in edits]
            return Batch(self.reviewer, origin, _describe(gold, decisions, origin), decisions)

        return self.ledger.record(compose, receipt)

    def relabel(self, sentences: Sequence[int], topic: int, protect_reviewed: bool = True) -> int:
        """Give many sentences one label, over anyone's decisions unless those are protected. Returns how many."""

        def compose(gold: Gold, db: Connection) -> Batch:
            chosen = [at for at in sentences if not (protect_reviewed and gold.reviewed[at])]
            if not chosen:
                raise TopicLensError("There is no sentence left to relabel.")
            decisions = [self._decision(gold, Edit(at, "label", topic), "bulk", True) for at in chosen]
            return Batch(self.reviewer, "bulk", _describe(gold, decisions, "bulk"), decisions)

        return self._count(compose)

    def revert(self, batch: Batch, decision: Decision, overrules: bool = False) -> None:
        """Put a sentence back as it was just before `decision`, by a new decision."""
        if (at := self.ledger.keys.find(decision.key)) is None:
            raise TopicLensError("That sentence is not in the current version of the corpus.")
        if batch.origin == SAMPLE or decision.action == "comment":
            raise TopicLensError("That entry changed no label, so there is nothing to revert.")

        def compose(gold: Gold, db: Connection) -> Batch:
            earlier = [entry for entry in self.ledger.entries(at) if entry.decision.id < decision.id]
            before, state = resolve(self.ledger.imported_state(at), earlier), self.ledger.state(at)
            standing = [entry for entry in before.standing if overrules or entry.batch.reviewer == self.reviewer]
            cleared = Decision(decision.key, "clear", state.label, self.ledger.imported_state(at).label)
            restored = replace(
                standing[-1].decision if standing else cleared,
                old_label=state.label,
                comment="",
                overrules=overrules,
                replaces=self._replaced(state, overrules),
            )
            return Batch(self.reviewer, "revert", f"Reverted {_place(gold, at)}", [restored])

        self.ledger.record(compose)

    def undo(self, receipt: str | None = None) -> Batch | None:
        """Switch off this reviewer's latest batch. The result's `target` is None if there was none."""
        return self._switch("undo", "Undid", self.ledger.next_undo, receipt)

    def redo(self, receipt: str | None = None) -> Batch | None:
        return self._switch("redo", "Redid", self.ledger.next_redo, receipt)

    def add_topic(self, name: str) -> int:
        name = _topic_name(name)

        def compose(gold: Gold, db: Connection) -> Batch:
            names = gold.corpus.topics
            if name in names and gold.offered[names.index(name)]:
                raise TopicLensError(f"There is already a topic called {name!r}.")
            if name not in names and name in self.ledger.source.topics:
                raise TopicLensError(f"{name!r} is the imported name of a topic that has been renamed.")
            if name not in names and len(names) >= limits.TOPICS:
                raise TopicLensError(f"A corpus can have at most {limits.TOPICS:,} topics.")
            topic = names.index(name) if name in names else imports.add_topic(db, self.ledger.version.corpus, name)
            return Batch(self.reviewer, "topics", f"Added the topic {name}", [], [TopicEdit(topic, name, True)])

        self.ledger.record(compose)
        return self.ledger.gold().corpus.topics.index(name)

    def rename_topic(self, topic: int, name: str) -> None:
        name = _topic_name(name)

        def compose(gold: Gold, db: Connection) -> Batch:
            # Imported names stay taken, or a newer version of the file would be read into the wrong topic.
            if name in gold.corpus.topics or self.ledger.version.topic_numbers.get(name, topic) != topic:
                raise TopicLensError(f"The name {name!r} is or was another topic's. To join two topics, merge them.")
            description = f"Renamed the topic {_name(gold, topic)} to {name}"
            return Batch(self.reviewer, "topics", description, [], [TopicEdit(topic, name, True)])

        self.ledger.record(compose)

    def merge_topics(self, topic: int, into: int, leave_out: Sequence[int] = (), protect_reviewed: bool = True) -> int:
        """Relabel the sentences and spans of `topic`, which is withdrawn once none is left. Returns how many."""
        if topic == into:
            raise TopicLensError("Choose two different topics to merge.")

        def compose(gold: Gold, db: Connection) -> Batch:
            decisions = []
            for at in np.setdiff1d(self.ledger.sentences_with(topic), leave_out).tolist():
                if not (protect_reviewed and gold.reviewed[at]):
                    state = self.ledger.state(at)
                    label = into if state.label == topic else state.label
                    spans = tuple((start, end, into if one == topic else one) for start, end, one in state.spans)
                    key, replaces = self.ledger.keys.key(at), self._replaced(state, True)
                    decisions.append(
                        Decision(key, "label", state.label, label, spans or None, overrules=True, replaces=replaces)
                    )
            description = f"Merged the topic {_name(gold, topic)} into {_name(gold, into)}"
            return Batch(self.reviewer, "topics", description, decisions, [TopicEdit(topic, _name(gold, topic), False)])

        return self._count(compose)

    def _count(self, compose: Callable[[Gold, Connection], Batch]) -> int:
        batch = self.ledger.record(compose)
        return len(batch.decisions) if batch else 0

    def _switch(
        self, kind: Literal["undo", "redo"], verb: str, find: Callable[[str], Batch | None], receipt: str | None
    ) -> Batch | None:
        def compose(gold: Gold, db: Connection) -> Batch:
            # With nothing to switch it is logged all the same, or its replay would switch a later batch.
            if (target := find(self.reviewer)) is None:
                return Batch(self.reviewer, kind, f"Nothing to {kind}", kind=kind)
            return Batch(self.reviewer, kind, f"{verb}: {target.description}", kind=kind, target=target.id)

        return self.ledger.record(compose, receipt)

    def _replaced(self, state: State, overrules: bool) -> tuple[int, ...]:
        return tuple(one.id for batch, one in state.standing if overrules or batch.reviewer == self.reviewer)

    def _starting_point(self, state: State, sentence: int, origin: str) -> State:
        """What the edit builds on: the reviewer's own decision, else what the reviewer could see."""
        own: list[Entry] = [entry for entry in state.standing if entry.batch.reviewer == self.reviewer]
        if origin != SAMPLE and (origin == BLIND or (own and origin != ADJUDICATION)):
            return resolve(self.ledger.imported_state(sentence), own)
        return state

    def _decision(self, gold: Gold, edit: Edit, origin: str, overrules: bool) -> Decision:
        at = edit.sentence
        state = self.ledger.answer(at) if origin == SAMPLE else self.ledger.state(at)
        base = self._starting_point(state, at, origin)
        label = base.label
        spans = base.standing[-1].decision.spans if base.standing and base.status != "conflict" else None
        if edit.action == "label":
            kept = base.proposed if base.label == UNLABELLED else base.label
            label = kept if edit.topic is None else edit.topic
            if label == UNLABELLED:
                raise TopicLensError(f"There is no label to keep in {_place(gold, at)}. Choose a topic.")
            if base.spans and label != base.label and label not in {topic for *_, topic in base.spans}:
                spans = ()
        elif edit.action == "spans":
            text = gold.corpus.texts[at]
            edges = [*(first for first, _ in edit.runs), len(word_offsets(text))]
            if edges[0] != 0 or any(a >= b for a, b in pairwise(edges)):
                raise TopicLensError(f"Those spans do not fit the words of {_place(gold, at)}.")
            if not (spans := tuple(runs_to_spans(text, edit.runs))):
                raise TopicLensError(f"There are no words to label in {_place(gold, at)}.")
            topics = {topic for *_, topic in spans}
            label = label if label in topics else main_topic(text, spans)
            spans = spans if len(edit.runs) > 1 else ()
        elif edit.action == "clear":
            label, spans = self.ledger.imported_state(at).label, None
        for topic in (label, edit.suggested, *(topic for *_, topic in spans or ())):
            _name(gold, topic)
        if edit.topic is not None and edit.topic < 0:
            raise TopicLensError("Choose a topic.")
        return Decision(
            self.ledger.keys.key(at),
            "label" if edit.action == "spans" else edit.action,
            int(gold.corpus.labels[at]),
            label,
            spans,
            edit.comment,
            edit.suggested,
            edit.suggestion_visible,
            overrules or origin == SAMPLE,
            () if edit.action == "comment" else self._replaced(state, overrules or origin == SAMPLE),
        )


def _name(gold: Gold, topic: int) -> str:
    if not UNLABELLED <= topic < len(gold.corpus.topics):
        raise TopicLensError(f"This corpus has no topic number {topic}.")
    return gold.corpus.topics[topic] if topic != UNLABELLED else "no label"


def _topic_name(name: str) -> str:
    if not 0 < len(name.strip()) <= _LONGEST_TOPIC_NAME:
        raise TopicLensError(f"A topic needs a name of 1 to {_LONGEST_TOPIC_NAME} characters.")
    return name.strip()


def _place(gold: Gold, sentence: int) -> str:
    document = gold.corpus.document_of[sentence]
    return f"sentence {sentence - gold.corpus.starts[document] + 1} of {gold.corpus.ids[document]}"


def _describe(gold: Gold, decisions: Sequence[Decision], origin: str) -> str:
    """Such as "Labelled 3 sentences of r1 as Display"."""
    first, documents = decisions[0], {decision.key.document for decision in decisions}
    what = f"{len(decisions):,} sentences" if len(decisions) > 1 else "a sentence"
    what += f" of {first.key.document}" if len(documents) == 1 else f" in {len(documents):,} documents"
    if first.action != "label":
        wording = {"unsure": "Marked {} unsure", "comment": "Commented on {}", "clear": "Reset {}"}
        return wording[first.action].format(what)
    if first.spans:
        return f"Split {what}"
    # In a blind review, "kept" would give the hidden label away.
    if origin not in (SAMPLE, BLIND) and all(one.old_label == one.new_label for one in decisions):
        return f"Kept {what}"
    labels = {decision.new_label for decision in decisions}
    return f"Labelled {what}" + (f" as {_name(gold, first.new_label)}" if len(labels) == 1 else "")
