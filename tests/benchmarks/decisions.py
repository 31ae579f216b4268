"""A long log, as five reviewers leave it who decide sentence after sentence, each in a batch of its own."""

import numpy as np

from topiclens.corpus.annotation import single
from topiclens.store import log

REVIEWERS = [f"reviewer {number}" for number in range(1, 6)]
RELABELLED, TWICE, UNDONE = 0.15, 0.1, 0.01  # shares of the sentences


def decide_many(project, count):
    """Whole documents, in no order. A few sentences get a blind second opinion, and a few decisions are undone."""
    corpus, random, made = project.corpus, np.random.default_rng(0), 0
    with project.writing() as db:
        for document in random.permutation(len(corpus.ids)).tolist():
            for at in corpus.sentences_of(document):
                old, is_twice = corpus.annotations[at], random.random() < TWICE
                for turn in range(1 + is_twice):
                    if (made := made + 1) > count:
                        return
                    new = single(int(random.integers(len(corpus.topics)))) if random.random() < RELABELLED else old
                    name, origin = REVIEWERS[(document + turn) % len(REVIEWERS)], log.BLIND if is_twice else "reader"
                    decision = log.Decision(project.keys.key(at), "label", old, new, suggested=old)
                    log.append(db, project.id, log.Batch(name, origin, f"Sentence {at}", [decision]), f"edit {made}")
                    if random.random() < UNDONE:
                        [last] = db.execute("SELECT max(id) FROM batches").fetchone()
                        log.append(db, project.id, log.Batch(name, origin, "Undo", kind="undo", target=last), None)
