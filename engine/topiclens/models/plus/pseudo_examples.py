"""A topic's name and its description as training examples: all that a model has before the first label."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens

_MOST_EXAMPLES = 12
_FEWEST_LETTERS = 3  # a name such as "B" or "14" says nothing


def name_as_words(topic: str) -> str:
    """A topic's name as words: "Build/Case" and "customerService" as "Build Case" and "customer Service"."""
    return re.sub(r"[_/]+|(?<=[a-z])(?=[A-Z])", " ", topic)


def pseudo_examples_of(topic: str, descriptions: Mapping[str, str] | None) -> list[str]:
    """The name, then each line or sentence of the topic's description."""
    parts = [name_as_words(topic), *re.split(r"\n|(?<=[.;!?])\s", (descriptions or {}).get(topic, ""))]
    return [part.strip() for part in parts if sum(map(str.isalpha, part)) >= _FEWEST_LETTERS][:_MOST_EXAMPLES]


def with_pseudo_examples(corpus: Corpus, classes: Ints, pseudo: list[list[str]]) -> tuple[Corpus, Ints]:
    """The corpus and its classes, followed by each class's pseudo-examples as documents of one sentence."""
    texts = [text for own in pseudo for text in own]
    their_classes = np.repeat(np.arange(len(pseudo)), [len(own) for own in pseudo])
    starts = np.r_[corpus.starts, len(corpus.texts) + 1 + np.arange(len(texts))]
    longer = replace(corpus, ids=[""] * (len(starts) - 1), starts=starts, texts=[*corpus.texts, *texts])
    vars(longer)["tokens"] = _joined(corpus.tokens, Tokens.of(texts))
    return longer, np.r_[classes, their_classes]


def _joined(first: Tokens, second: Tokens) -> Tokens:
    number = {word: at for at, word in enumerate(first.vocabulary)}
    ids = np.array([number.setdefault(word, len(number)) for word in second.vocabulary], np.int32)[second.ids]
    return Tokens(np.r_[first.ids, ids], np.r_[first.starts, first.starts[-1] + second.starts[1:]], list(number))
