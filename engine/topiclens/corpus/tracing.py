"""Looking in earlier versions of a corpus for the sentences whose keys a later version does not know."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from topiclens.corpus.corpus import Corpus
from topiclens.corpus.keys import Key, KeyIndex
from topiclens.corpus.matching import NOWHERE, Match


class Trace(NamedTuple):
    """A sentence in the last version that had it, and where it may be now."""

    key: Key
    corpus: Corpus
    sentence: int
    place: int
    """`NOWHERE` unless it is certain."""
    candidates: list[int]


def traces(
    lost: Collection[Key],
    earlier: Iterable[tuple[Corpus, KeyIndex]],
    new: Corpus,
    index: KeyIndex,
    known_aliases: Mapping[Key, int],
) -> Iterator[Trace]:
    """Seek the `lost` keys in the `earlier` versions, which come latest first, and match their sentences to `new`."""
    left, versions, aliases = dict.fromkeys(lost), iter(earlier), defaultdict(list)
    for key, at in known_aliases.items():
        aliases[at].append(key)
    while left and (version := next(versions, None)):
        old, keys = version
        found = {key: sentence for key in left if (sentence := keys.find(key)) is not None}
        if not found:
            continue
        match = Match(old, new)
        for key, at in found.items():
            del left[key]
            place = match.places[at]
            # Two sentences that stood side by side in one version are never the same sentence.
            free = [
                one
                for one in (match.candidates(at) if place == NOWHERE else [place])
                if all(keys.find(other) in (None, at) for other in (index.key(one), *aliases[one]))
            ]
            if place != NOWHERE and free:
                aliases[place].append(key)
                yield Trace(key, old, at, place, [])
            else:
                yield Trace(key, old, at, NOWHERE, free)
