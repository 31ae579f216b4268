"""The peer: five folds of ME+HMM from scikit-learn and hmmlearn as they come. `python stock.py FOLDER`"""

import sys
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from joblib import Parallel, delayed
from scipy.sparse.linalg import norm
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import normalize


def read(folder):
    """Counts, each sentence's word ids, labels, and the review of each sentence."""
    reviews = [path.read_text(encoding="utf-8").splitlines() for path in sorted(folder.iterdir())]
    labels, texts = zip(*(line.split(maxsplit=1) for lines in reviews for line in lines), strict=True)
    sentences = list(map(CountVectorizer(token_pattern=r"\w+|[^\w\s]").build_analyzer(), texts))
    counter = CountVectorizer(analyzer=iter)
    counts = counter.fit_transform(sentences)
    ids = np.array([counter.vocabulary_[word] for sentence in sentences for word in sentence])
    review_of = np.repeat(np.arange(len(reviews)), list(map(len, reviews)))
    return counts, ids, np.unique(labels, return_inverse=True)[1], review_of


def correct_in_fold(fold, counts, ids, labels, review_of):
    held, lengths, topics = review_of % 5 == fold, counts.sum(axis=1).A1, labels.max() + 1
    tfidf = TfidfTransformer(norm=None).fit(counts[~held])
    vectors = tfidf.transform(counts[~held])
    maxent = SGDClassifier("log_loss", alpha=1e-5, class_weight="balanced", random_state=0)
    weights = maxent.fit(normalize(vectors), labels[~held]).coef_ * tfidf.idf_ / np.median(norm(vectors, axis=1))

    word_labels = np.repeat(labels[~held], lengths[~held])
    transitions = np.bincount(word_labels[:-1] * topics + word_labels[1:], minlength=topics**2) + 1e-4
    hmm = CategoricalHMM(topics, n_features=counts.shape[1], implementation="scaling")
    hmm.startprob_ = np.full(topics, 1 / topics)
    hmm.transmat_ = normalize(transitions.reshape(topics, topics), "l1")
    hmm.emissionprob_ = normalize(np.exp(weights) * (counts[~held].sum(axis=0).A1 + 1e-9), "l1")

    review_lengths = np.unique(np.repeat(review_of[held], lengths[held]), return_counts=True)[1]
    words = hmm.predict_proba(ids[np.repeat(held, lengths), None], review_lengths).argmax(axis=1)
    votes = np.add.reduceat(np.eye(topics, dtype=np.int16)[words], np.cumsum(lengths[held]) - lengths[held])
    return np.sum(votes.argmax(axis=1) == labels[held])


if __name__ == "__main__":
    data = read(Path(sys.argv[1]))
    correct = sum(Parallel(-1)(delayed(correct_in_fold)(fold, *data) for fold in range(5)))
    print(f"accuracy {correct / len(data[2]):.3f}")
