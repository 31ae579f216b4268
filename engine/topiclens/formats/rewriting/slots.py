"""What became of each sentence, and of each place where its file names a topic: an opinion, a row or an item."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from topiclens.corpus import Corpus, Record
from topiclens.corpus.records import NOT_GOLD
from topiclens.corpus.said import Pairs, pairs_of
from topiclens.formats.options import Original


class Change(NamedTuple):
    """A sentence of the file, changed or not."""

    rows: list[int]
    imported: Record
    corrected: Record

    @property
    def old(self) -> Pairs | None:
        return gold_of(self.imported)

    @property
    def new(self) -> Pairs | None:
        return gold_of(self.corrected)


def gold_of(sentence: Record) -> Pairs | None:
    return None if sentence.get("status") in NOT_GOLD else pairs_of(sentence)


def changes_of(original: Original, imported: Corpus, corrected: Corpus) -> list[Change]:
    """Sentences that were added since have no rows, and are left out."""
    return list(map(Change, original.rows, _sentences(imported), _sentences(corrected)))


def _sentences(corpus: Corpus) -> Iterator[Record]:
    return (sentence for document in corpus.documents() for sentence in document["sentences"])


def topics_for(had: Sequence[str], topics: Sequence[str], renamed: Mapping[str, str]) -> list[str | None]:
    """For each place that `had` a topic, the one of `topics` that it gets: its own, else a new one, else none."""
    now = [renamed[name] if renamed.get(name) in topics else name for name in had]
    gone = dict.fromkeys(name for name in now if name not in topics)
    swapped = dict(zip(gone, (name for name in topics if name not in now), strict=False))
    return [name if name in topics else swapped.get(name) for name in now]
