"""Changing a part of an annotation, and keeping its spans and its set of topics in agreement."""

from typing import NamedTuple

from topiclens.corpus.annotation import NO_SENTIMENT, Annotation, Span
from topiclens.corpus.spans import main_topic
from topiclens.store.merges import Merges


class Amendment(NamedTuple):
    """What it does not name stays. With nothing to build on, it builds on no topic."""

    add: tuple[int, ...] = ()
    remove: tuple[int, ...] = ()
    """One topic that is added for one that is removed takes its place."""
    main: int | None = None
    sentiment: tuple[int, int] | None = None
    """A topic and its sentiment, or `NO_SENTIMENT`."""


def amended(annotation: Annotation | None, amendment: Amendment, merges: Merges) -> Annotation:
    before = annotation or Annotation(())
    add, remove = ([merges(topic) for topic in part] for part in (amendment.add, amendment.remove))
    swaps = dict(zip(remove, add, strict=True)) if len(add) == len(remove) == 1 else {}
    topics = [swaps.get(topic, topic) for topic in before.topics if topic in swaps or topic not in remove] + add
    if amendment.main is not None and (main := merges(amendment.main)) in topics:
        topics.insert(0, main)
    after = retopicked(before, topics)
    if amendment.sentiment is None:
        return after
    chosen, sentiment = merges(amendment.sentiment[0]), amendment.sentiment[1]
    return Annotation.of((topic, sentiment if topic == chosen else own) for topic, own in after.pairs())


def retopicked(before: Annotation, topics: list[int]) -> Annotation:
    """A wrong topic is no reason to lose what was felt about it: a topic that is swapped hands on its sentiment."""
    after, own = Annotation(tuple(dict.fromkeys(topics))), dict(before.pairs())
    known = own | {new: own[old] for old, new in _swap(before, after).items()}
    return Annotation.of((topic, known.get(topic, NO_SENTIMENT)) for topic in after.topics)


def spans_within(before: Annotation, after: Annotation, spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Those of a topic that is swapped go with it, and those of one that is removed go. One topic needs no spans."""
    if all(topic in after.topics for *_, topic in spans):
        return spans
    swaps = _swap(before, after)
    moved = ((start, end, swaps.get(topic, topic)) for start, end, topic in spans)
    return tuple(span for span in moved if span[2] in after.topics) if len(after.topics) > 1 else ()


def under_spans(before: Annotation | None, old: tuple[Span, ...], new: tuple[Span, ...], text: str) -> Annotation:
    """The topics of the `new` spans join the set, and one that has lost its spans leaves it."""
    named, main = [topic for *_, topic in new], main_topic(text, new)
    if before is None or not before.topics:
        return Annotation(tuple(dict.fromkeys([main, *named])))
    lost = {topic for *_, topic in old}.difference(named)
    if len(new) == 1 and named[0] not in before.topics and not text[: new[0][0]] + text[new[0][1] :].strip():
        lost = set(before.topics)  # every word was given another topic
    return retopicked(before, [*(topic for topic in before.topics if topic not in lost), *named])


def unmerged(before: Annotation, after: Annotation, merges: Merges) -> Annotation:
    """`after`, with each topic that it has kept of `before` as it was before the merges."""
    shown = dict(Annotation.of((merges(topic), sentiment) for topic, sentiment in before.pairs()).pairs())
    pairs = []
    for topic, sentiment in after.pairs():
        parts = [one for one in before.pairs() if merges(one[0]) == topic] or [(topic, sentiment)]
        pairs += parts if shown.get(topic) == sentiment else [(part, sentiment) for part, _ in parts]
    return Annotation.of(pairs, after.spans)


def _swap(before: Annotation, after: Annotation) -> dict[int, int]:
    gone, come = set(before.topics) - set(after.topics), set(after.topics) - set(before.topics)
    return {gone.pop(): come.pop()} if len(gone) == len(come) == 1 else {}
