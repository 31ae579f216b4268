"""Merged topics: a mapping that every label goes through, wherever it comes from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus import UNLABELLED
from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.corpus.spans import Span
from topiclens.store.log import Batch, Decision


@dataclass(frozen=True)
class Merges:
    """Call it with a topic, for the topic that it counts as."""

    into: dict[int, int] = field(default_factory=dict)
    """For each topic that is merged away, a topic that is not."""
    batches: dict[int, Batch] = field(default_factory=dict, compare=False)
    """The merge of each of them."""

    @classmethod
    def of(cls, batches: Iterable[Batch]) -> "Merges":
        """From the batches that are not undone, oldest first. A merge that a redo has made circular does nothing."""
        into: dict[int, int] = {}
        made = {}
        for batch in batches:
            for topic, _, _, target in batch.topic_edits:
                if target is not None and topic not in into and (target := into.get(target, target)) != topic:
                    into = {one: target if other == topic else other for one, other in into.items()} | {topic: target}
                    made[topic] = batch
        return cls(into, made)

    def __bool__(self) -> bool:
        return bool(self.into)

    def __hash__(self) -> int:
        return hash(frozenset(self.into.items()))

    def __call__(self, topic: int) -> int:
        return self.into.get(topic, topic)

    def labels(self, labels: Ints) -> Ints:
        if not self.into:
            return labels
        count = max(int(labels.max(initial=0)), *self.into) + 1
        return np.array([*map(self, range(count)), UNLABELLED], dtype=labels.dtype)[labels]

    def annotations(self, annotations: Annotations) -> Annotations:
        if not self.into:
            return annotations
        return annotations.renumbered(self.labels(np.arange(int(annotations.topics.max(initial=0)) + 1)))

    def spans(self, spans: tuple[Span, ...], text: str) -> tuple[Span, ...]:
        """Neighbours that come to share a topic are joined. None is left if one of them would fill the sentence."""
        if not any(topic in self.into for *_, topic in spans):
            return spans
        joined = [(*spans[0][:2], self(spans[0][2]))]
        for (start, end, topic), (_, last_end, last_topic) in zip(spans[1:], spans, strict=False):
            touches = last_end <= start and not text[last_end:start].strip()
            if touches and topic != last_topic and self(topic) == self(last_topic):
                start = joined.pop()[0]
            joined.append((start, end, self(topic)))
        [(start, end, _), *others] = joined
        return () if len(spans) > 1 and not others and not (text[:start] + text[end:]).strip() else tuple(joined)

    def annotation(self, annotation: Annotation | None, text: str) -> Annotation | None:
        if annotation is None or not self.into:
            return annotation
        pairs = ((self(topic), sentiment) for topic, sentiment in annotation.pairs())
        return Annotation.of(pairs, annotation.spans and self.spans(annotation.spans, text))

    def decision(self, decision: Decision, text: str) -> Decision:
        old, new, suggested = (self.annotation(one, text) for one in (decision.old, decision.new, decision.suggested))
        return replace(decision, old=old, new=new, suggested=suggested)
