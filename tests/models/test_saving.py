import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import topiclens
from tests.helpers import make_corpus, run_cli, tiny_reviews
from topiclens import MaxEnt, MeHmmPlus, TopicLensError
from topiclens.models.loading import read_arrays

RELEASED = Path(__file__).parent / "released"
NEW = make_corpus(["The screen is sharp, but the speakers rattle.", "Firm keys.", "Unheard-of words."])


def rewritten(path, without=None, **changes):
    header, arrays = read_arrays(path)
    arrays.pop(without, None)
    with path.open("wb") as file:
        np.savez(file, header=np.frombuffer(json.dumps(header | changes).encode(), np.uint8), **arrays)


@pytest.mark.parametrize("name", ["me-hmm-plus", "me-hmm", "maxent"])
def test_a_model_of_format_1_predicts_as_it_did(name):
    """These files are never made again. A change to what a model stores needs a new format, and a way from this one."""
    expected = json.loads((RELEASED / "predictions.json").read_text(encoding="utf-8"))[name]
    model = topiclens.load(RELEASED / f"{name}.topiclens")
    assert [one["spans"] for one in next(model.predict(NEW).documents())["sentences"]] == expected["spans"]
    np.testing.assert_allclose(model.predict_proba(NEW), expected["probabilities"], atol=1e-4)


def test_a_model_of_format_1_gets_the_attributes_of_one_fitted_today():
    old, new = topiclens.load(RELEASED / "me-hmm-plus.topiclens"), MeHmmPlus().fit(tiny_reviews())
    assert vars(old).keys() == vars(new).keys()
    assert old.stacker_["weights"].keys() == new.stacker_["weights"].keys()


def test_a_model_of_format_1_with_an_encoder_and_a_detector_predicts_as_it_did():
    expected = json.loads((RELEASED / "predictions-encoder.json").read_text(encoding="utf-8"))
    model = topiclens.load(RELEASED / "me-hmm-plus-encoder.topiclens", encoder="default")
    sentences = next(model.predict(NEW).documents())["sentences"]
    assert [one["spans"] for one in sentences] == expected["spans"]
    np.testing.assert_allclose([one["change_probability"] for one in sentences], expected["changes"], atol=0.02)
    np.testing.assert_allclose(model.predict_proba(NEW), expected["probabilities"], atol=0.02)  # processors differ


@pytest.mark.parametrize(
    "flags", [[], ["--model", "me-hmm", "--decoder", "viterbi", "--alpha", "30"], ["--model", "svm"]]
)
def test_a_saved_model_writes_the_same_bytes_as_one_trained_on_the_spot(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    topiclens.write_corpus(tiny_reviews(12), "train.csv")
    topiclens.write_corpus(NEW, "new.jsonl")
    assert run_cli("train", "train.csv", "--out", "model", *flags).code == 0
    assert run_cli("predict", "new.jsonl", "--using", "model", "--out", "saved.jsonl").code == 0
    run_cli("predict", "new.jsonl", "--train", "train.csv", "--out", "fresh.jsonl", *flags)
    assert Path("saved.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()
    assert "either --train" in run_cli("predict", "new.jsonl", "--out", "none.jsonl").stderr


def test_numeric_labels_survive(tmp_path):
    frame = tiny_reviews().to_frame().assign(label=lambda own: own["label"].str.len())
    MaxEnt().fit(topiclens.Corpus.from_frame(frame)).save(tmp_path / "model")
    assert topiclens.load(tmp_path / "model").predict(NEW).to_frame()["label"].tolist()[1] == len("Keyboard")


def test_no_damage_goes_unnoticed(tmp_path):
    path = tmp_path / "model"
    (model := MaxEnt().fit(tiny_reviews())).save(path)
    whole, expected = path.read_bytes(), model.predict_proba(NEW)
    for at in range(0, len(whole), 7):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                assert topiclens.load(path).predict_proba(NEW).equals(expected)
            except TopicLensError as error:
                assert str(path) in str(error)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: rewritten(path, version=3), "format 3, from a newer TopicLens"),
        (lambda path: rewritten(path, format="other"), "not a TopicLens model"),
        (lambda path: rewritten(path, without="classes_"), "is damaged"),
        (lambda path: path.write_bytes(b"\x80\x04N."), "not a TopicLens model"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a TopicLens model"),
        (Path.unlink, "Cannot read"),
    ],
)
def test_a_foreign_or_newer_file_gets_a_clear_message(tmp_path, spoil, message):
    MaxEnt().fit(tiny_reviews()).save(path := tmp_path / "model")
    spoil(path)
    with pytest.raises(TopicLensError, match=message):
        topiclens.load(path)


def test_a_model_names_its_encoder_and_takes_no_other(tmp_path):
    (model := MeHmmPlus(encoder="default").fit(tiny_reviews())).save(path := tmp_path / "model")
    assert topiclens.load(path).predict_proba(NEW).equals(model.predict_proba(NEW))
    header, _ = read_arrays(path)
    assert header["fitted"]["encoder_identity_"].startswith("Xenova/all-MiniLM-L6-v2@751bff3")

    rewritten(path, settings={"encoder": str(tmp_path / "moved")})
    with pytest.raises(TopicLensError, match="not on this machine"):
        topiclens.load(path)
    assert topiclens.load(path, encoder="default").predict_proba(NEW).equals(model.predict_proba(NEW))
    rewritten(path, fitted=header["fitted"] | {"encoder_identity_": "sha256:0"})
    with pytest.raises(TopicLensError, match="trained with the encoder sha256:0"):
        topiclens.load(path, encoder="default")
