from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from topiclens.analysis.compare.differences import Comparison
from topiclens.analysis.quality.slicing import Slicing
from topiclens.corpus.annotation import Annotation, Annotations


def drawn(random, sizes, count=300):
    def one():
        topics = random.permutation(4)[: random.choice(sizes)].tolist()
        return Annotation.of((topic, int(random.integers(-1, 2))) for topic in topics)

    return [one() if random.random() < 0.9 else None for _ in range(count)]


@pytest.mark.parametrize("sizes", [[1], [0, 1, 1, 2, 3]])
def test_the_figures_agree_with_scikit_learn_and_plain_counting(sizes):
    random = np.random.default_rng(0)
    ours = drawn(random, sizes)
    theirs = [a if random.random() < 0.5 else b for a, b in zip(ours, drawn(random, sizes), strict=True)]
    found = Comparison(Annotations.of(ours), Annotations.of(theirs), 4)
    both = {
        at: (dict(a.pairs()), dict(b.pairs())) for at, (a, b) in enumerate(zip(ours, theirs, strict=True)) if a and b
    }
    felt = [(at, a[t], b[t]) for at, (a, b) in both.items() for t in a.keys() & b.keys() if -1 not in (a[t], b[t])]
    differing = {at for at, (a, b) in both.items() if a.keys() != b.keys()} | {at for at, a, b in felt if a != b}
    assert (found.sentences, found.disagreements.tolist()) == (len(both), sorted(differing))
    sets = [[str(sorted(pair[side])) for pair in both.values()] for side in (0, 1)]
    assert found.kappa == pytest.approx(cohen_kappa_score(*sets))
    assert found.of_sentiment.kappa == pytest.approx(cohen_kappa_score(*list(zip(*felt, strict=True))[1:]))
    assert found.sentiment_table[0, 1] == len({at for at, *cell in felt if cell == [0, 1]})
    for one in found.by_topic:
        has = [[one.topic in pair[side] for pair in both.values()] for side in (0, 1)]
        assert one.kappa == pytest.approx(cohen_kappa_score(*has))
        assert [one.only_theirs, one.only_ours, one.both] == confusion_matrix(*has).ravel()[1:].tolist()
        assert len(found.differing_on(one.topic)) == one.only_ours + one.only_theirs
    counts = [pair.sentences for pair in found.pairs]
    assert counts == sorted(counts, reverse=True) == [len(set(found.cell(*pair[:2]))) for pair in found.pairs]
    if sizes == [1]:
        swapped = Counter((*a, *b) for a, b in both.values() if a.keys() != b.keys())
        assert {pair[:2]: pair.sentences for pair in found.pairs} == swapped


def test_figures_are_undefined_without_shared_sentences_or_a_second_label():
    apart = Comparison(*(Annotations.of_labels(np.array(one)) for one in ([0, -1], [-1, 0])), 1)
    alike = Comparison(*[Annotations.of_labels(np.array([0, 0]))] * 2, 1)
    assert (apart.agreement, apart.kappa, apart.pairs, alike.agreement, alike.kappa) == (None, None, [], 1, None)


def test_a_slice_of_one_sentence_does_not_lead():
    theirs = np.array([1] + [1] * 12 + [0] * 8 + [0] * 20)
    found = Comparison(Annotations.of_labels(np.zeros(41, int)), Annotations.of_labels(theirs), 2)
    slicing = Slicing("batch", ["tiny", "bad", "good"], np.arange(41), np.repeat([0, 1, 2], [1, 20, 20]))
    assert found.by_slice(slicing, 2) == [("bad", 20, 12), ("tiny", 1, 1)]
