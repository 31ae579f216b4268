"""ME+HMM+ on the sample and on odd corpora."""

import numpy as np
import pytest

from tests.helpers import make_corpus, tiny_reviews
from topiclens import MeHmm, MeHmmPlus
from topiclens.analysis.evaluation.cross_validation import fit_fold
from topiclens.analysis.evaluation.folds import assign_folds
from topiclens.corpus import UNLABELLED
from topiclens.models.loading import load_model
from topiclens.models.settings import ALPHAS, DECODERS
from topiclens.models.storage import save_model

TWO_TOPICS = [
    [("The speakers are thin,", "Sound"), ("but the screen is bright and sharp", "Display")],
    [("The speakers are thin", "Sound"), ("but the screen is bright and sharp.", "Display")],
    [("The keyboard is comfortable,", "Keyboard"), ("while the touchpad is too small.", "Touchpad")],
    [("The battery lasts ten hours,", "Power/Battery"), ("but the fans are loud under load.", "Noise")],
    [("The display is dim;", "Display"), ("the keyboard has crisp keys.", "Keyboard")],
]
ONE_TOPIC = [
    ("The screen is bright and sharp.", "Display"),
    ("The screen is bright, and its colours are accurate.", "Display"),
    ("The speakers are thin, and they distort at high volume.", "Sound"),
    ("The keys have a short travel, but typing is comfortable.", "Keyboard"),
    ("The battery lasts ten hours, and it charges in ninety minutes.", "Power/Battery"),
    ("The fans stay quiet at idle, but they get loud under load.", "Noise"),
    ("Although it is a little small, the touchpad responds well.", "Touchpad"),
]


@pytest.fixture(scope="module")
def fitted(sample):
    return MeHmmPlus().fit(sample)


def spans(model, text):
    [[sentence]] = (document["sentences"] for document in model.predict(make_corpus([text])).documents())
    return [(text[start:end], topic) for start, end, topic in sentence["spans"]]


def is_split(decoding, corpus):
    topics, firsts = decoding.word_topics, corpus.tokens.starts[:-1]
    return np.maximum.reduceat(topics, firsts) > np.minimum.reduceat(topics, firsts)


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("clauses", [*TWO_TOPICS, *([one] for one in ONE_TOPIC)], ids=lambda clauses: clauses[0][0])
def test_a_sentence_splits_at_the_clause_only_when_it_has_two_topics(fitted, monkeypatch, clauses, decoder):
    monkeypatch.setattr(fitted, "decoder", decoder)
    assert spans(fitted, " ".join(text for text, _ in clauses)) == clauses


def test_out_of_fold_it_finds_the_mixed_sentences_of_the_answer_key_more_precisely_than_the_paper(sample, answer_key):
    mixed = np.zeros(len(sample.texts), bool)
    mixed[[sample.starts[sample.ids.index(one["document"])] + one["sentence"] - 1 for one in answer_key["mixed"]]] = 1
    folds = assign_folds(sample, 3)

    def measure(model):
        topics, split = np.empty_like(sample.labels), np.empty_like(mixed)
        for fold in range(3):
            held, at = folds.held_out(sample, fold), folds.of_sentence == fold
            [decoding] = fit_fold(model, sample, folds, fold).decode(held, ALPHAS[:1], "posterior")
            topics[at], split[at] = decoding.sentence_topics, is_split(decoding, held)
        return np.mean(topics == sample.labels), mixed[split].mean(), split[mixed].mean()

    accuracy, precision, recall = measure(MeHmmPlus())
    _, papers_precision, _ = measure(MeHmm())
    assert accuracy > 0.85
    assert precision > max(0.6, papers_precision)
    assert recall > 0.45  # about half


@pytest.mark.parametrize("decoder", DECODERS)
def test_more_alpha_gives_more_changes(fitted, sample, decoder):
    corpus = sample.select(range(10))
    decodings = fitted.decode(corpus, [0.0001, 10, 100, 1000, 100_000], decoder)
    assert np.all(np.diff([np.count_nonzero(np.diff(one.word_topics)) for one in decodings]) > 0)
    assert np.all(np.diff([one.change_probability.mean() for one in decodings]) > 0)


