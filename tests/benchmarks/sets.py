"""What sets of topics cost: `python -m tests.benchmarks.sets [SENTENCES]`.

Five folds of the default model on one made-up text, with one topic a sentence and with sets. Each runs in a process of
its own, after one that compiles the kernels.
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.corpus import RARE_WORDS
from tests.benchmarks.measure import TOPICLENS, command
from topiclens import Corpus, read_corpus, write_corpus

DOCUMENT = 40
SIZES = [0.1, 0.6, 0.3]  # the shares of sentences with no topic, one and two, as in SemEval's laptop reviews


def with_sets_and_without(sentences):
    """Sample sentences salted with rare words. Two are joined for two topics. Without sets, each keeps its first."""
    sample, random = read_corpus("sample"), np.random.default_rng(0)
    with_sets, without = [], []
    for at, size in enumerate(random.choice(3, sentences, p=SIZES).tolist()):
        parts = [at % len(sample.texts), *random.integers(len(sample.texts), size=max(size - 1, 0))]
        salt = " ".join(f"w{word}" for word in random.zipf(1.2, 3) % RARE_WORDS)
        text = f"{', '.join(sample.texts[part] for part in parts)} {salt}"
        topics = [sample.topics[sample.labels[part]] for part in parts]
        with_sets.append({"text": text, "labels": topics[:size]})
        without.append({"text": text, "label": topics[0]})
    starts = range(0, sentences, DOCUMENT)
    return [
        Corpus.from_documents({"sentences": rows[at : at + DOCUMENT]} for at in starts) for rows in (with_sets, without)
    ]


def cost(corpus, path, flags):
    """Processor seconds and peak megabytes."""
    write_corpus(corpus, path)
    before = sum(psutil.Process().cpu_times()[2:4])
    peak = command(*TOPICLENS, "evaluate", path, *flags)[1]
    return sum(psutil.Process().cpu_times()[2:4]) - before, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="?", type=int, default=20_000)
    parser.add_argument("--encoder")
    options = parser.parse_args()
    os.environ["TOPICLENS_ENCODER"] = options.encoder or "none"
    flags = ["--encoder", options.encoder] if options.encoder else []
    with tempfile.TemporaryDirectory() as folder:
        path, corpora = Path(folder) / "corpus.jsonl", with_sets_and_without(options.sentences)
        cost(corpora[0] if options.encoder else corpora[0].select(range(3)), path, flags)  # and encodes
        (took, peak), (plain_took, plain_peak) = (cost(corpus, path, flags) for corpus in corpora)
    print(f"One topic: {plain_took:.1f} processor seconds, {plain_peak:.0f} MB")
    print(
        f"Sets: {took:.1f} s, {took / plain_took:.2f} times as long; {peak:.0f} MB, {peak / plain_peak:.2f} times that"
    )


if __name__ == "__main__":
    main()
