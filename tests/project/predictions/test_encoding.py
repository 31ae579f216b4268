"""The switch for the sentence encoder, with the real encoder and real workers."""

import socket

import pytest

from tests.helpers import acting, finish, opened
from topiclens import Corpus, TopicLensError
from topiclens.encoder import open_encoder
from topiclens.jobs import cache
from topiclens.project.predictions import encoding
from topiclens.project.predictions.in_use import PredictionsInUse, follow_encoder, latest_trainings, retrain

pytestmark = pytest.mark.usefixtures("auto_encoder")


def latest(project):
    follow_encoder(project)
    return PredictionsInUse(project, latest_trainings(project)[0])


def test_a_training_takes_up_the_encoder_once_its_vectors_are_there(project):
    encoding.switch_off(project)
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
    encoding.switch_off(project)
    with pytest.raises(TopicLensError, match="switch the sentence encoder"):
        action(acting(project, role=role))
    assert encoding.switched_encoder(project) is None


def test_a_workspace_from_another_machine_downloads_nothing_until_asked(project, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
    encoding.choose(project, "default")
    job, status = encoding.unfinished_encoding(project)
    assert status.state == "idle" and not job.folder.exists()
    assert latest(project).encoder is None


@pytest.fixture
def english(workspace):
    sentences = [{"text": f"It is the {at}th that is bright", "label": "AB"[at % 2]} for at in range(8)]
    corpus = Corpus.from_documents({"id": str(number), "sentences": sentences} for number in range(5))
    return opened(workspace, workspace.import_corpus(corpus, "few"))


def test_it_comes_by_itself_until_a_lead_chooses_and_none_leaves_that_choice_stored(english, monkeypatch):
    job, _ = encoding.unfinished_encoding(acting(english, role="reviewer"))
    assert finish(job).state == "done" and latest(english).encoder.name == "default"
    encoding.switch_off(english)
    assert (latest(english).encoder, encoding.unfinished_encoding(english)) == (None, None)
    encoding.switch_on(english)
    monkeypatch.setenv("TOPICLENS_ENCODER", "none")
    assert (latest(english).encoder, encoding.unfinished_encoding(english)) == (None, None)
    monkeypatch.delenv("TOPICLENS_ENCODER")
    assert latest(english).encoder.name == "default"

    (job.folder / "encoded").write_text("/a/cache/that/was/emptied")
    assert encoding.ready_encoder(english) is None


def test_with_a_silent_hub_the_app_goes_on_without_it_and_asks_no_more(english, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("TOPICLENS_VECTORS", str(tmp_path / "vectors"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "empty"))
        assert finish(encoding.unfinished_encoding(english)[0]).state == "failed"
    assert "cannot be reached" in encoding.obstacle(english)
    assert (latest(english).encoder, encoding.unfinished_encoding(english)) == (None, None)