@pytest.mark.parametrize("alpha", [0.0001, 100])
def test_labels_probabilities_and_changes_tell_one_story(fitted, sample, alpha):
    corpus = sample.select(range(10))
    [decoding], probabilities = fitted.decode(corpus, [alpha], "posterior"), fitted.word_probabilities(corpus, alpha)
    has_label = decoding.word_topics == np.repeat(decoding.sentence_topics, corpus.tokens.lengths)
    split = is_split(decoding, corpus)
    assert np.logical_or.reduceat(has_label, corpus.tokens.starts[:-1]).all()
    assert np.mean(probabilities.argmax(axis=1) == decoding.word_topics) > 0.95  # a small topic may be preferred
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)
    assert decoding.change_probability[split].mean() > 0.7 > decoding.change_probability[~split].mean()


def test_a_document_decodes_alike_alone_and_among_others(fitted, sample):
    [alone], [among] = (fitted.decode(sample.select(ones), [1], "posterior") for ones in ([1], [0, 1, 2]))
    np.testing.assert_allclose(alone.change_probability, among.change_probability[sample.sentences_of(1)], atol=1e-6)


@pytest.mark.parametrize(("word", "topic"), [("speakers", "Sound"), ("battery", "Power/Battery"), ("keys", "Keyboard")])
def test_a_telling_word_weighs_most_for_its_topic(fitted, word, topic):
    assert fitted.topics_[fitted.word_weights()[fitted.vocabulary_[word]].argmax()] == topic


def test_an_unseen_word_is_known_by_its_stem():
    model = MeHmmPlus().fit(tiny_reviews())
    assert [spans(model, word)[0][1] for word in ("screens", "typist", "speaker")] == ["Display", "Keyboard", "Sound"]


def test_fitting_again_or_loading_from_disk_gives_the_same_model(fitted, sample, tmp_path):
    save_model(fitted, tmp_path / "model.npz")
    corpus = sample.select([0])
    for other in (MeHmmPlus().fit(sample), load_model(tmp_path / "model.npz")):
        assert np.array_equal(other.word_probabilities(corpus, 1), fitted.word_probabilities(corpus, 1))


ODD_CORPORA = {
    "two sentences": make_corpus([("bright screen", "A"), ("loud bass", "B")]),
    "one topic": make_corpus([("bright screen", "A"), ("loud bass, and more of it", "A")]),
    "one-sentence documents": make_corpus([("bright screen", "A")], [("loud bass", "B")], [("dim screen", "A")]),
    "unlabelled sentences": make_corpus(["hello", ("bright screen", "A"), "well", ("loud bass", "B")], ["only this"]),
    "an absent topic": make_corpus([("bright screen", "A"), ("loud bass", "C")], topics=("A", "B", "C")),
    "a topic with one sentence": make_corpus(*[[("bright screen", "A")] * 3] * 4, [("loud bass", "B")]),
    "blank sentences": make_corpus([("", "A"), ("  ", "A"), ("?!", "B"), ("loud bass", "B")]),
}


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("corpus", ODD_CORPORA.values(), ids=ODD_CORPORA)
def test_an_odd_corpus_is_learnt_and_decodes_at_every_alpha(corpus, decoder):
    decodings = MeHmmPlus().fit(corpus).decode(corpus, [*ALPHAS, 1e-9, 1e12], decoder)
    labelled = corpus.labels != UNLABELLED
    assert np.array_equal(decodings[0].sentence_topics[labelled], corpus.labels[labelled])
    assert all(np.all((one.change_probability >= 0) & (one.change_probability <= 1)) for one in decodings)


def test_an_empty_corpus_has_no_predictions(fitted):
    assert fitted.predict(make_corpus()).texts == []


@pytest.mark.parametrize("decoder", DECODERS)
def test_one_document_of_a_hundred_thousand_words_is_learnt_and_decoded(decoder):
    corpus = make_corpus([("the screen is bright too", "A")] * 10_000 + [("the bass is loud too", "B")] * 10_000)
    model = MeHmmPlus().fit(corpus)
    assert np.array_equal(model.decode(corpus, [0.0001], decoder)[0].sentence_topics, corpus.labels)
    [endless] = model.decode(make_corpus(["the screen is bright, the bass is loud, " * 10_000]), [100_000], decoder)
    assert np.array_equal(endless.word_topics, np.tile(np.repeat([0, 1], 5), 10_000))
