import numpy as np
import pytest

from tests.helpers import make_corpus, tiny_reviews
from topiclens import MaxEnt, MeHmm, TopicLensError, evaluate, read_corpus
from topiclens.analysis.audit import rank_errors
from topiclens.analysis.evaluation.cross_validation import fit_fold, out_of_fold_annotations
from topiclens.analysis.evaluation.folds import assign_folds
from topiclens.arrays import members
from topiclens.corpus.tokens import split_words
from topiclens.models.registry import MODELS, how_to_install, make_model
from topiclens.models.settings import DECODERS


def test_folds_are_even_and_do_not_depend_on_order(sample):
    fold_of = assign_folds(sample).of_part
    assert np.ptp(np.bincount(fold_of, minlength=5)) <= 1
    order = np.random.default_rng(0).permutation(len(sample.ids))
    np.testing.assert_array_equal(assign_folds(sample.select(order)).of_part, fold_of[order])


def test_identical_documents_share_a_fold_whatever_their_labels():
    documents = [[(f"text {number}", label)] for label in ("A", "B", None) for number in range(7)]
    first, second, unlabelled = assign_folds(make_corpus(*documents)).of_part.reshape(3, 7).tolist()
    assert first == second == unlabelled
    assert set(first) == set(range(5))


def test_few_labelled_documents_make_fewer_folds_each_with_a_label():
    corpus = make_corpus([("a", "A")], [("b", "B")], [("c", "A")], *([f"text {number}"] for number in range(9)))
    fold_of = assign_folds(corpus).of_part
    assert sorted(fold_of[:3]) == [0, 1, 2] and fold_of.max() == 2


@pytest.mark.parametrize(
    ("documents", "folds", "message"),
    [
        ([[("a", "A"), ("A ", "B")], ["c"]], 5, "two different sentences"),
        ([[("a", "A")], [("b", "A")]], 5, "only the topic 'A'"),
        ([["a"], ["b"]], 5, "no labelled sentence"),
        ([], 5, "no labelled sentence"),
        ([[("a", "A")], [("b", "B")]], 1, "at least 2 folds"),
    ],
)
def test_what_cannot_be_cross_validated_gets_a_clear_message(documents, folds, message):
    with pytest.raises(TopicLensError, match=message):
        assign_folds(make_corpus(*documents), folds)


def test_a_folds_model_knows_only_the_words_of_the_other_folds(sample):
    corpus = sample.select(range(10))
    folds = assign_folds(corpus)
    assert len(corpus.tokens.vocabulary)  # numbered for the whole corpus, and shared by the folds
    training = [text for text, fold in zip(corpus.texts, folds.of_sentence, strict=True) if fold != 0]
    model = fit_fold(MaxEnt(), corpus, folds, 0)
    assert model.vocabulary_.keys() == {word for text in training for word in split_words(text)}
    with_the = sum("the" in split_words(text) for text in training)
    assert model.idf_[model.vocabulary_["the"]] == pytest.approx(np.log((1 + len(training)) / (1 + with_the)) + 1)


@pytest.mark.parametrize("model", [MaxEnt(), MeHmm()], ids=["maxent", "me-hmm"])
def test_a_folds_own_labels_do_not_reach_its_predictions(sample, model):
    corpus = sample.select(range(9))
    folds = assign_folds(corpus, 3)
    held_out = folds.of_sentence == 0
    spoiled = corpus.with_labels(np.where(held_out, (corpus.labels + 1) % 17, corpus.labels))
    before, after = (out_of_fold_topics(model, one, folds, DECODERS) for one in (corpus, spoiled))
    np.testing.assert_array_equal(before[:, held_out], after[:, held_out])
    assert (before[:, ~held_out] != after[:, ~held_out]).any()


def test_predictions_return_to_their_sentences_with_progress():
    documents = [[(f"hot {n}", "Heat")] * n + [("loud fan", "Noise")] * (7 - n) for n in range(1, 7)]
    corpus, reports = make_corpus(*documents), []
    [topics] = out_of_fold_topics(MaxEnt(), corpus, assign_folds(corpus, 4), ["posterior"], reports.append)
    np.testing.assert_array_equal(topics, corpus.labels)
    assert reports == sorted(reports) and set(reports) >= {0.25, 0.5, 0.75, 1}


def test_a_topic_with_one_sentence_is_never_predicted_for_it():
    reviews = tiny_reviews()
    corpus = reviews.with_labels(np.r_[3, reviews.labels[1:]], [*reviews.topics, "Rare"])
    [topics] = out_of_fold_topics(MeHmm(), corpus, assign_folds(corpus), ["posterior"])
    assert corpus.topics[topics[0]] == "Display"


