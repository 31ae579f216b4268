"""Sentence keys, which find a sentence again in a later version of its corpus."""

import hashlib
from collections import Counter
from typing import NamedTuple

from topiclens.corpus.corpus import Corpus


class Key(NamedTuple):
    document: str
    text_hash: str
    occurrence: int
    """How many identical sentences come before this one in its document."""


class KeyIndex:
    """From sentence numbers to keys and back. A document is hashed when it is first asked about."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.document_numbers = {document_id: number for number, document_id in enumerate(corpus.ids)}
        self._keys: dict[int, list[Key]] = {}
        self._sentences: dict[Key, int] = {}

    def key(self, sentence: int) -> Key:
        document = int(self._corpus.document_of[sentence])
        return self._document_keys(document)[sentence - int(self._corpus.starts[document])]

    def find(self, key: Key) -> int | None:
        if key.document in self.document_numbers:
            self._document_keys(self.document_numbers[key.document])
        return self._sentences.get(key)

    def _document_keys(self, document: int) -> list[Key]:
        if document not in self._keys:
            sentences = self._corpus.sentences_of(document)
            seen: Counter[str] = Counter()
            keys = []
            for at in sentences:
                text_hash = hashlib.sha256(self._corpus.texts[at].encode()).hexdigest()[:16]
                keys.append(Key(self._corpus.ids[document], text_hash, seen[text_hash]))
                seen[text_hash] += 1
            self._sentences.update(zip(keys, sentences, strict=True))
            self._keys[document] = keys
        return self._keys[document]
