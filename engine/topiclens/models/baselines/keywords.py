"""The word-list baseline of Pang, Lee and Vaithyanathan (2002): the topic whose list has the most hits wins."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.tokens import Tokens, split_words
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.models.features import class_totals, learn_vocabulary, sentence_frequency
from topiclens.models.predictions import Decoding
from topiclens.models.settings import Decoder


@dataclass(kw_only=True)
class Keywords(Model):
    """A tie goes to the tied topic with the most training sentences.

    Args:
        word_lists: Words or phrases for each topic, by topic number. Without them, its most correlated words.
        list_length: How many such words a topic gets.
        min_df: Words in fewer training sentences than this are not chosen.
    """

    name = "keywords"

    word_lists: list[list[str]] | None = None
    list_length: int = 7
    min_df: int = 1

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        rows = np.flatnonzero(classes != UNLABELLED)
        self.vocabulary_, counts = learn_vocabulary(corpus.tokens, rows, self.min_df)
        self.sizes_ = np.bincount(classes[rows])
        if self.word_lists is None:
            words, present = list(self.vocabulary_), class_totals(counts.sign(), classes[rows], len(self.sizes_))
            chosen = correlated_words(present, sentence_frequency(counts), self.sizes_, self.list_length)
            self.phrases_ = [[[words[word]] for word in own] for own in chosen]
            return
        given = dict(enumerate(self.word_lists))
        distinct = [dict.fromkeys(tuple(split_words(one)) for one in given.get(j, ())) for j in self.classes_.tolist()]
        self.phrases_ = [[list(phrase) for phrase in own] for own in distinct]
        for word in (word for own in self.phrases_ for phrase in own for word in phrase):
            self.vocabulary_.setdefault(word, len(self.vocabulary_))

    def ties(self, corpus: Corpus) -> Bools:
        """For each sentence, whether several topics have the most hits, be it none."""
        return np.asarray(self._leaders(corpus).sum(axis=1) > 1)

    def _leaders(self, corpus: Corpus) -> Bools:
        tokens = corpus.tokens
        id_of = {word: number for number, word in enumerate(tokens.vocabulary)}
        hits = np.zeros((len(corpus.texts), len(self.phrases_)), np.int32)
        for column, own in enumerate(self.phrases_):
            for phrase in own:
                np.add.at(hits[:, column], _sentences_with(tokens, [id_of.get(word, -1) for word in phrase]), 1)
        return np.asarray(hits == hits.max(axis=1, keepdims=True))

    def _probabilities(self, corpus: Corpus) -> Floats:
        """The topics with the most hits share everything, in proportion to their sizes."""
        shares = self._leaders(corpus) * self.sizes_
        return np.asarray(shares / shares.sum(axis=1, keepdims=True), dtype=np.float32)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        best = self._probabilities(corpus).argmax(axis=1).astype(np.int16)
        return [Decoding(np.repeat(best, corpus.tokens.lengths), best, np.zeros(len(best)))] * len(alphas)

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        return np.repeat(self._probabilities(corpus), corpus.tokens.lengths, axis=0)

    def _word_weights(self) -> Floats:
        """A phrase's one hit is shared among its words."""
        weights = np.zeros((len(self.vocabulary_), len(self.phrases_)), np.float32)
        for column, own in enumerate(self.phrases_):
            for phrase in own:
                np.add.at(weights[:, column], [self.vocabulary_[word] for word in phrase], 1 / len(phrase))
        return weights


def correlated_words(present: Floats, anywhere: Ints, sizes: Ints, most: int) -> list[list[int]]:
    """For each class, the words whose presence in a sentence correlates most with it (φ, the signed root of χ² / n).

    `present[j, k]` of the `sizes[j]` sentences of class j hold word k, and `anywhere[k]` of all sentences do.
    """
    total, size = float(sizes.sum()), sizes[:, None].astype(float)
    spread = np.sqrt(size * (total - size) * anywhere * (total - anywhere))
    phi = (total * present - size * anywhere) / np.maximum(spread, 1)
    return [[word for word in np.argsort(-row, kind="stable")[:most].tolist() if row[word] > 0] for row in phi]


def _sentences_with(tokens: Tokens, phrase: list[int]) -> Ints:
    """The sentence of each occurrence."""
    places = np.flatnonzero(tokens.ids == phrase[0])
    sentences = np.searchsorted(tokens.starts, places, side="right") - 1
    for step, word in enumerate(phrase[1:], start=1):
        goes_on = places + step < tokens.starts[sentences + 1]
        goes_on[goes_on] = tokens.ids[places[goes_on] + step] == word
        places, sentences = places[goes_on], sentences[goes_on]
    return np.asarray(sentences)


def parse_word_lists(text: str, topics: Sequence[str]) -> list[list[str]]:
    """Lines such as `Display: screen, panel, viewing angles`, as `Keywords` takes them."""
    numbers = {topic.strip().casefold(): number for number, topic in enumerate(topics)}
    numbers |= {topic.strip(): number for number, topic in enumerate(topics)}  # two may differ in case alone
    lists: list[list[str]] = [[] for _ in topics]
    for place, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        if not (colons := [at for at, mark in enumerate(line) if mark == ":"]):
            raise TopicLensError(f"Line {place} of the word lists has no colon. Write it as Topic: word, word")
        for colon in reversed(colons):  # a topic's name may hold one
            name = line[:colon].strip()
            if (topic := numbers.get(name, numbers.get(name.casefold()))) is not None:
                lists[topic] += filter(None, map(str.strip, line[colon + 1 :].split(",")))
                break
        else:
            known = ", ".join(topics[:30]) + ", …" * (len(topics) > 30)
            raise TopicLensError(
                f"Line {place} of the word lists names {name!r}, which is none of the topics: {known}."
            )
    if not any(lists):
        raise TopicLensError("The word lists hold no word. Write a line for each topic, as Topic: word, word")
    return lists
