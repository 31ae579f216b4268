"""Sentences that the ledger takes for alike must each stand as the one that answers for them."""

import numpy as np
import pytest

from tests.helpers import opened
from topiclens import Corpus
from topiclens.corpus.annotation import Annotation
from topiclens.corpus.records import STATUSES
from topiclens.project.reviewed import annotations_by, state_by, statuses_by
from topiclens.store import log
from topiclens.store.gold_spans import edited_spans, gold_spans
from topiclens.store.workspace import Workspace

HALVES = ((0, 3, 0), (4, 7, 1))
ROWS = [
    {"label": "A"},
    {"label": "B"},
    {"label": None},
    {"label": "A", "spans": []},
    {"label": "A", "spans": [[0, 3, "A"], [4, 7, "B"]]},
    {"label": "A", "status": "changed"},
    {"label": "B", "status": "predicted"},
]
ANSWERS = [Annotation((0,)), Annotation((1,)), Annotation((0,), (), ()), Annotation((0,), (), HALVES)]


def random_batch(random, keys, number):
    def pick(*options):
        return options[random.integers(len(options))]

    if number % 7 == 6:
        return log.Batch("a", "reader", "", kind="undo", target=number)
    action, new, overrules = pick("label", "label", "unsure", "aside", "clear"), pick(*ANSWERS), number % 5 == 0
    chosen = np.flatnonzero(random.random(len(keys)) < 0.1)
    cancels = (int(random.integers(1, 200)),) if number % 6 == 5 else ()
    made = [log.Decision(keys[at], action, None, new, overrules=overrules, cancels=cancels) for at in chosen]
    edits = [log.TopicEdit(1, "B", False, 0)] if number == 15 else []
    return log.Batch(pick("a", "b"), pick("reader", log.BLIND, log.ADJUDICATION), "", made, edits)


@pytest.mark.parametrize("seed", range(3))
def test_groups_give_what_each_sentence_gives_alone(tmp_path, seed):
    random, workspace = np.random.default_rng(seed), Workspace(tmp_path)
    rows = [{"text": "one two" + " more" * (at % 2), **ROWS[at % len(ROWS)]} for at in range(280)]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": rows}]), "x"))
    ledger, every = project.ledger, range(len(rows))
    keys = [project.keys.key(at) for at in every]
    for number in range(18):
        project.record(lambda *_, number=number: random_batch(random, keys, number))
        if number not in (8, 17):
            continue
        assert len(ledger.alike()) < len(ledger.decided())
        for one in (ledger, Workspace(tmp_path).ledger(project.id)):  # caught up step by step, and at once
            gold, now, then = one.gold(), [one.state(at) for at in every], [state_by(one, at, 4) for at in every]
            for states, statuses, kept in (
                (now, gold.statuses, gold.kept),
                (then, statuses_by(one, 4), annotations_by(one, 4)),
            ):
                assert [STATUSES[at] for at in statuses] == [state.status for state in states]
                assert [kept[at] and kept[at].topics for at in every] == [
                    state.annotation and state.annotation.topics for state in states
                ]
            judged = [at for at in one.decided() if gold.corpus.labels[at] >= 0]
            edited = edited_spans(one)
            assert [edited.get(at, one.source_spans(at)) for at in judged] == [gold_spans(one, at) for at in judged]
