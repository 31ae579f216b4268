"""Near copies: documents that differ in spacing or case, or by a small part such as an added line.

Documents are compared by their shingles (Broder, 1997): each word with the two on either side of it in its sentence.
A document is compared with a fixed number of others at most, so the cost grows with the corpus and not with its square.
"""

import hashlib
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topiclens.arrays import Bools, Ints, members, offsets, owners
from topiclens.corpus import Corpus

_OF_THE_SHORTER, _OF_THE_LONGER = 3 / 4, 1 / 3  # how many of their shingles near copies share
_REACH = 2
_PROBES = 16  # a document's lowest shingles, by which it meets others
_SAMPLE = 128  # its lowest shingles, from which the overlap is estimated
_SENTENCES_AT_ONCE, _PAIRS_AT_ONCE = 2_000, 5_000
_THREADS = 2
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LOWER_CASE, _SPACES = bytes(range(256)).lower(), bytes(code for code in range(128) if chr(code).isspace())
_HASH_BITS = 32
_HASH = (1 << _HASH_BITS) - 1


def copy_groups(corpus: Corpus, order: Ints) -> Ints:
    """A number for each document, which it shares with its near copies, and with theirs.

    Groups are numbered as they first appear in `order`. Nothing else about the order of documents matters.
    """
    shingles = _shingles(corpus, order)
    starts = np.searchsorted(shingles, np.arange(len(order) + 1) << _HASH_BITS)
    pairs = _candidates(shingles, starts)
    pieces = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
    with ThreadPoolExecutor(_THREADS) as pool:
        alike = pool.map(lambda piece: piece[_overlap_enough(shingles, starts, piece)], pieces)
        first, second = np.concatenate([_same_letters(corpus, order), *alike]).T
    links = sparse.coo_matrix((np.ones(len(first), bool), (first, second)), (len(order), len(order)))
    groups = np.empty(len(order), np.int64)
    groups[order] = connected_components(links, directed=False)[1]
    return groups


def _same_letters(corpus: Corpus, order: Ints) -> Ints:
    """Shape (pairs, 2): places in `order` whose documents differ only in spacing, case or where sentences end."""
    digests = np.array([hashlib.sha1(_letters(corpus.texts_of(one))).digest() for one in order.tolist()], "S20")
    return _neighbours(digests, np.arange(len(order)))


def _letters(texts: list[str]) -> bytes:
    """Case-folded and without spaces. For ASCII a table does both, in a fraction of the time."""
    joined = "".join([text if text.isascii() else "".join(text.casefold().split()) for text in texts])
    return joined.encode(errors="replace").translate(_LOWER_CASE, _SPACES)


def _shingles(corpus: Corpus, order: Ints) -> Ints:
    """Each document's distinct shingles in ascending order, as its place in `order` followed by a hash."""
    tokens = corpus.tokens
    found, done = np.empty(len(tokens.ids), np.int64), 0
    of_word = np.array([zlib.crc32(word.encode(errors="replace")) + 1 for word in tokens.vocabulary], np.uint64)
    sentences, places = members(corpus.starts, order), owners(offsets(np.diff(corpus.starts)[order]))
    for piece in np.array_split(np.arange(len(sentences)), 1 + len(sentences) // _SENTENCES_AT_ONCE):
        part = tokens.select(sentences[piece])
        is_word = ~part.is_punctuation
        sentence_of = owners(part.starts)[is_word]
        at = np.arange(len(sentence_of)) + _REACH * sentence_of  # with blanks between sentences
        spaced = np.zeros(len(at) + _REACH * (len(piece) + 1), np.uint64)
        spaced[at + _REACH] = of_word[part.ids[is_word]]
        hashes = np.zeros(len(spaced) - 2 * _REACH, np.uint64)
        for step in range(2 * _REACH + 1):
            hashes = (hashes + spaced[step : step + len(hashes)]) * _MIXER
        place = places[piece][sentence_of].astype(np.int64)
        found[done : done + len(at)] = place << _HASH_BITS | (hashes[at] >> np.uint64(_HASH_BITS)).astype(np.int64)
        done += len(at)
    return _distinct(found[:done])


def _candidates(shingles: Ints, starts: Ints) -> Ints:
    """Shape (pairs, 2), the shorter first. Of the documents that share a probe, each meets only the next."""
    probes = _lowest(shingles, starts, np.arange(len(starts) - 1), _PROBES)[0]
    first, second = _neighbours(probes & _HASH, probes >> _HASH_BITS).T
    packed = _distinct(first << _HASH_BITS | second)
    pairs, sizes = np.column_stack([packed >> _HASH_BITS, packed & _HASH]), np.diff(starts)
    return np.take_along_axis(pairs, np.argsort(sizes[pairs], axis=1, kind="stable"), axis=1)


def _overlap_enough(shingles: Ints, starts: Ints, pairs: Ints) -> Bools:
    shorter, longer = pairs.T
    sample, pair_of = _lowest(shingles, starts, shorter, _SAMPLE)
    wanted = longer[pair_of] << _HASH_BITS | sample & _HASH
    is_shared = shingles.take(np.searchsorted(shingles, wanted), mode="clip") == wanted
    share = np.bincount(pair_of, is_shared, len(pairs)) / np.bincount(pair_of, minlength=len(pairs))
    shorter_size, longer_size = (starts[pairs + 1] - starts[pairs]).T
    return np.asarray((share >= _OF_THE_SHORTER) & (share * shorter_size >= _OF_THE_LONGER * longer_size))


def _lowest(shingles: Ints, starts: Ints, documents: Ints, most: int) -> tuple[Ints, Ints]:
    """The `most` lowest shingles of each of `documents`, and for each the index of its document among those."""
    packed = offsets(np.minimum(starts[documents + 1] - starts[documents], most))
    owner = owners(packed)
    return shingles[(starts[documents] - packed[:-1])[owner] + np.arange(len(owner))], owner


def _neighbours(keys: Ints, documents: Ints) -> Ints:
    """Shape (pairs, 2): each of `documents` with the next that has the same key."""
    order = np.argsort(keys, kind="stable")
    same = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
    return np.column_stack([documents[order[same]], documents[order[same + 1]]])


def _distinct(values: Ints) -> Ints:
    """In ascending order. It uses up `values`, and is several times quicker than `np.unique`."""
    values.sort()
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return values[is_first]
