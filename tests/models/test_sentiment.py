import csv
import json

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression

import topiclens
from tests.helpers import run_cli, tiny_reviews
from tests.opinions import opinion_records, opinions, with_one_flipped, without_sentiment
from topiclens import Corpus, TopicLensError
from topiclens.analysis.sentiment.doubts import find_doubts
from topiclens.analysis.sentiment.mentions import find_mentions
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.models.sentiment import model as sentiment_model
from topiclens.models.sentiment.features import Cues
from topiclens.models.sentiment.prior import prior_logits, reserve
from topiclens.models.sentiment.regression import Examples, Regression


def guessed(*sentences, encoder=None):
    corpus = Corpus.from_documents({"sentences": [{"text": text, "labels": topics}]} for text, topics in sentences)
    found = find_mentions(corpus, corpus.annotations, encoder=encoder)
    assert found.is_guess.all()
    rows = zip(found.sentences, found.sentiments, found.starts, found.ends, strict=True)
    return [(SENTIMENTS[said], corpus.texts[at][start:end]) for at, said, start, end in rows]


def sentiments(corpus):
    return [sentence.get("sentiment") for document in corpus.documents() for sentence in document["sentences"]]


@pytest.mark.parametrize("encoder", [None, "default"])
def test_each_topic_gets_its_own_clause_with_no_labels(encoder):
    found = guessed(("Bright screen, but loud fans", ["Fans", "Screen"]), encoder=encoder)
    assert found == [("negative", "but loud fans"), ("positive", "Bright screen,")]


def test_a_guess_heeds_negation_and_leaves_a_fact_neutral_whatever_the_mood():
    texts = ["The screen is not good.", "No problems with the screen.", "The screen is 15 inches wide."]
    assert [said for said, _ in guessed(*((text, ["Screen"]) for text in texts))] == ["negative", "positive", "neutral"]
    review = [{"text": text, "label": "Screen"} for text in (*["Awful, terrible screen."] * 5, texts[2])]
    corpus = Corpus.from_documents([{"sentences": review}])
    assert SENTIMENTS[find_mentions(corpus, corpus.annotations).sentiments[-1]] == "neutral"


def test_only_a_long_run_of_facts_makes_a_document_reserved():
    praise = np.r_[[0.1, -0.1] * 20, 0.1, [0.12, -0.12] * 5]
    # (4 + 3) / 50 = 0.14, (0.1 + 3) / 11 = 0.28 and (1.2 + 3) / 20 = 0.21, on a scale from 0.24 down to 0.18
    assert reserve(praise, np.array([0, 40, 41, 51])) == pytest.approx([1, 0, 0.5])


@pytest.mark.parametrize(
    ("reserved", "expected"), [(1, ["neutral", "positive", "negative"]), (0, ["negative", "neutral", "negative"])]
)
def test_among_facts_the_usual_tone_is_no_complaint(reserved, expected):
    usual = np.full(3, -0.15)
    own = usual + np.array([0, 0.35, -0.35])
    cues = Cues(*np.zeros((len(Cues._fields), 3)))
    cues = cues._replace(clause_praise=own, sentence_praise=own, mood_praise=usual, neighbours_praise=usual)
    logits = prior_logits(cues, np.full(3, reserved), has_encoder=True, is_foreign=False)
    assert [SENTIMENTS[said] for said in logits.argmax(axis=1)] == expected


def test_another_language_gets_no_guess():
    german = [(f"Die Tastatur war gut, die Taste {number} klemmt nie.", ["Tastatur"]) for number in range(40)]
    assert {said for said, _ in guessed(*german)} == {"neutral"}


@pytest.mark.parametrize("text", ["", "!", "屏幕很亮，风扇很吵，键盘很好", "👍 é, ü ö ä, \ud800 x y"])
def test_odd_text_has_a_clause_within_it(text):
    assert all(clause in text for _, clause in guessed((text, ["?", "B"]), ("none", [])))


def test_corrections_teach_words_that_no_lexicon_has():
    records, test = opinion_records(), opinions(seed=1)
    bare = without_sentiment(opinion_records(seed=1))

    def accuracy(corpus):
        found = sentiment_model.SentimentModel.fit(corpus).guess(bare).probabilities.argmax(axis=1)
        return np.mean(found == test.annotations.sentiments)

    few = Corpus.from_documents([*records[:8], *without_sentiment(records[8:]).documents()])
    assert 0.5 < accuracy(without_sentiment(records)) < accuracy(few) <= accuracy(opinions()) == 1


