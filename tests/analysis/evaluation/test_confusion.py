import numpy as np
from sklearn.metrics import confusion_matrix

from topiclens.analysis.evaluation.confusion import cell_sentences, involvement, scores_by_step
from topiclens.corpus.annotation import UNLABELLED, Annotation, Annotations

of = Annotations.of_labels


def test_each_step_counts_as_scikit_learn_does_and_each_cell_lists_its_count():
    random = np.random.default_rng(0)
    gold, steps = random.integers(-1, 4, 300), random.integers(0, 4, (3, 300))
    for predicted, scores in zip(steps, scores_by_step(of(gold), map(of, steps), 4), strict=True):
        expected = confusion_matrix(gold, predicted, labels=range(4))
        assert scores.confusion.tolist() == expected.tolist()
        for (row, column), count in np.ndenumerate(expected):
            listed = cell_sentences(of(gold), of(predicted).select, row, column)
            assert [(gold[at], predicted[at]) for at in listed] == [(row, column)] * count


def test_a_step_without_predictions_has_no_scores():
    first, second = scores_by_step(of(np.array([0, 1])), [of(np.array([0, 0])), None], 2)
    assert (first.accuracy, second) == (0.5, None)


def test_a_topic_that_is_only_predicted_is_involved_and_an_unused_one_is_not():
    gold = np.array([0, 0, 0, -1])
    steps = scores_by_step(of(gold), map(of, np.array([[0, 0, 0, 2], [1, 1, 0, 2]])), 3)
    assert involvement(steps).tolist() == [3, 2, 0]


def test_with_sets_the_matrix_counts_swaps_and_each_cell_lists_its_count():
    gold = Annotations.of([*map(Annotation, [(0, 1), (0, 1), (), (), (1,)]), None])
    predicted = Annotations.of(map(Annotation, [(0, 2), (1,), (2,), (), (1,), (0,)]))
    table = scores_by_step(gold, [predicted], 3)[0].with_nothing
    expected = {(0, 0): [0], (1, 2): [0], (1, 1): [1, 4], (0, -1): [1], (-1, 2): [2], (-1, -1): [3]}
    for row in range(UNLABELLED, 3):
        for column in range(UNLABELLED, 3):
            listed = cell_sentences(gold, predicted.select, row, column).tolist()
            assert listed == expected.get((row, column), []) and table[row, column] == len(listed)
