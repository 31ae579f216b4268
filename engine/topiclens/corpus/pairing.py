"""Another file's labels, put on the sentences of a corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints
from topiclens.corpus.annotation import Annotations
from topiclens.corpus.corpus import Corpus
from topiclens.corpus.matching import NOWHERE, Match
from topiclens.corpus.said import annotation_of


class Paired(NamedTuple):
    annotations: Annotations
    """For the corpus's sentences, in the file's topics."""
    unmatched: Ints
    """The file's labelled sentences that have no certain place."""
    is_predicted: bool
    """Whether the file says that its labels are predictions."""


def paired(corpus: Corpus, file: Corpus) -> Paired:
    """Matched as a newer version is. A file may hold just a sample, so a text that stands once in each is enough."""
    places = list(Match(file, corpus).places)
    if NOWHERE in places:
        here, there, taken = _only_once(corpus.texts), _only_once(file.texts), set(places)
        for text, at in there.items():
            if places[at] == NOWHERE and text in here and here[text] not in taken:
                places[at] = here[text]
    numbers = {name: number for number, name in enumerate(file.topics)}
    proposed = ((at, one) for at, one in file.sentence_extras.items() if one.get("status") == "predicted")
    predictions = {at: guess for at, one in proposed if (guess := annotation_of(one, numbers))}
    said = file.annotations.replaced(predictions)
    unmatched = np.flatnonzero(said.is_labelled & (np.array(places) == NOWHERE))
    is_predicted = 2 * len(predictions) > np.count_nonzero(said.is_labelled)
    return Paired(moved(said, places, len(corpus.texts)), unmatched, bool(is_predicted))


def moved(annotations: Annotations, places: Sequence[int], length: int) -> Annotations:
    """For `length` other sentences, where sentence `s` has become `places[s]`, or is `NOWHERE`."""
    to = np.asarray(places)
    origins = np.full(length, NOWHERE)
    origins[to[to != NOWHERE]] = np.flatnonzero(to != NOWHERE)
    return annotations.select(np.maximum(origins, 0)).only(origins != NOWHERE)


def _only_once(texts: Sequence[str]) -> dict[str, int]:
    """The place of each text that is not repeated, whatever its spacing."""
    spaced = [" ".join(text.split()) for text in texts]
    times = Counter(spaced)
    return {text: at for at, text in enumerate(spaced) if times[text] == 1}
