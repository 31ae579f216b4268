"""Labels that are one topic in several spellings."""

import unicodedata
from contextlib import suppress
from dataclasses import replace

import numpy as np

from topiclens.corpus import Corpus, Record
from topiclens.corpus.counts import sentence_counts
from topiclens.corpus.marks import BEFORE, CHOICES, original_of
from topiclens.corpus.said import Pairs, as_keys, as_vote, pairs_of, renamed


def similar_labels(corpus: Corpus) -> list[list[str]]:
    """Groups of topics that differ only in case, spacing or a last full stop, the most frequent gold label first."""
    counts = sentence_counts(corpus)
    groups: dict[str, list[str]] = {}
    for number in np.argsort(-counts, kind="stable"):
        topic = corpus.topics[number]
        folded = unicodedata.normalize("NFKC", topic).casefold().replace("\u200b", "").replace("\ufeff", "")
        groups.setdefault("".join(folded.split()).rstrip("."), []).append(topic)
    return [group for group in groups.values() if len(group) > 1]


def merge_similar_labels(corpus: Corpus) -> Corpus:
    """Give each group of `similar_labels` its first spelling, wherever a sentence names a topic."""
    spelling = {other: first for first, *others in similar_labels(corpus) for other in others}
    if not spelling:
        return corpus
    topics = tuple(topic for topic in corpus.topics if topic not in spelling)
    numbers = [topics.index(spelling.get(topic, topic)) for topic in corpus.topics]
    extras = {at: _respelled(extra, spelling) for at, extra in corpus.sentence_extras.items()}
    return replace(
        corpus.with_annotations(corpus.annotations.renumbered(np.array(numbers)), topics), sentence_extras=extras
    )


def _changed(said: object, spelling: dict[str, str]) -> Pairs | None:
    """None if it names no such topic. A file may have put anything under these keys, and that stays as it is."""
    with suppress(TypeError):
        if any(name in spelling for name, _ in pairs_of(said) or ()):
            return renamed(pairs_of(said), spelling)
    return None


def _respelled(extras: Record, spelling: dict[str, str]) -> Record:
    extras = dict(extras)
    if pairs := renamed(pairs_of(extras), spelling):
        extras.pop("labels", None)
        extras |= as_keys(pairs)
    if before := _changed(original_of(extras), spelling):
        extras.pop(BEFORE["labels"], None)
        extras |= {BEFORE[key]: value for key, value in as_keys(before).items()}
    if extras.get("spans"):
        extras["spans"] = [[start, end, spelling.get(topic, topic)] for start, end, topic in extras["spans"]]
    for key in ("votes", "sources"):
        if isinstance(given := extras.get(key), dict):
            extras[key] = given | {who: as_vote(new) for who, one in given.items() if (new := _changed(one, spelling))}
    if isinstance(choices := extras.get(CHOICES), list):
        extras[CHOICES] = [_respelled(one, spelling) if isinstance(one, dict) else one for one in choices]
    return extras
