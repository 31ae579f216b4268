"""Metadata: what a file says of a sentence or its document, beside the text and the labels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from topiclens.corpus.marks import BEFORE, BESIDE, CHOICES

if TYPE_CHECKING:
    from topiclens.corpus.corpus import Corpus, Record

OWN_KEYS = frozenset(
    (
        "text",
        "label",
        "labels",
        "spans",
        "votes",
        "vote_spans",
        "status",
        *BEFORE.values(),
        "comment",
        *BESIDE.values(),
        CHOICES,
    )
)
"""The keys of a sentence that TopicLens itself gives a meaning."""


def sentence_metadata(corpus: Corpus, sentence: int) -> Record:
    """The values of a sentence by column, its document's included. Its own win, and empty ones are left out."""
    of_document = corpus.document_extras.get(int(corpus.document_of[sentence]), {})
    return _filled(of_document, document=True) | _filled(corpus.sentence_extras.get(sentence, {}))


def metadata_columns(corpus: Corpus) -> dict[str, list[Any]]:
    """For each column of `sentence_metadata`, the value of every sentence, or None."""
    columns: dict[str, list[Any]] = {}
    for at, extras in corpus.sentence_extras.items():
        for name, value in _filled(extras).items():
            if name not in columns:
                columns[name] = [None] * len(corpus.texts)
            columns[name][at] = value
    for document, extras in corpus.document_extras.items():
        for name, value in _filled(extras, document=True).items():
            if name not in columns:
                columns[name] = [None] * len(corpus.texts)
            for at in corpus.sentences_of(document):
                if columns[name][at] is None:
                    columns[name][at] = value
    return columns


def metadata_key(column: str) -> str:
    """The key that a column's values are kept under: its name, unless TopicLens has another use for that."""
    return f"{column} (column)" if column in OWN_KEYS else column


def _is_own(name: str, extras: Record) -> bool:
    """Most columns that are called `sentiment` or `sources` hold a word or a score, and are the file's own."""
    return name in OWN_KEYS or (name in ("sentiment", "sources") and isinstance(extras[name], dict))


def _filled(extras: Record, document: bool = False) -> Record:
    return {
        metadata_key(name): value
        for name, value in extras.items()
        if (document or not _is_own(name, extras)) and value not in (None, "", [], {})
    }
