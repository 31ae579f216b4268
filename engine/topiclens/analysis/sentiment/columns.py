"""The doubts by name, as `topiclens audit --only sentiment` and `topiclens.audit` give them."""

from typing import Any

from topiclens.analysis.sentiment.doubts import Doubts
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import SENTIMENTS


def doubt_columns(corpus: Corpus, found: Doubts) -> dict[str, list[Any]]:
    """A cell for each doubt, in their order. `suggested` is a sentiment."""
    sentences = found.sentences.tolist()
    places = zip(sentences, found.starts.tolist(), found.ends.tolist(), strict=True)
    return {
        "label": [corpus.topics[topic] for topic in corpus.labels[found.sentences].tolist()],
        "suggested": [SENTIMENTS[one] for one in found.suggested.tolist()],
        "score": found.score.tolist(),
        "text": [corpus.texts[at] for at in sentences],
        "kind": ["sentiment"] * len(sentences),
        "topic": [corpus.topics[topic] for topic in found.topics.tolist()],
        "sentiment": [SENTIMENTS[one] for one in found.sentiments.tolist()],
        "clause": [corpus.texts[at][start:end] for at, start, end in places],
        "suspect": found.suspect.tolist(),
    }
