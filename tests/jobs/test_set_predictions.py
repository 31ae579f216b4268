"""The worker's predictions for a corpus that allows several topics."""

from tests.helpers import finish, opened
from tests.models.plus.test_sets import reviews
from topiclens.jobs.document_predictions import document_predictions
from topiclens.jobs.results import Results
from topiclens.models.registry import DEFAULT_MODEL
from topiclens.project.predictions.in_use import latest_trainings


def test_the_stored_sets_are_those_that_a_document_shows(workspace):
    project = opened(workspace, workspace.import_corpus(reviews(20), "sets"))
    results = Results(workspace, project.ledger, latest_trainings(project)[0], DEFAULT_MODEL)
    assert finish(results.folds_job).state == "done"
    predicted = results.predictions().annotations
    assert set(predicted.sizes) == {0, 1, 2}
    made, stored = (document_predictions(results, project.corpus, 0, "posterior") for _ in range(2))
    assert made == stored
    assert [one.topics_at(0) for one in stored] == [predicted[at].topics for at in range(6)]
