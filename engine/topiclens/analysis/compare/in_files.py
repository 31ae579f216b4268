"""Gold against a column, an annotator or another file, with no workspace."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.compare.differences import Comparison
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.columns import numbered, said_in, same_topics


class Compared(NamedTuple):
    comparison: Comparison
    topics: list[str]
    """The corpus's, and then those that only the source has."""


def sources_in(corpus: Corpus) -> list[str]:
    """The names of its columns to compare with, and of its annotators."""
    return list(said_in(corpus) | said_in(corpus, "votes"))


def with_source(corpus: Corpus, name: str) -> Compared:
    """`name` is one of `sources_in`."""
    said = (said_in(corpus, "votes") | said_in(corpus))[name]
    return with_labels(corpus, *numbered(said, len(corpus.texts)))


def with_labels(corpus: Corpus, theirs: Annotations, names: list[str]) -> Compared:
    """`names` are those of `theirs`. Topics that differ only in letter case or spacing are one."""
    numbers = {name: number for number, name in enumerate(corpus.topics)}
    for name in names:
        if not same_topics([name], numbers):
            numbers[name] = len(numbers)
    theirs = theirs.renumbered(np.array([*same_topics(names, numbers).values()], np.int64))
    return Compared(Comparison(corpus.annotations, theirs, len(numbers)), list(numbers))
