from itertools import combinations, permutations

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.helpers import opened
from topiclens import read_corpus
from topiclens.analysis.quality.agreement import Ratings
from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.project.team.sources import ratings
from topiclens.store.workspace import Workspace


def ratings_of(table, n_topics):
    """From a table of raters by sentences, with NaN where there is no label."""
    raters, sentences = np.nonzero(~np.isnan(table))
    return Ratings(
        list("abcd"), raters, sentences, Annotations.of_labels(table[raters, sentences].astype(int)), n_topics
    )


def check_against_libraries(rated, table):
    for topic in (None, *range(rated.n_topics)):
        seen = table if topic is None else np.where(np.isnan(table), np.nan, table == topic)
        assert rated.alpha(topic).value == pytest.approx(krippendorff.alpha(seen, level_of_measurement="nominal"))
        for pair in combinations(range(len(table)), 2):
            one, other = seen[list(pair)][:, ~np.isnan(seen[list(pair)]).any(axis=0)]
            n = len(one) if topic is None else np.count_nonzero(one + other)
            assert rated.kappa(*pair, topic) == (pytest.approx(cohen_kappa_score(one, other)), n)
    assert rated.alpha().n == np.count_nonzero((~np.isnan(table)).sum(axis=0) > 1)


@pytest.mark.parametrize("seed", range(4))
def test_figures_equal_scikit_learns_and_krippendorffs_with_gaps(seed):
    random = np.random.default_rng(seed)
    table = np.where(random.random((4, 150)) < 0.6, random.integers(4, size=150), random.integers(4, size=(4, 150)))
    table = np.where(random.random(table.shape) < 0.4, np.nan, table)
    check_against_libraries(ratings_of(table, 4), table)


def test_imported_votes_give_the_libraries_figures(shared, tmp_path):
    corpus, workspace = read_corpus(shared / "corpora" / "coda19.jsonl.gz"), Workspace(tmp_path)
    rated = ratings(opened(workspace, workspace.import_corpus(corpus, "coda")))
    votes = [extras["votes"] for extras in corpus.sentence_extras.values() if "votes" in extras]
    table = np.array([[corpus.topics.index(one[name]) for one in votes] for name in rated.names], dtype=float)
    check_against_libraries(rated, table)


def test_without_variety_or_overlap_a_figure_is_undefined():
    rated = ratings_of(np.array([[0, 0, np.nan], [0, 0, np.nan], [np.nan, np.nan, 1]]), 2)
    assert rated.alpha() == rated.kappa(0, 1) == (None, 2)
    assert rated.alpha(1) == rated.kappa(0, 2) == (None, 0)
    assert rated.pairs() == [(0, 1)]
    nothing = ratings_of(np.empty((0, 0)), 2)
    assert (nothing.alpha(), nothing.pairs()) == ((None, 0), [])


def test_sets_agree_whatever_their_order_and_each_topic_is_judged_alone():
    ours, theirs = [(0, 1), (), (0, 1), (2,), (0,)], [(1, 0), (), (0,), (), (1,)]
    annotations = Annotations.of(map(Annotation, ours + theirs))
    rated = Ratings(["a", "b"], np.repeat([0, 1], 5), np.tile(np.arange(5), 2), annotations, 3)
    named = [[str(sorted(one)) for one in side] for side in (ours, theirs)]
    assert rated.kappa(0, 1) == (pytest.approx(cohen_kappa_score(*named)), 5)
    has = [[1 in one for one in side] for side in (ours, theirs)]
    assert rated.kappa(0, 1, 1) == (pytest.approx(cohen_kappa_score(*has)), 3)


def masi(one, other):
    if one == other:
        return 0
    return 1 - len(one & other) / len(one | other) * (2 if one < other or other < one else 1) / 3


@pytest.mark.parametrize("seed", range(3))
def test_alpha_on_sets_equals_its_definition_over_pairs_of_ratings(seed):
    random = np.random.default_rng(seed)
    table = (random.random((40, 4)) < 0.35) ^ (random.random((3, 40, 4)) < 0.15)
    raters, sentences = np.nonzero(random.random((3, 40)) < 0.7)
    sets = [set(np.flatnonzero(row).tolist()) for row in table[raters, sentences]]
    units = [unit for at in range(40) if len(unit := [sets[row] for row in np.flatnonzero(sentences == at)]) > 1]
    values = [one for unit in units for one in unit]
    observed = sum(masi(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2)) / len(values)
    expected = np.mean([masi(*pair) for pair in permutations(values, 2)])
    rated = Ratings(list("abc"), raters, sentences, Annotations.of(Annotation(tuple(one)) for one in sets), 4)
    assert rated.alpha() == (pytest.approx(1 - observed / expected), len(units))


def test_sentiment_is_compared_only_where_two_gave_it_to_the_same_topic():
    ours = [[(0, 0), (1, 1)], [(0, 1)], [(2, 0)], [(1, -1)], [(1, 2)]]
    theirs = [[(1, 1), (0, 1)], [(0, 1), (2, 0)], [(1, 0)], [(1, 0)], [(1, 2)]]
    annotations = Annotations.of(map(Annotation.of, ours + theirs))
    rated = Ratings(["a", "b", "c"], np.repeat([0, 1], 5), np.tile(np.arange(5), 2), annotations, 3).of_sentiment
    both = [[0, 1, 1, 2], [1, 1, 1, 2]]
    assert rated.alpha() == (pytest.approx(krippendorff.alpha(both, level_of_measurement="nominal")), 4)
    assert rated.kappa(0, 1) == (pytest.approx(cohen_kappa_score(*both)), 4)
    assert rated.kappa(0, 2) == (None, 0)
