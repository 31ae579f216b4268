"""The base models beside the CRF, their stacking, and the detector of changes."""

import itertools

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score

from tests.helpers import make_corpus, tiny_reviews
from topiclens import Corpus, MeHmmPlus, TopicLensError
from topiclens.arrays import members, offsets
from topiclens.corpus.judged import Judged, still_needed
from topiclens.models.plus import base_models
from topiclens.models.plus.char_ngrams import fit_duals
from topiclens.models.plus.clause_scores import best_cuts
from topiclens.models.plus.clauses import Clauses, clause_texts, find_clauses
from topiclens.models.plus.inner_folds import plan_inner_folds

SHARES = [0.6, 0.25, 0.1, 0.05]


def made_up(documents, seed, mixed=0.0):
    """Four topics of unequal size. A quarter of a clause's words tell its topic, and "but" tells of a change."""
    rng = np.random.default_rng(seed)

    def clause(topic, words):
        own = (f"{'abcd'[topic] * 4}{rng.integers(8)}" for _ in range(words))
        return " ".join(word if rng.random() < 0.25 else f"w{rng.integers(40)}" for word in own)

    def sentence():
        topic, changes = rng.choice(4, p=SHARES), rng.random() < mixed
        other = (topic + rng.integers(1, 4)) % 4 if changes else topic
        first, second = clause(topic, 6), f"{'but' if rng.random() < (0.8 if changes else 0.1) else 'and'} "
        text = f"{first}, {second}{clause(other, 4)}"
        spans = [[0, len(first) + 1, "ABCD"[topic]], [len(first) + 2, len(text), "ABCD"[other]]]
        return {"text": text, "label": "ABCD"[topic], **({"spans": spans} if mixed else {})}

    return Corpus.from_documents({"sentences": [sentence() for _ in range(6)]} for _ in range(documents))


def decoded(model, corpus):
    return model.decode(corpus, [model.alpha], "posterior")[0]


def worst_gap(promised, happened):
    """Between the two, in thirds by what was promised."""
    return max(abs(np.mean(promised[part] - happened[part])) for part in np.array_split(np.argsort(promised), 3))


def test_the_ngram_model_is_scikit_learns_kernel_ridge():
    rng = np.random.default_rng(0)
    features, classes = rng.normal(size=(30, 5)), np.repeat([0, 1, 2], [20, 7, 3])
    weights = np.bincount(classes)[classes] ** -0.5
    peer = KernelRidge(alpha=2, kernel="precomputed")
    peer.fit(features @ features.T + 0.1, np.eye(3)[classes] - 1 / 3, weights / weights.mean())
    np.testing.assert_allclose(
        fit_duals(features @ features.T, classes, np.zeros(30, bool), 3), peer.dual_coef_, atol=1e-5
    )


def test_probabilities_come_true_and_the_smallest_topic_is_found():
    model, new = MeHmmPlus().fit(made_up(150, 0)), made_up(400, 1)
    decoding = decoded(model, new)
    assert worst_gap(decoding.probability, decoding.sentence_topics == new.labels) < 0.06
    assert np.mean(decoding.sentence_topics[new.labels == 3] == 3) > 0.55
    assert not decoding.is_change_calibrated and model.decode(new, [10], "posterior")[0].probability is None


def test_few_labels_give_no_probability():
    [sentence, *_] = next(MeHmmPlus().fit(tiny_reviews()).predict(tiny_reviews()).documents())["sentences"]
    assert sentence["probability"] is None and sentence["change_probability"] is None


def test_gold_spans_train_and_calibrate_the_changes():
    corpus, new = made_up(150, 0, mixed=0.2), made_up(300, 1, mixed=0.2)
    is_mixed, firsts, scores = Judged.of(new).is_mixed, new.tokens.starts[:-1], []
    for train in (Corpus(corpus.ids, corpus.starts, corpus.texts, corpus.labels, corpus.topics), corpus):
        decoding = decoded(MeHmmPlus().fit(train), new)
        is_split = np.maximum.reduceat(decoding.word_topics, firsts) > np.minimum.reduceat(decoding.word_topics, firsts)
        scores.append(f1_score(is_mixed, is_split))
    assert scores[1] > max(scores[0] + 0.05, 0.7)
    assert decoding.is_change_calibrated and worst_gap(decoding.change_probability, is_mixed) < 0.06


def test_judged_sentences_are_those_with_gold_spans():
    spans = [[], [[0, 3, "A"], [4, 7, "A"]], [[0, 3, "A"], [8, 13, "B"]], None]
    sentences = [{"text": "one two three", "label": "A", "spans": one} for one in spans]
    sentences.append({**sentences[2], "status": "predicted"})
    judged = Judged.of(Corpus.from_documents([{"sentences": sentences}]))
    assert [judged.is_judged.tolist(), judged.is_mixed.tolist()] == [[1, 1, 1, 0, 0], [0, 0, 1, 0, 0]]
    assert judged.changes.tolist() == [8]
    assert [still_needed(*one) for one in ((0, 0), (3, 100), (12, 30), (10, 40))] == [50, 7, 8, 0]


