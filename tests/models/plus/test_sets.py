"""The default model on a corpus that allows several topics."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge as ExactKernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

import topiclens
from topiclens import Corpus, MeHmm, MeHmmPlus
from topiclens.analysis.evaluation.cross_validation import fit_fold, out_of_fold_annotations
from topiclens.analysis.evaluation.folds import assign_folds
from topiclens.analysis.evaluation.sweep import Sweep
from topiclens.analysis.sentence_predictions import decode_document
from topiclens.models.plus.sets.base_models import facets_of
from topiclens.models.plus.sets.kernel_ridge import KernelRidge, kernel_scores
from topiclens.models.plus.sets.one_vs_rest import fit_ridges
from topiclens.models.plus.sets.stacking import SetProbabilities, choose_thresholds
from topiclens.models.predictions import without_repeats

CLAUSES = {
    "Room > Bed": ["the bed was soft", "our mattress sagged badly"],
    "Room > View": ["the view was grand", "our window faced hills"],
    "Food": ["the soup was cold", "breakfast tasted very good"],
    "Staff": ["the porter was kind", "reception helped us twice"],
}
ASIDES = ["we came in March", "my sister booked it"]
TEXTS = ["the soup was cold, the porter was kind", "we came in March", "the bed was soft"]
SETS = [{"Food", "Staff"}, set(), {"Room > Bed"}]


def reviews(documents, seed=0, dropped=0.0):
    """`dropped` is the share of topics that their sentences lack."""
    random = np.random.default_rng(seed)

    def sentence():
        topics = random.choice(list(CLAUSES), random.choice(3, p=[0.2, 0.5, 0.3]), replace=False).tolist()
        text = ", ".join(random.choice(CLAUSES[topic]) for topic in topics) or str(random.choice(ASIDES))
        labels = [topic for topic in topics if random.random() >= dropped]
        return {"text": f"{text} x{random.integers(30)}", "labels": labels}

    return Corpus.from_documents({"sentences": [sentence() for _ in range(6)]} for _ in range(documents))


def predicted(model, texts=TEXTS, **more):
    corpus = Corpus.from_documents([{"sentences": [{"text": text, **more} for text in texts]}])
    return next(model.predict(corpus).documents())["sentences"]


@pytest.fixture(scope="module")
def model():
    return MeHmmPlus(encoder=None).fit(reviews(50))


def test_it_predicts_several_topics_one_or_none(model):
    sentences = predicted(model)
    assert [set(one["labels"]) for one in sentences] == SETS
    assert [one["label"] for one in sentences] == [sentences[0]["labels"][0], None, "Room > Bed"]


def test_spans_show_where_each_topic_of_the_set_lies(model):
    both, none, _ = predicted(model)
    assert [(both["text"][a:b], topic) for a, b, topic in both["spans"]] == [
        ("the soup was cold,", "Food"),
        ("the porter was kind", "Staff"),
    ]
    assert none["spans"] == []


@pytest.mark.parametrize("decoder", ["posterior", "viterbi"])
def test_words_keep_to_the_set_and_show_its_main_topic(model, decoder):
    random, words = np.random.default_rng(1), " ".join([*np.ravel(list(CLAUSES.values())), ", , , and but"]).split()
    texts = [" ".join(random.choice(words, random.integers(1, 30))) for _ in range(200)]
    for one in decode_document(model, [*texts, f"{TEXTS[0]}, {TEXTS[0]}"], [0.0001, 1000], decoder):
        for (main, runs), topics in zip(one.outcomes, one.sets, strict=True):
            assert main in {run.topic for run in runs} <= set(topics or [main])
            assert topics[:1] in ((), (main,))


def test_probabilities_say_how_often_a_topic_and_a_set_are_right():
    noisy, test = MeHmmPlus(encoder=None).fit(reviews(200, dropped=0.3)), reviews(200, seed=1, dropped=0.3)
    table = noisy.predict_proba(test)[list(test.topics)].to_numpy()
    has = np.column_stack([test.annotations.has(topic) for topic in range(len(test.topics))])
    assert table[table > 0.3].mean() == pytest.approx(has[table > 0.3].mean(), abs=0.04)
    assert table[table > 0.3].mean() == pytest.approx(0.7, abs=0.05)
    [decoding] = noisy.decode(test, [noisy.alpha], "posterior")
    pairs = zip(decoding.annotations.listed(), test.annotations.listed(), strict=True)
    is_exact = [set(ours.topics) == set(gold.topics) for ours, gold in pairs]
    assert decoding.probability.mean() == pytest.approx(np.mean(is_exact), abs=0.05)


def test_a_saved_model_predicts_the_same_sets(model, tmp_path):
    model.save(tmp_path / "sets.topiclens")
    assert predicted(topiclens.load(tmp_path / "sets.topiclens")) == predicted(model)


def test_the_papers_model_stays_on_the_main_topic():
    assert all(one["labels"] == [one["label"]] for one in predicted(MeHmm().fit(reviews(20))))


def test_a_prediction_replaces_the_inputs_topics_and_their_sentiment(model, sample):
    given = {"labels": ["Old", "Older"], "sentiment": {"Old": "positive"}}
    assert predicted(model, **given) == predicted(model)
    assert not {"labels", "sentiment"} & predicted(MeHmm().fit(sample), **given)[0].keys()


@pytest.mark.parametrize("documents", [0, 1, 4])
def test_with_few_labels_a_set_has_at_most_one_topic_and_no_probability(documents):
    corpus = reviews(8)
    corpus = corpus.with_annotations(corpus.annotations.only(corpus.document_of < documents))
    descriptions = {topic: ". ".join(clauses) for topic, clauses in CLAUSES.items()}
    both, _, bed = predicted(MeHmmPlus(encoder=None, descriptions=descriptions).fit(corpus))
    assert (len(both["labels"]), bed["labels"], bed["probability"]) == (1, ["Room > Bed"], None)


def test_an_empty_corpus_gets_no_predictions(model):
    assert model.predict(Corpus.from_documents([])).texts == []


def test_a_sweep_and_cross_validation_give_each_sentence_its_own_set():
    corpus, unfitted = reviews(40), MeHmmPlus(encoder=None)
    folds, sweep = assign_folds(corpus, 2), Sweep.empty(1, len(corpus.texts), with_sets=True)
    for fold in range(2):
        fitted = fit_fold(unfitted, corpus, folds, fold)
        sweep.fill(fitted, corpus, np.flatnonzero(folds.of_part == fold), [unfitted.alpha], "posterior")
    [found] = out_of_fold_annotations(unfitted, corpus, folds, ["posterior"])
    assert found.listed() == sweep.at(0).annotations.listed()
    gold, ours = (np.column_stack([one.has(topic) for topic in range(4)]) for one in (corpus.annotations, found))
    assert f1_score(gold, ours, average="micro") > 0.95


def test_topics_share_a_target_with_their_group_and_their_attribute():
    names = ["BATTERY#QUALITY", "BATTERY#PRICE", "MOUSE#QUALITY", "Support"]
    assert facets_of(names).tolist() == [[0, 1, 2, 3], [4, 4, 2, 3], [5, 1, 5, 3]]
    assert facets_of(["Food", "Staff"]).tolist() == [[0, 1]]


def test_the_ridges_are_scikit_learns():
    bags, items = sparse.random(60, 20, 0.2, "csr", random_state=0), sparse.random(20, 40, 0.05, "csr", random_state=1)
    targets = np.random.default_rng(0).normal(size=(60, 3))
    expected = Ridge(fit_intercept=False).fit((bags @ items).toarray(), targets).coef_.T
    np.testing.assert_allclose(fit_ridges(bags, items, targets), expected, atol=0.01)


def test_the_kernel_ridge_is_near_the_exact_one_and_keeps_no_examples_vector():
    vectors = normalize(np.random.default_rng(0).normal(size=(300, 5))).astype(np.float32)
    targets, train = np.sin(3 * vectors[:, :2]), np.arange(200)
    ridge = KernelRidge(np.vstack([vectors, *[vectors[-1:]] * 9]))
    expected = ExactKernelRidge(0.4, kernel="rbf", gamma=1).fit(vectors[train], targets[train]).predict(vectors)
    found = kernel_scores(vectors, ridge.landmarks, ridge.fit(train, targets[train]))
    assert np.abs(found - expected).mean() < 0.02 * np.abs(expected).mean()
    assert (vectors @ ridge.landmarks.T).max() < 0.9999


@pytest.mark.parametrize(("right", "wrong"), [(0.22, 0.16), (0.62, 0.56)])
def test_the_threshold_parts_the_second_topics_that_were_right_from_the_others(right, wrong):
    of_classes, has = np.tile([[0.9, right], [0.9, wrong]], (500, 1)), np.tile([[True, True], [True, False]], (500, 1))
    threshold, none_threshold = choose_thresholds(SetProbabilities(of_classes, np.full(1000, 0.9)), has)
    assert wrong < threshold <= right
    assert none_threshold == 1  # no sentence was without a topic


def test_merged_topics_come_once_in_a_set():
    assert without_repeats(np.array([[2, 2, 1, -1], [-1] * 4])).tolist() == [[2, 1, -1, -1], [-1] * 4]
