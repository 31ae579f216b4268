"""How annotations are spelt in the workspace: one as JSON, and those of a whole corpus as flat arrays."""

import json
from functools import lru_cache

import numpy as np

from topiclens.arrays import offsets
from topiclens.corpus.annotation import Annotation, Annotations


def to_json(annotation: Annotation | None) -> str | None:
    if annotation is None:
        return None
    topics, sentiments, spans = annotation
    given = {"topics": topics, "sentiments": sentiments or None, "spans": spans}
    return json.dumps({name: value for name, value in given.items() if value is not None}, separators=(",", ":"))


@lru_cache(maxsize=4096)  # a long log says the same few things over and over
def from_json(text: str | None) -> Annotation | None:
    if text is None:
        return None
    given = json.loads(text)
    spans = tuple(map(tuple, given["spans"])) if "spans" in given else None
    return Annotation(tuple(given["topics"]), tuple(given.get("sentiments", ())), spans)


def to_blobs(annotations: Annotations) -> tuple[bytes, bytes, bytes]:
    """The sizes, topics and sentiments, as the table `trainings` describes them."""
    sizes = np.where(annotations.is_labelled, annotations.sizes, -1).astype("<i2")
    return sizes.tobytes(), annotations.topics.astype("<i2").tobytes(), annotations.sentiments.astype("i1").tobytes()


def from_blobs(sizes: bytes, topics: bytes, sentiments: bytes) -> Annotations:
    counts = np.frombuffer(sizes, "<i2")
    starts = offsets(np.maximum(counts, 0))
    return Annotations(counts >= 0, starts, np.frombuffer(topics, "<i2"), np.frombuffer(sentiments, "i1"))
