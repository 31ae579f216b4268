"""Where a sentence may change topic, and how readily."""

import itertools

import numpy as np
import pytest

from topiclens.corpus.tokens import Tokens
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.clause_scores import Neighbours, clause_scores
from topiclens.models.plus.clauses import FAINT, FIRM, find_clauses
from topiclens.models.plus.transitions import clause_transitions, smooth_weights

SIGNS = {RESTART: "¶", FIRM: "||", FAINT: "|"}


def marked(*texts):
    tokens = Tokens.of(texts)
    clauses, words = find_clauses(tokens), [tokens.vocabulary[word] for word in tokens.ids]
    pieces = zip(clauses.links, itertools.pairwise(clauses.starts), strict=True)
    return " ".join(" ".join([SIGNS[link], *words[first:stop]]) for link, (first, stop) in pieces)


@pytest.mark.parametrize(
    "expected",
    [
        "¶ the speakers are thin , || but the screen is bright and sharp .",
        "¶ the speakers are thin | but the screen is bright",
        "¶ the screen is dim | ( about 200 nits ) | for a new laptop",
        "¶ die tasten sind gut ; || der akku ist schwach",
        "¶ however , the keys are firm , too",
        "¶ it comes in red , green , blue",
        "¶ it reached about 1 , 750 points in our test",
        "¶ the new screen isn ' t so great after all",
        "¶ the old screen broke | so we sent it back",
        "¶ and",
        "¶ , , ,",
    ],
)
def test_cuts_fall_at_marks_and_conjunctions_that_leave_whole_clauses(expected):
    assert marked(expected.strip("¶").replace("|", "")) == expected


def test_a_cut_never_counts_the_words_of_the_next_sentence():
    assert marked("It has three ports,", "and so on", "Fine, it works well") == (
        "¶ it has three ports , ¶ and so on ¶ fine , it works well"
    )


def test_evidence_moves_topics_inside_a_sentence_without_ranking_whole_ones():
    rng = np.random.default_rng(0)
    clauses = find_clauses(Tokens.of(["a b c, d e f g h, i j k", "l m n"]))
    probabilities, words, neighbours = rng.dirichlet(np.ones(3), 2), rng.normal(size=(4, 3)), rng.normal(size=(2, 2, 3))
    without = clause_scores(0 * words, Neighbours(*0 * neighbours), probabilities, clauses)
    scores = clause_scores(words, Neighbours(*neighbours), probabilities, clauses)
    assert np.abs(scores - without)[:3].min() > 0
    np.testing.assert_allclose([scores[:3].sum(axis=0), scores[3]], [without[:3].sum(axis=0), without[3]], atol=1e-5)


def test_loosening_counted_transitions_is_equation_14():
    counts = np.array([[8.0, 2.0], [0.0, 5.0]])
    np.testing.assert_allclose(
        smooth_weights(smooth(counts, 0.5), counts, 3), [[11.5 / 17, 5.5 / 17], [3.5 / 12, 8.5 / 12]]
    )


@pytest.mark.parametrize(
    ("stays", "changes", "firm", "faint"),
    [(50, 50, 0.5, 0.125), (70, 30, 0.18, 0.0162), (100, 0, 0.125, 0.0078125), (0, 0, 0.125, 0.0078125)],
)
def test_the_rate_of_change_inside_sentences_follows_the_rate_between_them(stays, changes, firm, faint):
    transitions = clause_transitions(np.array([[stays, changes], [changes, stays]], float), 1e-9)
    assert transitions[[FIRM, FAINT], 0, 1] == pytest.approx([firm, faint])
