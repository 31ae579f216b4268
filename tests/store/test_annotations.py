import pytest

from topiclens.corpus.annotation import Annotation, Annotations
from topiclens.store import log
from topiclens.store.annotations import from_blobs, to_blobs
from topiclens.store.log import Batch, Decision

KINDS = [None, Annotation(()), Annotation((0,), (), ()), Annotation((2, 0), (1, -1), ((0, 3, 2), (3, 9, 0)))]


@pytest.mark.parametrize("annotation", KINDS)
def test_the_log_gives_back_any_annotation(project, annotation):
    decision = Decision(project.keys.key(0), "label", annotation, annotation, suggested=annotation, id=1)
    with project.writing() as db:
        log.append(db, project.id, Batch("first", "reader", "", [decision]), None)
    project.ledger.gold()
    assert [batch.decisions for batch in project.ledger.history()] == [[decision]]


def test_a_training_gives_back_any_topics_and_sentiments():
    found = from_blobs(*to_blobs(Annotations.of(KINDS)))
    assert [found[at] for at in range(len(found))] == [
        None,
        Annotation(()),
        Annotation((0,)),
        Annotation((2, 0), (1, -1)),
    ]
