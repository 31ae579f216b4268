"""Finding documents and sentences."""

import re
from dataclasses import dataclass

import numpy as np

from topiclens.analysis.topics.passages import Passages, Place
from topiclens.arrays import Bools, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import UNLABELLED, Annotations
from topiclens.corpus.tokens import is_unspaced, split_words

NO_TOPIC = -2
"""In the place of a topic that is searched for."""


def _containing(corpus: Corpus, text: str) -> Bools:
    if is_unspaced(text):  # where its words end depends on what stands around them
        wanted = _bare(text)
        return np.array([wanted in _bare(sentence) for sentence in corpus.texts], dtype=bool)
    from topiclens.analysis.phrases import sentences_containing  # numba is slow to import, and a page need not wait

    return sentences_containing(corpus.tokens, text)


def _bare(text: str) -> str:
    return "".join(text.split()).casefold()


def documents_matching(corpus: Corpus, text: str, among: Bools | None = None) -> Ints:
    """The documents with `text` in their id, then those with it in a sentence. Only sentences `among` count."""
    among = np.ones(len(corpus.texts), dtype=bool) if among is None else among
    has_any = np.logical_or.reduceat(among, corpus.starts[:-1])
    if not text:
        return np.flatnonzero(has_any)
    by_id = has_any & [text.casefold() in document_id.casefold() for document_id in corpus.ids]
    by_text = np.logical_or.reduceat(_containing(corpus, text) & among, corpus.starts[:-1])
    return np.concatenate([np.flatnonzero(by_id), np.flatnonzero(by_text & ~by_id)])


def words_found(sentence: str, text: str) -> list[int]:
    """The numbers of the words of `sentence` in which a search finds `text`."""
    if not text.strip():
        return []
    if is_unspaced(text):
        words = split_words(sentence)
        word_of = [number for number, word in enumerate(words) for _ in word.casefold()]
        matches = re.finditer(re.escape(_bare(text)), "".join(words).casefold())
        return sorted({word for match in matches for word in word_of[match.start() : match.end()]})
    parts = split_words(text)
    # With one space between words on both sides, a match may still begin and end inside a word.
    wanted, spaced = " ".join(parts).casefold(), " ".join(split_words(sentence)).casefold()
    firsts = (spaced.count(" ", 0, match.start()) for match in re.finditer(re.escape(wanted), spaced))
    return sorted({first + word for first in firsts for word in range(len(parts))})


@dataclass(frozen=True)
class Query:
    """Sentences must meet every part that is given."""

    text: str = ""
    gold: int | None = None
    predicted: int | None = None
    place: Place | None = None
    """Where in its document the sentence's passage stands."""


def _having(annotations: Annotations, topic: int) -> Bools:
    """Any topic of a set counts."""
    if topic == NO_TOPIC:
        return np.asarray(annotations.is_labelled & (annotations.sizes == 0))
    return ~annotations.is_labelled if topic == UNLABELLED else annotations.has(topic)


def find_sentences(corpus: Corpus, query: Query, predicted: Annotations | None, among: Bools | None = None) -> Ints:
    """Of those that `among` marks, in reading order. Without predictions, none matches a predicted topic."""
    found = _containing(corpus, query.text) if query.text else np.ones(len(corpus.texts), dtype=bool)
    for wanted, values in ((query.gold, corpus.annotations), (query.predicted, predicted)):
        if wanted is not None:
            found &= values is not None and _having(values, wanted)
    if among is not None:
        found &= among
    if query.place is not None:
        passages = Passages.of(corpus)
        found &= np.repeat(passages.places == query.place, passages.lengths)
    return np.flatnonzero(found)