def test_guesses_do_not_depend_on_how_the_work_is_cut_up(monkeypatch):
    corpus = opinions()
    model = sentiment_model.SentimentModel.fit(corpus)
    whole = model.guess(corpus)
    monkeypatch.setattr(sentiment_model, "_WORDS_AT_ONCE", 100)
    for ours, theirs in zip(model.guess(corpus), whole, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_without_a_prior_the_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    bags, dense, classes = (
        sparse.random(80, 12, 0.3, "csr", rng=rng),
        rng.normal(size=(80, 3)),
        rng.integers(4, size=80),
    )
    examples, features = Examples(bags, dense, np.zeros((80, 4))), np.c_[bags.toarray(), dense]
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(features, classes).predict_proba(features)
    ours = special.softmax(Regression.fit(examples, classes).logits(examples), axis=1)
    np.testing.assert_allclose(ours, theirs, atol=2e-3)


def test_a_saved_model_carries_sentiment_and_its_guesses_are_not_gold(tmp_path):
    topiclens.MaxEnt().fit(opinions()).save(tmp_path / "model")
    model, bare = topiclens.load(tmp_path / "model"), without_sentiment(opinion_records(seed=1))
    predicted = model.predict(bare, only="sentiment")
    assert sentiments(predicted) == sentiments(opinions(seed=1)) == predicted.to_frame()["sentiment"].tolist()
    assert not predicted.has_sentiment
    for sentence in next(model.predict(bare).documents())["sentences"]:
        assert list(sentence["sentiment"]) == sentence["labels"]
    assert sentiments(model.fit(tiny_reviews()).predict(bare)) == [None] * len(bare.texts)
    with pytest.raises(TopicLensError, match="Predict the topics first"):
        model.predict(Corpus.from_documents([{"sentences": [{"text": "Good."}]}]), only="sentiment")


def test_a_topic_that_the_model_has_not_seen_gets_its_clause():
    new = Corpus.from_documents(
        [{"sentences": [{"text": "Awful battery, great screen.", "labels": ["Battery", "Display"]}]}]
    )
    predicted = topiclens.MaxEnt().fit(opinions()).predict(new, only="sentiment")
    assert sentiments(predicted) == [{"Battery": "negative", "Display": "positive"}]


def test_the_command_says_when_it_guesses(tmp_path):
    topiclens.write_corpus(opinions(), train := tmp_path / "train.jsonl")
    topiclens.write_corpus(without_sentiment(opinion_records(seed=1)), bare := tmp_path / "bare.jsonl")
    command = "predict", bare, "--only", "sentiment", "--out", (out := tmp_path / "out.jsonl")
    assert "guesses for English" in run_cli(*command).stderr
    assert "guesses" not in run_cli(*command, "--train", train).stderr
    written = [one["sentiment"] for line in out.read_text().splitlines() for one in json.loads(line)["sentences"]]
    assert written == sentiments(opinions(seed=1))


def test_the_audit_finds_a_flipped_sentiment(tmp_path):
    corpus, topic, right = with_one_flipped()
    topiclens.write_corpus(corpus, source := tmp_path / "in.jsonl")
    assert run_cli("audit", source, "--only", "sentiment", "--out", tmp_path / "out.csv").code == 0
    first, *others = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [first[key] for key in ("document", "sentence", "topic", "suggested")] == ["d1", "2", topic, right]
    assert len(others) == len(corpus.texts) - 1
    assert {row["suspect"] for row in others} == {"false"}
    frame = topiclens.audit(corpus, only="sentiment")
    assert frame.loc[frame["suspect"], ["topic", "suggested"]].to_numpy().tolist() == [[topic, right]]
    with pytest.raises(TopicLensError, match="none to audit"):
        find_doubts(tiny_reviews())


def test_a_single_sentiment_is_judged_by_the_guess():
    sentence = {"text": "An excellent, wonderful screen.", "label": "Display", "sentiment": {"Display": "negative"}}
    assert find_doubts(Corpus.from_documents([{"sentences": [sentence]}])).suggested.tolist() == [0]
