"""Sentence keys, which find a sentence again in a later version of its corpus."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from topiclens.corpus.corpus import Corpus


class Key(NamedTuple):
    """Spelt from the version in which the sentence first stood. It keeps its key wherever it moves."""

    document: str
    text_hash: str
    occurrence: int
    """How many identical sentences come before this one in its document."""


class KeyIndex:
    """From sentence numbers to keys and back. A document is hashed when it is first asked about."""

    def __init__(
        self, corpus: Corpus, carried: Mapping[int, Key] | None = None, aliases: Mapping[Key, int] | None = None
    ) -> None:
        """`carried` has the keys that this corpus would spell otherwise. `aliases` are further keys of sentences."""
        self._corpus, self._carried = corpus, carried or {}
        self._elsewhere = {**(aliases or {}), **{key: at for at, key in self._carried.items()}}
        self.document_numbers = {document_id: number for number, document_id in enumerate(corpus.ids)}
        self._keys: dict[int, list[Key]] = {}
        self._sentences: dict[Key, int] = {}

    def key(self, sentence: int) -> Key:
        if sentence in self._carried:
            return self._carried[sentence]
        document = int(self._corpus.document_of[sentence])
        return self._document_keys(document)[sentence - int(self._corpus.starts[document])]

    def find(self, key: Key) -> int | None:
        if key in self._elsewhere:
            return self._elsewhere[key]
        if (sentence := self._sentences.get(key)) is None and key.document in self.document_numbers:
            self._document_keys(self.document_numbers[key.document])
            sentence = self._sentences.get(key)
        return None if sentence in self._carried else sentence

    def find_all(self, documents: list[str], text_hashes: list[str], occurrences: list[int]) -> list[int | None]:
        """`find` for many keys, which are given by their parts."""
        keys: Iterable[Any] = zip(documents, text_hashes, occurrences, strict=True)
        if self._elsewhere:
            return [self.find(Key(*key)) for key in keys]
        for document in self.document_numbers.keys() & documents:
            self._document_keys(self.document_numbers[document])
        return list(map(self._sentences.get, keys))

    def own(self, key: Key) -> Key:
        """The key that pages know a sentence by, for any of its keys."""
        return key if (sentence := self.find(key)) is None else self.key(sentence)

    def document_id(self, key: Key) -> str:
        """The document that has the sentence now, or else the one that first had it."""
        sentence = self.find(key)
        return key.document if sentence is None else self._corpus.ids[self._corpus.document_of[sentence]]

    def _document_keys(self, document: int) -> list[Key]:
        if document not in self._keys:
            keys = list(_spelt(self._corpus.ids[document], self._corpus.texts_of(document)))
            self._sentences.update(zip(keys, self._corpus.sentences_of(document), strict=True))
            self._keys[document] = keys
        return self._keys[document]


def spelt_keys(corpus: Corpus) -> Iterator[Key]:
    """The key that each sentence has if this is the first version."""
    for document_id, (start, stop) in zip(corpus.ids, pairwise(corpus.starts.tolist()), strict=True):
        yield from _spelt(document_id, corpus.texts[start:stop])


def bare_hash(documents: Iterable[Mapping[str, Any]]) -> str:
    """Finds a version again whatever its metadata. Workspaces store it, so it never changes."""
    digest, names = hashlib.sha256(), ("text", "label", "spans", "votes", "status", "comment")
    for document in documents:
        sentences = [[sentence.get(name) for name in names] for sentence in document["sentences"]]
        digest.update(json.dumps([document["id"], sentences]).encode())
    return digest.hexdigest()


def _spelt(document_id: str, texts: list[str]) -> Iterator[Key]:
    seen: dict[str, int] = {}
    for text in texts:
        text_hash = hashlib.sha256(text.encode()).hexdigest()[:16]
        seen[text_hash] = occurrence = seen.get(text_hash, -1) + 1
        yield tuple.__new__(Key, (document_id, text_hash, occurrence))  # in half the time of Key(…)
