"""The Label page's queue against others, with a corpus's own labels as the answers.

python -m tests.benchmarks.teaching CORPUS... [--encoder NAME] [--speed]
"""

import argparse
from functools import partial
from itertools import islice

import numpy as np
from sklearn.metrics import f1_score

from tests.benchmarks.measure import seconds
from topiclens import read_corpus
from topiclens.analysis.active_learning.choosing import RANDOM_EVERY, choose
from topiclens.analysis.active_learning.guess import Guess, TopicDescriptions

TRAININGS = (0, 12, 24, 40, 60, 80, 100, 132, 164, 200)  # fewer than the app makes
SCORED = (100, 200)
TIMED, TIMED_SENTENCES = (20, 100, 300, 1000), 10_000
NONE = np.zeros(0, int)


def by_margin(guess, labels, is_free, waiting):
    margins = np.diff(np.sort(guess.probabilities, axis=1)[:, -2:], axis=1)[:, 0]
    return ((at, None) for at in np.argsort(margins) if is_free[at])


QUEUES = {"At random": None, "Smallest margin": by_margin, "TopicLens": choose}


def scores(corpus, encoder, seed, queue):
    """Accuracy and macro-F1 at each of `SCORED`, on a third of the documents. Each queue has the same random share."""
    random = np.random.default_rng(seed)
    test, pool = (
        corpus.select(np.sort(one)) for one in np.split(random.permutation(len(corpus.ids)), [len(corpus.ids) // 3])
    )
    labels, is_free = np.full_like(pool.labels, -1), pool.labels >= 0
    drawn = (at for at in random.permutation(len(labels)) if is_free[at])
    settings, found, known = (
        TopicDescriptions(tuple((topic, "") for topic in corpus.topics), encoder),
        [],
        test.labels >= 0,
    )
    for done in range(SCORED[-1] + 1):
        if done in (TRAININGS if queue else SCORED):
            guess = Guess.of(pool.with_labels(labels.copy()), settings)
            chosen = queue and queue(guess, labels.copy(), is_free, NONE)
        if done in SCORED:
            truth, guessed = test.labels[known], guess.model.predict_sentences(test)[0][known]
            found += [np.mean(truth == guessed), f1_score(truth, guessed, average="macro")]
        at = next(chosen)[0] if queue and done % RANDOM_EVERY < RANDOM_EVERY - 1 else next(drawn)
        labels[at], is_free[at] = pool.labels[at], False
    return found


def suggest(corpus, settings):
    """What follows new labels: a model, its guess for every sentence, and the queue's next items with their words."""
    guess, is_free, dealt = Guess.of(corpus, settings), corpus.labels < 0, []
    for at, _ in islice(choose(guess, corpus.annotations, is_free, NONE), 20):
        is_free[at] = False
        dealt.append(corpus.document_of[at])
    guess.decode(dealt)


def speed(corpus, encoder):
    corpus = corpus.select(np.flatnonzero(corpus.starts[:-1] < TIMED_SENTENCES))
    settings = TopicDescriptions(tuple((topic, "") for topic in corpus.topics), encoder)
    rank = np.random.default_rng(0).permutation(len(corpus.texts))
    corpus.tokens  # noqa: B018  (the app has them already)
    for turn, count in enumerate((TIMED[1], *TIMED)):
        took = seconds(partial(suggest, corpus.with_labels(np.where(rank < count, corpus.labels, -1)), settings))
        if turn:  # the first encodes and compiles
            print(f"New suggestions at {count:,} labels of {len(corpus.texts):,}: {took:.2f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--encoder")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--speed", action="store_true", help="time new suggestions on the first corpus instead")
    options = parser.parse_args()
    corpora = [read_corpus(one) for one in options.corpora]
    if options.speed:
        speed(corpora[0], options.encoder)
        return
    print(f"{'Accuracy / macro-F1':<20}", *(f"{count} labels".rjust(14) for count in SCORED))
    for name, queue in QUEUES.items():
        runs = [scores(corpus, options.encoder, seed, queue) for corpus in corpora for seed in range(options.draws)]
        cells = (f"{accuracy:.1f} / {f1:.1f}".rjust(14) for accuracy, f1 in 100 * np.mean(runs, axis=0).reshape(-1, 2))
        print(f"{name:<20}", *cells, flush=True)


if __name__ == "__main__":
    main()
