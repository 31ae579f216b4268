"""The switch for the sentence encoder, with the real encoder and real workers."""

import pytest

from tests.helpers import acting, finish, opened
from topiclens import Corpus, TopicLensError
from topiclens.encoder import open_encoder
from topiclens.jobs import cache
from topiclens.project.predictions import encoding
from topiclens.project.predictions.in_use import PredictionsInUse, follow_encoder, latest_trainings, retrain


def latest(project):
    follow_encoder(project)
    return PredictionsInUse(project, latest_trainings(project)[0])


def test_a_training_takes_up_the_encoder_once_its_vectors_are_there(project):
    before = latest(project)
    encoding.switch_on(project)
    job, _ = encoding.unfinished_encoding(project)
    assert latest(project).training.id == before.training.id
    assert finish(job).state == "done"
    assert open_encoder("default").missing(project.corpus.texts) == 0

    after = latest(project)
    assert (before.encoder, after.encoder.name) == (None, "default")
    assert finish(after.results.whole_job).state == finish(after.audit.job).state == "done"
    assert after.results.whole_model().encoder == "default"
    assert before.suspicion() is None and before.results.whole_model() is None
    assert after.results_of("me-hmm").job.folder == before.results_of("me-hmm").job.folder

    retrain(project)
    cache.prune(project.workspace)
    assert latest(acting(project)).training.id == after.training.id
    encoding.switch_off(project)
    assert latest(project).results.job.folder == before.results.job.folder
    assert after.encoder.name == "default"


@pytest.mark.parametrize("role", ["reviewer", "visitor"])
@pytest.mark.parametrize("action", [encoding.switch_on, encoding.switch_off, encoding.start])
def test_only_a_lead_switches_or_downloads(project, role, action):
    with pytest.raises(TopicLensError, match="switch the sentence encoder"):
        action(acting(project, role=role))
    assert encoding.switched_encoder(project) is None


def test_a_workspace_from_another_machine_downloads_nothing_until_asked(project, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    encoding.choose(project, "default")
    job, status = encoding.unfinished_encoding(project)
    assert status.state == "idle" and not job.folder.exists()
    assert latest(project).encoder is None


def corpus_of(text, run, documents):
    sentences = [{"text": f"{text} {at}", "label": "AB"[at // run % 2]} for at in range(20)]
    return Corpus.from_documents({"id": str(number), "sentences": sentences} for number in range(documents))


@pytest.mark.parametrize(
    ("text", "run", "documents", "helps"),
    [
        ("The screen is very bright", 1, 150, True),
        ("The screen is very bright", 10, 150, False),
        ("The screen is very bright", 10, 5, True),
        ("Der Bildschirm ist sehr hell", 1, 5, False),
    ],
)
def test_it_is_likely_to_help_english_with_frequent_changes_or_few_labels(text, run, documents, helps):
    assert encoding.is_likely_to_help(corpus_of(text, run, documents)) == helps


def test_it_is_offered_to_leads_until_one_declines(workspace):
    project = opened(workspace, workspace.import_corpus(corpus_of("It is bright", 1, 5), "few"))
    assert encoding.is_offered(project) and not encoding.is_offered(acting(project, role="reviewer"))
    encoding.switch_off(project)
    assert not encoding.is_offered(project)
