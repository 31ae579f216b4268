from tests.helpers import opened
from topiclens import Corpus
from topiclens.project.labels.editing import Edit, decide
from topiclens.project.predictions.in_use import latest_trainings, retrain
from topiclens.store.trainings import training_corpus


def test_the_worker_gets_the_votes_that_no_correction_has_overruled(workspace):
    votes = {"a": "A", "b": "B"}
    sentences = [{"text": text, "label": "A", "votes": votes} for text in ("One.", "Two.")]
    project = opened(workspace, workspace.import_corpus(Corpus.from_documents([{"sentences": sentences}]), "votes"))
    decide(project, [Edit(1, "label", 1)])
    retrain(project)
    corpus = training_corpus(workspace.database, project.id, latest_trainings(project)[0].id)
    assert corpus.labels.tolist() == [0, 1]
    assert [corpus.sentence_extras[at].get("votes") for at in (0, 1)] == [votes, None]