def out_of_fold_topics(*arguments):
    return np.array([one.main for one in out_of_fold_annotations(*arguments)])


def noise(seed, sentences=3, words=6):
    """A document of made-up words with random labels."""
    rng = np.random.default_rng(seed)
    texts = (" ".join(f"w{word}" for word in rng.integers(10**6, size=words)) + "." for _ in range(sentences))
    return [(text, "AB"[rng.integers(2)]) for text in texts]


CHANGES = {
    "spacing": lambda one: [(text.replace(" ", "  ").replace("w", "w "), label) for text, label in one],
    "case and marks": lambda one: [(text.upper().replace(".", "!"), label) for text, label in one],
    "a first line": lambda one: [("Sent from the phone of a friend.", "A"), *one],
    "a line inside": lambda one: [one[0], ("Sent from the phone of a friend.", "A"), *one[1:]],
    "a longer sentence": lambda one: [*one[:-1], (one[-1][0] + " Edited later on.", one[-1][1])],
    "a line less": lambda one: one[1:],
    "one sentence": lambda one: [(" ".join(text for text, _ in one), "A")],
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_near_copies_share_a_fold_and_are_counted(change):
    originals = [noise(seed) for seed in range(40)]
    folds = assign_folds(make_corpus(*originals, *map(change, originals)))
    assert folds.groups[:40].tolist() == folds.groups[40:].tolist()
    assert folds.of_part[:40].tolist() == folds.of_part[40:].tolist()
    assert folds.near_copies == 40 and np.bincount(folds.of_part).tolist() == [16] * 5


def test_a_common_footer_makes_no_copies_even_beside_a_document_that_is_only_the_footer():
    footer = noise(99, 1)
    folds = assign_folds(make_corpus(footer, *(noise(seed) + footer for seed in range(30))))
    assert folds.near_copies == 0 and folds.notes() == []


def test_many_copies_of_one_document_are_one_group_and_fill_one_fold():
    copies = [noise(0, 5) + noise(100 + seed, 1) for seed in range(30)]
    folds = assign_folds(make_corpus(*copies, *(noise(seed, 6) for seed in range(1, 41))))
    assert folds.near_copies == 29 and np.bincount(folds.of_part).tolist() == [30, 10, 10, 10, 10]


def test_random_labels_score_near_chance_despite_their_copies(shared):
    assert evaluate(MaxEnt(), read_corpus(shared / "near-copies.jsonl"))["accuracy"] < 0.65


@pytest.mark.parametrize("documents", [1, 3])
def test_one_document_or_its_copies_are_cut_into_stretches_that_leak_nothing(documents):
    rows = sorted(noise(0, 80), key=lambda row: row[1])  # so that a row's place gives its label away
    rows += [(text.upper(), label) for text, label in rows[::8]]
    corpus = make_corpus(*(noise(1, added) + rows for added in range(documents)))
    folds = assign_folds(corpus)
    assert folds.count == 5 and folds.cuts_documents
    assert len({(text.lower(), fold) for text, fold in zip(corpus.texts, folds.of_sentence, strict=True)}) == len(
        {text.lower() for text in corpus.texts}
    )
    assert evaluate(make_model("me-hmm-plus"), corpus)["accuracy"] < 0.7


def test_a_document_with_nearly_all_the_labels_is_cut_too():
    assert assign_folds(make_corpus(noise(0, 90), noise(1, 2))).cuts_documents
    assert not assign_folds(make_corpus(noise(0, 90), noise(1, 40))).cuts_documents


@pytest.fixture(scope="module")
def both_ways(sample):
    """Small documents, of which two differ only in their labels; the same read backwards; and how to turn back."""
    named = [(text, sample.topics[label]) for text, label in zip(sample.texts, sample.labels, strict=True)]
    documents = [named[start : start + 5] for start in range(0, 150, 5)]
    documents.append([(text, named[40][1]) for text, _ in documents[0]])
    backwards = make_corpus(*documents[::-1])
    return make_corpus(*documents), backwards, members(backwards.starts, np.arange(31)[::-1])


@pytest.mark.parametrize("name", MODELS)
def test_the_order_of_documents_changes_no_prediction(both_ways, name):
    if how_to_install(name):
        pytest.skip("not installed")
    *corpora, back = both_ways
    first, second = (out_of_fold_topics(make_model(name), one, assign_folds(one, 2), DECODERS) for one in corpora)
    np.testing.assert_array_equal(first, second[:, back])


def test_the_order_of_documents_changes_no_score_of_the_audit(both_ways):
    forwards, backwards, back = both_ways
    np.testing.assert_array_equal(rank_errors(forwards).score, rank_errors(backwards).score[back])
