import pytest

from topiclens.analysis.sentence_predictions import PredictedRun
from topiclens.project.labels.splits import offered_split


@pytest.mark.parametrize(
    ("runs", "split"),
    [
        ([(0, 1, False)], None),
        ([(0, 1, False), (9, 2, False)], [(0, 1), (9, 2)]),
        ([(0, 1, False), (18, 2, True)], None),
        ([(0, 3, False), (2, 1, True), (9, 2, False)], [(0, 1), (9, 2)]),
        ([(0, 1, False), (9, 2, False), (18, 3, True)], [(0, 1), (9, 2)]),
        ([(0, 1, False), (15, 2, False), (16, 1, True)], None),
    ],
)
def test_boundary_shifts_are_left_out_of_the_split_of_twenty_words(runs, split):
    assert offered_split([PredictedRun(*run) for run in runs], 20) == split
