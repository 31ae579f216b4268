import pytest

from tests.helpers import acting
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.origins import ADJUDICATION, ASSIGNED, BLIND, ERRORS, SAMPLE
from topiclens.project.reviewed import is_done, reviewed, settled_by


@pytest.fixture
def decided(project):
    """Sentences 0 to 5: kept, changed by another, unsure, in conflict, withdrawn beside another's, commented."""
    second = acting(project, "second")
    decide(second, [Edit(1, "label", 2), Edit(3, "label", 0), Edit(4, "label"), Edit(2, "unsure")])
    decide(project, [Edit(0, "label"), Edit(3, "label", 2), Edit(4, "label"), Edit(5, "comment", comment="Hm")])
    decide(project, [Edit(4, "clear")])
    return acting(project)


def test_a_conflict_is_reviewed_but_not_settled(decided):
    assert reviewed(decided.gold).nonzero()[0].tolist() == [0, 1, 2, 3, 4]
    assert settled_by(decided.ledger, decided.gold.batch).nonzero()[0].tolist() == [0, 1, 4]
    assert settled_by(decided.ledger, 1).nonzero()[0].tolist() == [1, 3, 4]


@pytest.mark.parametrize(
    ("origin", "done"),
    [(ERRORS, [0, 1, 2, 3, 4]), (ASSIGNED, [0, 3]), (BLIND, []), (SAMPLE, []), (ADJUDICATION, [0, 1, 4])],
)
def test_what_is_done_depends_on_what_the_queue_asks(decided, origin, done):
    assert [at for at in range(6) if is_done(decided, origin, at)] == done
