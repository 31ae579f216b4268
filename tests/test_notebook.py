"""pandas in and out."""

import json
import pydoc

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import topiclens
from tests.helpers import make_corpus, run_cli, tiny_reviews
from topiclens import Corpus, MaxEnt, MeHmm, MeHmmPlus, TopicLensError

NUMBERS = {"Display": 10, "Keyboard": 2, "Sound": 0}
LABELS = {
    "names": lambda labels: labels,
    "categories": lambda labels: labels.astype(pd.CategoricalDtype(["Sound", "Unused", "Keyboard", "Display"], True)),
    "numbers": lambda labels: labels.map(NUMBERS),
    "nullable numbers": lambda labels: labels.map(NUMBERS).astype("Int64"),
}
INDEXES = {
    "repeated": lambda count: pd.Index(["a", "b"] * (count // 2)),
    "reversed": lambda count: pd.RangeIndex(count)[::-1],
    "two levels": lambda count: pd.MultiIndex.from_product([range(count // 2), ["x", "y"]], names=["n", "side"]),
}


def reviews():
    """Twelve reviews whose rows are interleaved, under other names than ours, and with columns that clash with ours."""
    frame = tiny_reviews(12).to_frame().sort_values("sentence", kind="stable").drop(columns="sentence")
    frame = frame.rename(columns={"text": "body", "label": "topic", "document": "review"})
    return frame.assign(status="verified", when=pd.Timestamp("2025-03-01"), stars=np.arange(len(frame)) % 5)


def corpus_of(frame, label="topic"):
    return Corpus.from_frame(frame, text="body", label=label, document="review")


@pytest.mark.parametrize(("labels", "index"), list(zip(LABELS, [*INDEXES, "repeated"], strict=True)))
def test_every_result_lines_up_with_the_callers_rows(labels, index):
    frame = reviews()
    frame = frame.assign(topic=LABELS[labels](frame["topic"])).set_axis(INDEXES[index](len(frame)))
    corpus = corpus_of(frame)
    assert corpus.texts == tiny_reviews(12).texts
    assert_frame_equal(corpus.to_frame(), frame)

    model = MeHmmPlus().fit(corpus)
    predicted, probabilities = model.predict(corpus).to_frame(), model.predict_proba(corpus)
    assert_frame_equal(predicted[frame.columns], frame)
    assert set(predicted["predicted_status"]) == {"predicted"}
    assert probabilities.index.equals(frame.index) and np.allclose(probabilities.sum(axis=1), 1)
    assert probabilities.idxmax(axis=1).tolist() == frame["topic"].tolist()
    assert probabilities.max(axis=1).tolist() == pytest.approx(predicted["probability"].tolist(), abs=1e-4)
    unlabelled = model.predict(corpus_of(frame.drop(columns="topic"), None)).to_frame()
    assert unlabelled["label"].tolist() == frame["topic"].tolist()

    found = topiclens.audit(corpus)
    assert found.index.equals(frame.index) and found["text"].tolist() == frame["body"].tolist()
    assert found["suggested"].dtype == frame["topic"].dtype and found["document"].tolist() == frame["review"].tolist()


def test_missing_values_stay_missing_and_their_rows_stay():
    frame = reviews().reset_index(drop=True).assign(topic=lambda own: own["topic"].map(NUMBERS).astype(float))
    frame.loc[3, "topic"], frame.loc[5, "body"], frame.loc[7, "review"] = np.nan, None, None
    corpus = corpus_of(frame)
    assert (len(corpus.texts), len(corpus.ids), corpus.topics) == (71, 13, ("0", "2", "10"))
    assert_frame_equal(corpus.to_frame(), frame)
    assert topiclens.audit(corpus)["score"].isna().to_numpy().nonzero()[0].tolist() == [3, 5]
    for model in (MaxEnt().fit(corpus), MeHmm().fit(corpus)):
        assert model.predict_proba(corpus).isna().any(axis=1).to_numpy().nonzero()[0].tolist() == [5]
        assert model.predict(corpus).to_frame().loc[3, "topic"] == 10
    assert corpus.select([1]).to_frame().index.tolist() == list(range(1, 72, 12))


def test_the_audit_equals_the_commands_and_shuffled_rows_change_nothing(sample, tmp_path):
    frame = sample.select(range(20)).to_frame().sample(frac=1, random_state=0)
    topiclens.write_corpus(sample.select(range(20)), tmp_path / "in.jsonl")
    run_cli("audit", tmp_path / "in.jsonl", "--out", tmp_path / "out.csv")
    expected = pd.read_csv(tmp_path / "out.csv").sort_values(["document", "sentence"], ignore_index=True)
    found = topiclens.audit(Corpus.from_frame(frame)).sort_values(["document", "sentence"], ignore_index=True)
    assert_frame_equal(found, expected, check_dtype=False, atol=1e-4)


def test_predictions_do_not_come_back_as_gold_and_other_columns_reach_a_file(tmp_path):
    predicted = MaxEnt().fit(tiny_reviews()).predict(tiny_reviews()).to_frame()
    assert (Corpus.from_frame(predicted).labels == -1).all()
    topiclens.write_corpus(corpus_of(reviews()), tmp_path / "out.jsonl")
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["sentences"][0]
    assert (first["status (column)"], first["when"][:10], first["stars"]) == ("verified", "2025-03-01", 0)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ([{"text": "a"}], "DataFrame, not list"),
        (pd.DataFrame({"body": ["a"]}), "no column 'text' for the text. Pass text= one of 'body'"),
        (pd.DataFrame({"text": ["a"], "label": [{"A": 1}]}, index=["r7"]), "Row 'r7': a label must be one name"),
        (pd.DataFrame({"text": ["a", "b"], "label": [1, "1"]}), "both 1 and '1'"),
    ],
)
def test_a_wrong_frame_gets_a_clear_message(frame, message):
    with pytest.raises(TopicLensError, match=message):
        Corpus.from_frame(frame)


def test_a_document_displays_as_escaped_coloured_text():
    corpus = make_corpus([("<script>x</script> & more", "<b>A</b>"), "Plain."])
    corpus.sentence_extras[0] = {"spans": [[19, 25, "B"]]}
    for shown in (corpus._repr_html_(), next(corpus.documents())._repr_html_()):
        assert "<script" not in shown and "&lt;b&gt;A&lt;/b&gt;" in shown
        assert shown.count("background:") == 2 and "&amp; more<span" in shown and "Plain." in shown


def test_dir_and_help_see_the_public_names():
    assert [name for name in dir(topiclens) if not name.startswith("_")] == sorted(topiclens.__all__)
    assert all(name in pydoc.render_doc(topiclens, renderer=pydoc.plaintext) for name in ("audit(", "from_frame("))
