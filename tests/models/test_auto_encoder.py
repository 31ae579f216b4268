"""`encoder="auto"`: where it takes the encoder, and what it does where it cannot."""

import sys
import uuid

import pytest

import topiclens
from topiclens import Corpus, MeHmmPlus, TopicLensError
from topiclens.encoder import Encoder, sources
from topiclens.encoder.vector_cache import cache_home
from topiclens.models import auto_encoder
from topiclens.models.auto_encoder import encoder_for, is_likely_to_help

pytestmark = pytest.mark.usefixtures("auto_encoder")
ENGLISH = "The screen is very bright"


def corpus_of(text=ENGLISH, run=1, documents=5, **more):
    sentences = [{"text": f"{text} {at}", "label": "AB"[at // run % 2], **more} for at in range(20)]
    return Corpus.from_documents({"id": str(number), "sentences": sentences} for number in range(documents))


@pytest.mark.parametrize(
    ("text", "run", "documents", "helps"),
    [(ENGLISH, 1, 150, True), (ENGLISH, 10, 150, False), (ENGLISH, 10, 5, True), ("Der Ton ist gut", 1, 5, False)],
)
def test_it_is_likely_to_help_english_with_frequent_changes_or_few_labels(text, run, documents, helps):
    assert is_likely_to_help(corpus_of(text, run, documents)) == helps


@pytest.mark.parametrize(
    ("labels", "helps"),
    [("AAAAABBBBB", False), ("AACAABBCBB", False), ("AACBBCAACB", True), ("A", True)],  # 1, 1 and 6 of 9 pairs; no pair
)
def test_slips_inside_passages_do_not_pass_for_frequent_changes(labels, helps):
    sentences = [{"text": f"{ENGLISH} {at}", "label": label} for at, label in enumerate(labels)]
    corpus = Corpus.from_documents({"id": str(at), "sentences": sentences} for at in range(2000 // len(labels)))
    assert is_likely_to_help(corpus) == helps


def test_it_is_likely_to_help_sets_and_sentiment():
    steady = corpus_of(run=10, documents=150)
    assert is_likely_to_help(steady.with_several()) and is_likely_to_help(steady, for_sentiment=True)
    assert is_likely_to_help(corpus_of(run=10, documents=150, label="A", sentiment={"A": "positive"}))


@pytest.mark.parametrize(("setting", "used"), [("auto", "default"), (None, None), ("none", None)])
def test_a_saved_model_keeps_what_it_was_trained_with(setting, used, tmp_path, monkeypatch):
    corpus = corpus_of()
    (model := MeHmmPlus(encoder=setting).fit(corpus)).save(tmp_path / "model")
    assert (model.encoder, model.encoder_) == (setting, used)
    assert topiclens.load(tmp_path / "model").encoder == used
    monkeypatch.setenv("TOPICLENS_ENCODER", "none")
    assert topiclens.load(tmp_path / "model").predict_proba(corpus).equals(model.predict_proba(corpus))


def test_results_in_python_name_their_encoder(monkeypatch):
    assert topiclens.evaluate(MeHmmPlus(), corpus_of(), folds=2).encoder == "default"
    assert [topiclens.audit(corpus_of(), **given).attrs["encoder"] for given in ({}, {"encoder": None})] == [
        "default",
        None,
    ]
    monkeypatch.setenv("TOPICLENS_ENCODER", "none")
    assert MeHmmPlus().fit(corpus_of()).encoder_ is None


def test_only_sentences_that_are_not_yet_encoded_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(auto_encoder, "MOST_NEW_SENTENCES", 19)
    corpus, said = corpus_of(f"{ENGLISH} {uuid.uuid4()}"), []
    assert encoder_for("auto", [corpus], say=said.append) is None
    assert len(said) == 1 and "20 sentences" in said[0] and 'encoder="default"' in said[0]
    auto_encoder.open_encoder("default").encode(corpus.texts[:1])
    assert encoder_for("auto", [corpus]) == "default"


def test_without_onnxruntime_auto_says_so_and_a_named_encoder_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "topiclens.encoder.network", raising=False)
    said = []
    assert encoder_for("auto", [corpus_of()], say=said.append) is None and "lacks onnxruntime" in said[0]
    with pytest.raises(TopicLensError, match="lacks onnxruntime"):
        Encoder(sources.source_named("default"), cache_home()).load()


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TOPICLENS_VECTORS", str(tmp_path / "file" / "vectors"))
    said = []
    assert encoder_for("auto", [corpus_of()], say=said.append) is None and "Cannot keep vectors" in said[0]
