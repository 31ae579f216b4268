"""Labels, changes inside sentences and the finding of wrong labels, beside what one would do in a notebook.

python -m tests.benchmarks.quality CORPUS... [--no-encoder]

The notebook is all-MiniLM-L6-v2, logistic regression, and cleanlab's quality score. All get the same five folds.
"""

import argparse
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, average_precision_score, f1_score

from topiclens import MeHmm, MeHmmPlus, TopicLensError, audit, read_corpus
from topiclens.analysis.evaluation.change_scores import ChangeTruth
from topiclens.analysis.evaluation.cross_validation import fit_fold
from topiclens.analysis.evaluation.folds import assign_folds, each_fold
from topiclens.arrays import run_starts
from topiclens.encoder import open_encoder
from topiclens.models.settings import PAPER_ALPHA

ENCODER, NOTEBOOK = "default", "MiniLM, logistic regression, cleanlab"
NOISE, LONGEST_PASSAGE = 0.05, 12


def notebook_probabilities(corpus):
    vectors, folds = open_encoder(ENCODER).vectors(corpus.texts).astype(float), assign_folds(corpus)
    probabilities = np.zeros((len(vectors), len(corpus.topics)))
    for fold in range(folds.count):
        is_held = folds.of_sentence == fold
        known = ~is_held & (corpus.labels >= 0)
        fitted = LogisticRegression(C=10, max_iter=1000).fit(vectors[known], corpus.labels[known])
        probabilities[np.ix_(is_held, fitted.classes_)] = fitted.predict_proba(vectors[is_held])
    return probabilities


def notebook_doubts(corpus):
    known, doubts = corpus.labels >= 0, np.zeros(len(corpus.texts))
    doubts[known] = -get_label_quality_scores(corpus.labels[known], notebook_probabilities(corpus)[known])
    return doubts


def out_of_fold(model, corpus):
    """Each sentence's topic, and whether it is split, from models that saw no span."""
    bare = replace(corpus, sentence_extras={})
    folds = assign_folds(bare)

    def predict(fold):
        held = folds.held_out(bare, fold)
        [found] = fit_fold(model, bare, folds, fold).decode(held, [PAPER_ALPHA], "posterior")
        words, starts = found.word_topics, held.tokens.starts[:-1]
        return found.sentence_topics, np.minimum.reduceat(words, starts) < np.maximum.reduceat(words, starts)

    topics, is_split = np.empty(len(bare.texts), int), np.empty(len(bare.texts), bool)
    for fold, found in enumerate(each_fold(predict, folds)):
        topics[folds.of_sentence == fold], is_split[folds.of_sentence == fold] = found
    return topics, is_split


def label_scores(gold, topics):
    gold, topics = gold[gold >= 0], topics[gold >= 0]
    macro = f1_score(gold, topics, labels=np.unique(gold), average="macro")
    return {"Accuracy": accuracy_score(gold, topics), "Macro-F1": macro}


def with_slips(corpus, units, seed):
    """The labels, with some of `units` given another topic, drawn by its share."""
    random, labels = np.random.default_rng(seed), corpus.labels.copy()
    known = corpus.labels[corpus.labels >= 0]
    units = random.permutation([(start, stop) for start, stop in units if labels[start] >= 0])
    for start, stop in units[: np.searchsorted(np.cumsum(np.diff(units)), NOISE * len(known)) + 1]:
        labels[start:stop] = random.choice(known[known != labels[start]])
    return labels


def error_trials(corpus, draws, truth_key):
    """By kind of error, trials: the labels to audit, and the true ones or -1."""
    runs = pairwise(run_starts(corpus.labels, corpus.starts))
    kinds = {
        "Slips": list(pairwise(range(len(corpus.texts) + 1))),
        "Passages": [(start, stop) for start, stop in runs if 2 <= stop - start <= LONGEST_PASSAGE],
    }
    trials = {
        kind: [(with_slips(corpus, units, seed), corpus.labels) for seed in range(draws)]
        for kind, units in kinds.items()
        if units
    }
    number = {topic: at for at, topic in enumerate(corpus.topics)}
    truth = np.array(
        [number.get(corpus.sentence_extras.get(at, {}).get(truth_key), -1) for at in range(len(corpus.texts))]
    )
    return trials | ({"Real errors": [(corpus.labels, truth)]} if (truth >= 0).any() else {})


def quality(corpus, draws=3, has_encoder=True, truth_key="true_label"):
    """A row for each method, in percent."""
    models = {"ME+HMM": MeHmm(), "TopicLens": MeHmmPlus(encoder=None)}
    audits = {"TopicLens": lambda noisy: audit(noisy, encoder=None)["score"].to_numpy()}
    if has_encoder:
        models["TopicLens with the encoder"] = MeHmmPlus(encoder=ENCODER)
        audits["TopicLens with the encoder"] = lambda noisy: audit(noisy, encoder=ENCODER)["score"].to_numpy()
        audits[NOTEBOOK] = notebook_doubts
    rows, changes = {}, ChangeTruth.of(corpus)
    for name, model in models.items():
        topics, is_split = out_of_fold(model, corpus)
        rows[name] = label_scores(corpus.labels, topics)
        if changes.is_mixed.any():
            rows[name]["Mixed F1"] = changes.of_model(is_split).f1
    if has_encoder:
        rows[NOTEBOOK] = label_scores(corpus.labels, notebook_probabilities(corpus).argmax(axis=1))
    if changes.is_mixed.any():
        rows["Split at every clause"] = {"Mixed F1": changes.of_every_clause().f1}
    for kind, trials in error_trials(corpus, draws, truth_key).items():
        for name, doubts in audits.items():
            rows[name][kind] = np.mean([precision(doubts, corpus, *trial) for trial in trials])
    return 100 * pd.DataFrame(rows.values(), index=rows)


def precision(doubts, corpus, labels, truth):
    known = (labels >= 0) & (truth >= 0)
    noisy = replace(corpus, labels=labels, sentence_extras={})  # imported votes could give the truth away
    return average_precision_score((labels != truth)[known], doubts(noisy)[known])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", help="files or folders in any format, or `sample`")
    parser.add_argument("--no-encoder", action="store_true", help="leave out the rows that download and run MiniLM")
    parser.add_argument("--draws", type=int, default=3, help="how often errors are planted")
    parser.add_argument("--truth", default="true_label", help="a column of true labels, to score real errors")
    options, tables = parser.parse_args(), []

    def show(title, table):
        print(f"{title}\n{table.to_string(float_format='{:.1f}'.format, na_rep='')}\n", flush=True)

    for source in options.corpora:
        try:
            tables.append(quality(read_corpus(source), options.draws, not options.no_encoder, options.truth))
        except TopicLensError as error:
            parser.exit(1, f"{error}\n")
        show(Path(source).name, tables[-1])
    if len(tables) > 1:
        show("Mean, of the corpora that have the figure", pd.concat(tables).groupby(level=0, sort=False).mean())


if __name__ == "__main__":
    main()
