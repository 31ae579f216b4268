"""Where inside a sentence the topic may change."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Ints, offsets
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import CLAUSE_WORDS, Tokens, word_offsets
from topiclens.models.plus.chain import RESTART

FIRM, FAINT = 1, 2
"""The links of a clause that follows a mark such as a comma, and of one with only a conjunction or a bracket."""

_NO_CUT = -1
# After these, "so" says how much and opens no clause. The "t" is that of "isn't".
_BEFORE_DEGREE = frozenset(
    {"am", "is", "are", "was", "were", "be", "been", "being", "not", "t", "s", "m", "re", "isnt", "never", "just"}
    | {"look", "looks", "feel", "feels", "felt", "seem", "seems", "sounds", "get", "gets", "got", "became"}
)


class Clauses(NamedTuple):
    starts: Ints
    """Offsets into the words."""
    links: Ints
    """How each clause joins the one before. The first of a sentence has `RESTART`."""
    sentence_starts: Ints
    """Offsets into the clauses."""


def find_clauses(tokens: Tokens, fewest_words: int = CLAUSE_WORDS) -> Clauses:
    """Cut at marks and conjunctions, firm cuts first, wherever that leaves a few words on either side."""
    words_before = offsets(~tokens.is_punctuation)
    links = np.full(len(tokens.ids) + 1, _NO_CUT, np.int8)
    links[tokens.starts] = RESTART
    for link, cuts in zip((FIRM, FAINT), _possible_cuts(tokens), strict=True):
        made = np.flatnonzero(links != _NO_CUT)
        following = np.searchsorted(made, cuts, side="right")
        previous = np.maximum(made[following - 1], np.concatenate([[0], cuts])[:-1])
        before, after = np.diff(words_before[np.array([previous, cuts, made[following]])], axis=0)
        links[cuts[(before >= fewest_words) & (after >= fewest_words)]] = link
    starts = np.flatnonzero(links != _NO_CUT)
    return Clauses(starts, links[starts[:-1]], np.flatnonzero(links[starts] == RESTART))


def clause_texts(corpus: Corpus, clauses: Clauses) -> tuple[Ints, list[str]]:
    """The clauses that are less than their whole sentence, and their texts."""
    counts, texts = np.diff(clauses.sentence_starts), []
    firsts = (clauses.starts[:-1] - np.repeat(corpus.tokens.starts[:-1], counts)).tolist()
    for sentence in np.flatnonzero(counts > 1).tolist():
        text, words = corpus.texts[sentence], word_offsets(corpus.texts[sentence])
        cuts = [words[first][0] for first in firsts[slice(*clauses.sentence_starts[sentence : sentence + 2])]]
        texts += [text[start:stop].strip() for start, stop in pairwise([*cuts, len(text)])]
    return np.flatnonzero(np.repeat(counts > 1, counts)), texts


def _possible_cuts(tokens: Tokens) -> tuple[Ints, Ints]:
    """The words that could open a clause: firmly, and faintly."""
    opens, closes, is_number = map(tokens.where, ("(".__eq__, ")".__eq__, str.isdigit))
    is_mark = tokens.is_clause_mark & ~opens & ~closes
    is_mark[1:-1] &= ~(is_number[:-2] & is_number[2:])  # 1,750 or 16:9
    is_degree = tokens.where(_BEFORE_DEGREE.__contains__)[:-1] & tokens.where("so".__eq__)[1:]
    is_faint = closes[:-1] | ((opens | tokens.is_conjunction)[1:] & ~is_degree)
    return 1 + np.flatnonzero(is_mark[:-1]), 1 + np.flatnonzero(is_faint)
