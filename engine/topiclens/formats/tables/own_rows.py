"""A corpus as the rows of our own table."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

from topiclens.corpus import Corpus
from topiclens.corpus.marks import BESIDE, CHOICES, SET_ASIDE
from topiclens.corpus.metadata import metadata_columns
from topiclens.formats import review
from topiclens.formats.records import tidy, unique_names
from topiclens.formats.tables.cells import as_text
from topiclens.formats.tables.columns import VOTE, named


def rows_of(corpus: Corpus) -> Iterator[list[Any]]:
    """The header, then a row for each sentence. A label that is not gold has a column of its own."""
    extras = corpus.sentence_extras.values()
    aside = [extra for extra in extras if extra.get("status") == SET_ASIDE]
    keys = ["predicted"] * any(extra.get("status") == "predicted" for extra in extras)
    keys += [key for key in review.ALWAYS if any(key in extra for extra in extras)]
    last = [CHOICES] * any(CHOICES in extra for extra in extras)
    last += [BESIDE["label"]] * bool(aside) + [BESIDE["spans"]] * any(extra.get("spans") for extra in aside)
    last += _beyond_main(corpus)
    voters = list(dict.fromkeys(name for extra in extras for name in extra.get("votes") or ()))
    metadata = metadata_columns(corpus)
    own = ["document", "position", "text", "label", *keys, *(VOTE + name for name in voters)]
    titles = {review.GOLD["labels"]: "labels"}
    titles |= {} if named("sentiment", metadata) else {review.GOLD["sentiment"]: "sentiment"}
    yield unique_names([*own, *metadata, *(titles.get(role, role) for role in last)])
    others = zip(*metadata.values(), strict=True) if metadata else repeat(())
    for document in corpus.documents():
        for position, sentence in enumerate(document["sentences"], start=1):
            if "spans" in sentence:
                sentence["spans"] = tidy(sentence)["spans"] or None  # offsets must fit the text as it will be read
            row, votes = review.cells_of(sentence), sentence.get("votes") or {}
            row.setdefault(review.GOLD["labels"], row["label"] and [row["label"]])
            cells = [row["label"], *map(row.get, keys), *map(votes.get, voters), *next(others), *map(row.get, last)]
            yield [document["id"], position, sentence["text"], *map(as_text, cells)]


def _beyond_main(corpus: Corpus) -> list[str]:
    """The columns that its sets of topics and its sentiments need."""
    keys = {"labels", "sentiment", *review.BEYOND_MAIN}
    rows = (review.cells_of(extra) for extra in corpus.sentence_extras.values() if not keys.isdisjoint(extra))
    needed = {role for row in rows for role in row}
    of_gold = {review.GOLD["labels"]: corpus.allows_several, review.GOLD["sentiment"]: corpus.has_sentiment}
    return [role for role in review.BEYOND_MAIN if of_gold.get(role, role in needed)]
