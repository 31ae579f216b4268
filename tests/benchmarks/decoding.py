"""Both decoders beside hmmlearn, on the same HMM and documents."""

import time

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from topiclens.arrays import offsets
from topiclens.models.numerics.decoding import Chains, Sequences, posterior, relative_emissions, viterbi

TOPICS, VOCABULARY, SENTENCE_WORDS = 17, 30_000, 25
AGREEMENT = 0.9999  # float32 and float64 may settle a near tie differently


def make_problem(documents):
    """An HMM with Zipf's word frequencies, and documents of about 2,000 words drawn from it."""
    rng = np.random.default_rng(0)
    transitions = 0.99 * np.eye(TOPICS) + 0.01 * rng.dirichlet(np.ones(TOPICS), TOPICS)
    emissions = np.exp(rng.normal(0, 0.7, (TOPICS, VOCABULARY))) / np.arange(1, VOCABULARY + 1)
    emissions /= emissions.sum(axis=1, keepdims=True)
    document_starts = offsets(np.ceil(rng.gamma(4, 500, documents)))
    size = document_starts[-1]
    topics = rng.integers(TOPICS, size=size)[np.cumsum(rng.random(size) < 0.01)]
    words = np.empty(size, np.int32)
    for topic, row in enumerate(emissions):
        words[topics == topic] = rng.choice(VOCABULARY, np.sum(topics == topic), p=row)
    sentence_starts = np.union1d(document_starts, np.arange(0, size, SENTENCE_WORDS))
    return np.full(TOPICS, 1 / TOPICS), transitions, emissions, Sequences(words, document_starts, sentence_starts)


def timed(work):
    """By the clock and on the processor."""
    began = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - began[0], time.process_time() - began[1]


def run(documents=600, rounds=5):
    """A row for each decoder. `ratio` is by the clock, on all cores; `cpu_ratio` is by processor time."""
    start, transitions, emissions, sequences = make_problem(documents)
    chains = Chains(start[None], transitions[None], relative_emissions(np.log(emissions.T)))
    column, lengths = sequences.words[:, None], np.diff(sequences.document_starts)
    # "scaling" is hmmlearn's faster forward-backward. Its Viterbi is the same under both settings.
    peer = CategoricalHMM(TOPICS, n_features=VOCABULARY, implementation="scaling")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = start, transitions, emissions
    contests = {
        "posterior": (
            lambda: posterior(chains, sequences).paths[0],
            lambda: peer.predict_proba(column, lengths).argmax(axis=1),
        ),
        "viterbi": (lambda: viterbi(chains, sequences)[0], lambda: peer.predict(column, lengths)),
    }
    rows = []
    for decoder, (ours, theirs) in contests.items():
        agreement = float(np.mean(ours() == theirs()))  # which also compiles
        assert agreement >= AGREEMENT, f"{decoder} agrees with hmmlearn on only {agreement:.4%} of words"
        # In turns, so that a busy spell of the machine slows both alike.
        times = np.min([(timed(ours), timed(theirs)) for _ in range(rounds)], axis=0)
        (our_seconds, our_cpu), (their_seconds, their_cpu) = times.tolist()
        rows.append(
            {
                "decoder": decoder,
                "words": len(column),
                "seconds": our_seconds,
                "hmmlearn_seconds": their_seconds,
                "ratio": their_seconds / our_seconds,
                "cpu_ratio": their_cpu / our_cpu,
                "agreement": agreement,
            }
        )
    return rows
