import subprocess
import sys

import numpy as np

from topiclens.analysis.suspicion import Reason, Suspicion
from topiclens.project.predictions.advice import advised_topics
from topiclens.project.predictions.merged import merged_suspicion
from topiclens.store.merges import Merges


def test_another_topic_is_offered_only_where_the_audit_doubts_a_label_that_it_can_judge():
    reason = np.array([Reason.NONE, Reason.SLIP, Reason.TOO_RARE, Reason.NONE, Reason.WORDS])
    suggested, label = np.array([0, 1, 0, 2, 2]), np.array([0, 0, 3, -1, 0])
    suspicion = Suspicion(
        np.zeros(5), suggested, reason, reason == Reason.TOO_RARE, label, np.zeros(5), np.zeros(5, int)
    )
    assert advised_topics(suspicion).tolist() == [0, 1, 3, -1, 2]
    assert advised_topics(merged_suspicion(suspicion, Merges({0: 1}))).tolist() == [1, 1, 3, -1, 2]


def test_the_advice_is_read_without_the_slow_libraries():
    code = (
        "import sys, topiclens.project.predictions.advice, topiclens.project.predictions.judging;"
        "import topiclens.jobs.auditing;"
        "print(*{'scipy', 'numba', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
