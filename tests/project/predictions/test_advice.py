import subprocess
import sys

import numpy as np

from topiclens.analysis.suspicion import Kind, Reason, Suspicion
from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.project.predictions.advice import advised
from topiclens.project.predictions.merged import merged_suspicion
from topiclens.store.merges import Merges


def test_another_topic_is_offered_only_where_the_audit_doubts_a_label_that_it_can_judge():
    reason = np.array([Reason.NONE, Reason.SLIP, Reason.TOO_RARE, Reason.NONE, Reason.WORDS])
    suggested, label = np.array([0, 1, 0, 2, 2]), np.array([0, 0, 3, -1, 0])
    suspicion = Suspicion(
        np.zeros(5), suggested, reason, reason == Reason.TOO_RARE, label, np.zeros(5), np.zeros(5, int)
    )
    judged, merges = Annotations.of_labels(label), Merges({0: 1})
    assert advised(suspicion, judged).main.tolist() == [0, 1, 3, -1, 2]
    assert advised(merged_suspicion(suspicion, merges), merges.annotations(judged)).main.tolist() == [1, 1, 3, -1, 2]


def doubts(*edits):
    reason, label, suggested = map(np.array, zip(*edits, strict=True))
    nothing = np.zeros(len(edits))
    return Suspicion(nothing, suggested, reason, nothing > 0, label, nothing + 0.5, nothing.astype(int))


def test_a_set_is_offered_whole_with_one_edit():
    judged = Annotations.of(map(Annotation, [(0, 1), (0, 1), (0,), (0, 1), (), (0, 1)]))
    suspicion = doubts(
        (Reason.WORDS, 0, 2), (Reason.EXTRA, 0, -1), (Reason.EXTRA, 0, -1), (Reason.MISSING, -1, 2),
        (Reason.MISSING, -1, 2), (Reason.NONE, 1, 2),
    )  # fmt: skip
    assert [one.topics for one in advised(suspicion, judged).listed()] == [(2, 1), (1,), (), (0, 1, 2), (2,), (0, 1)]
    assert suspicion.kind.tolist() == [Kind.WRONG, Kind.EXTRA, Kind.EXTRA, Kind.MISSING, Kind.MISSING, Kind.WRONG]
    assert suspicion.topic.tolist() == [0, 0, 0, 2, 2, 1]


def test_the_advice_is_read_without_the_slow_libraries():
    code = (
        "import sys, topiclens.project.predictions.advice, topiclens.project.predictions.judging;"
        "import topiclens.jobs.auditing;"
        "print(*{'scipy', 'numba', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