@pytest.mark.parametrize("is_informative", [True, False])
def test_an_encoder_weighs_what_it_is_worth(monkeypatch, is_informative):
    corpus, new, rng = made_up(100, 0), made_up(200, 1), np.random.default_rng(0)
    topic_of = {text: label for one in (corpus, new) for text, label in zip(one.texts, one.labels, strict=True)}
    vectors = {}
    for text in (*base_models.encoded_texts(corpus), *base_models.encoded_texts(new)):
        vectors[text] = rng.normal(size=20) + 3 * is_informative * (np.arange(20) == topic_of.get(text, -1))
    monkeypatch.setattr(base_models, "vectors_of", lambda _, texts: np.array([vectors[text] for text in texts]))
    monkeypatch.setattr(MeHmmPlus, "_identity", lambda model: model.encoder)
    without, model = MeHmmPlus().fit(corpus), MeHmmPlus(encoder="made-up").fit(corpus)
    before, after = (np.mean(decoded(one, new).sentence_topics == new.labels) for one in (without, model))
    share = model.encoder_shares(new, model.alpha).mean()
    assert 1 - after < (1 - before) / 2 if is_informative else after > before - 0.01
    assert share > 0.3 if is_informative else share < 0.1
    assert without.encoder_shares(new, model.alpha) is None


def test_the_texts_of_clauses_make_up_their_sentence():
    texts = ["No cut here.", "The screen is dim, but the keys are firm; the fan is loud 👍🏽"]
    corpus = Corpus.from_documents([{"sentences": [{"text": text} for text in texts]}])
    clauses, parts = clause_texts(corpus, find_clauses(corpus.tokens))
    assert clauses.tolist() == [1, 2, 3] and " ".join(parts) == texts[1] and parts[1] == "but the keys are firm;"


@pytest.mark.parametrize("seed", range(5))
def test_the_best_cut_is_that_of_brute_force(seed):
    rng = np.random.default_rng(seed)
    starts = offsets(rng.integers(2, 5, size=6))
    scores, bonuses, topics = rng.normal(size=(starts[-1], 3)), rng.normal(size=starts[-1]), rng.integers(3, size=3)
    expected = []
    for sentence, topic in zip([0, 2, 5], topics, strict=True):
        own = np.arange(starts[sentence], starts[sentence + 1])
        pairs = [pair for pair in itertools.permutations(range(3), 2) if topic in pair]
        paths = [(np.where(own < cut, *pair), cut) for cut in own[1:] for pair in pairs]
        expected += max(paths, key=lambda one: scores[own, one[0]].sum() + bonuses[one[1]])[0].tolist()
    assert best_cuts(scores, bonuses, Clauses(None, None, starts), np.array([0, 2, 5]), topics).tolist() == expected


@pytest.mark.parametrize(("documents", "length"), [(1, 90), (30, 6), (2000, 60)])
def test_inner_folds_hold_out_each_sentence_once_at_most_and_the_judged_ones_first(documents, length):
    size = documents * length
    corpus = Corpus([""] * documents, np.arange(0, size + 1, length), [""] * size, np.zeros(size, int), ("A",))
    is_judged = np.arange(size) % 5000 == 77
    plan = plan_inner_folds(corpus, np.ones(size, bool), is_judged)
    held_out = np.concatenate([members(plan.starts, units) for units in plan.units])
    assert len(set(held_out)) == len(held_out) and set(np.flatnonzero(is_judged)) <= set(held_out)
    assert (len(plan.units), len(held_out)) == ((5, size) if size < 2000 else (1, 2040)) and not plan.is_final


def test_names_and_descriptions_label_text_that_has_no_label():
    corpus = tiny_reviews()
    raw = Corpus.from_documents({"sentences": [{"text": text} for text in corpus.texts_of(at)]} for at in range(6))
    descriptions = {"Display": "The screen and its colours.", "Keyboard": "keys, typing", "Sound": "speakers\nbass"}
    model = MeHmmPlus(descriptions=descriptions).fit(raw)
    assert model.topics_ == list(corpus.topics) and (decoded(model, raw).sentence_topics == corpus.labels).all()
    assert decoded(model, raw).probability is None
    with pytest.raises(TopicLensError, match="no words to go by"):
        MeHmmPlus(descriptions={"1": "", "2": ""}).fit(raw)


def test_an_unlabelled_sentence_is_no_break_in_its_document():
    """Only every other sentence is labelled, and only a document's first says what all of it is about."""
    texts = [[f"{'screen' if at % 2 else 'sound'} first", *["the same again"] * 6] for at in range(40)]
    corpus = make_corpus(*([(text, "AB"[at % 2]) for text in own] for at, own in enumerate(texts)))
    is_unknown = np.tile([0, 1, 0, 1, 0, 1, 0] * 2 + [0, 0, 1, 0, 1, 0, 1] * 2, 10)
    sparse = corpus.with_labels(np.where(is_unknown, -1, corpus.labels))
    assert (decoded(MeHmmPlus().fit(sparse), corpus).sentence_topics == corpus.labels).all()
