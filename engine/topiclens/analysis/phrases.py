"""Finding a text among millions of sentences, by way of their words."""

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus.tokens import Tokens, split_words
from topiclens.models.numerics.kernels import kernel

_MOST_WORDS = 63  # each has a bit of an integer; a longer text is found by its beginning


def sentences_containing(tokens: Tokens, text: str) -> Bools:
    """For each sentence, whether it holds `text`, whatever the letter case and the spacing between words.

    The text may begin and end inside a word.
    """
    parts = [word.casefold() for word in split_words(text)[:_MOST_WORDS]]
    vocabulary, found = [word.casefold() for word in tokens.vocabulary], np.zeros(len(tokens.starts) - 1, dtype=bool)
    _match(tokens.ids, tokens.starts, _fitting_places(vocabulary, parts), 1 << len(parts) - 1, found)
    return found


def _fitting_places(vocabulary: list[str], parts: list[str]) -> Ints:
    """For each word, bit `n` says whether it can stand for `parts[n]`."""
    if len(parts) == 1:
        return np.array([parts[0] in word for word in vocabulary], np.int64)
    inner: dict[str, int] = {}
    for place, part in enumerate(parts[1:-1], start=1):
        inner[part] = inner.get(part, 0) | 1 << place
    first, last, top = parts[0], parts[-1], len(parts) - 1
    places = [word.endswith(first) | inner.get(word, 0) | word.startswith(last) << top for word in vocabulary]
    return np.array(places, np.int64)


@kernel
def _match(ids: Ints, starts: Ints, places: Ints, last_place: int, found: Bools) -> None:
    """Shift-And (Baeza-Yates and Gonnet): bit `n` of `matched` says that the parts up to `n` end at this word."""
    for sentence in range(len(found)):
        matched = ever = 0
        for at in range(np.uint64(starts[sentence]), np.uint64(starts[sentence + 1])):  # unsigned: no check for < 0
            matched = (matched << 1 | 1) & places[np.uint32(ids[at])]
            ever |= matched
        found[sentence] = ever & last_place != 0
