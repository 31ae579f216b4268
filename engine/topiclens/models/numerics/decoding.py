"""Viterbi and posterior decoding (section 4.3) of many sequences under several chains at once.

Over words this is 3.7 times as fast as `plus.chain`, which alone counts pairs and lets transitions vary by step.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics import kernels
from topiclens.models.numerics.products import aligned_zeros
from topiclens.models.numerics.simd import LANES

_TABLE_CELLS = 2**23  # 64 MB for a thread's two tables. A longer document goes in blocks, and forward twice
_WORDS_PER_THREAD = 50_000  # a few milliseconds: less is not worth starting one
_MOST_THREADS = 8  # each has its own tables
_LOWEST_LOG_EMISSION = -25.0


@dataclass(frozen=True)
class Chains:
    """HMMs that share their emissions, such as one for each α."""

    starts: Floats
    """Shape (chains, states)."""
    transitions: Floats
    """Shape (chains, states, states), from row to column."""
    emissions: Floats
    """Shape (vocabulary, states). A row may be scaled by any factor."""


@dataclass(frozen=True)
class Sequences:
    words: Ints
    document_starts: Ints
    """Offsets into `words`. Each document is decoded on its own."""
    sentence_starts: Ints
    """Offsets into `words`, among them every document's."""


class Posterior(NamedTuple):
    paths: Ints
    """Shape (chains, words): each word's likeliest state."""
    change_probabilities: Floats
    """Shape (chains, sentences): the probability that a sentence holds more than one state."""


def relative_emissions(log_emissions: Floats) -> Floats:
    """Emissions that fit float32: each word's, as shares of its likeliest state's.

    The scaling changes no decoding. The floor caps what one word can count against a state.
    """
    relative = log_emissions - log_emissions.max(axis=1, keepdims=True)
    return np.asarray(np.exp(np.maximum(relative, _LOWEST_LOG_EMISSION)), dtype=np.float32)


def viterbi(chains: Chains, sequences: Sequences) -> Ints:
    """Shape (chains, words): the likeliest path through each document."""
    paths = np.empty((len(chains.starts), len(sequences.words)), np.int16)

    def finish(batch: _Batch) -> None:
        kernels.backtrack(batch.incoming, batch.table, batch.lengths, batch.target, batch.carried[0], paths.ravel())

    _run_forward(chains, sequences, finish, best_only=True)
    return paths


def posterior(chains: Chains, sequences: Sequences) -> Posterior:
    return _forward_backward(chains, sequences, lambda batch: None)


def state_probabilities(chains: Chains, sequences: Sequences) -> Floats:
    """Shape (words, states): each word's posterior under the only chain."""
    table = np.empty((len(sequences.words), chains.starts.shape[1]), np.float32)

    def keep(batch: _Batch) -> None:
        lengths = batch.lengths.clip(0, len(batch.table))
        for lane, (first, length) in enumerate(zip(batch.first, lengths, strict=True)):
            table[first : first + length] = batch.table[:length, :, lane]

    _forward_backward(chains, sequences, keep)
    table /= table.sum(axis=1, keepdims=True)
    return table


class _Batch(NamedTuple):
    """The kernels' arguments, once the forward pass has filled `table` for a block of steps."""

    incoming: Floats
    gathered: Floats
    first: Ints
    lengths: Ints
    target: Ints
    table: Floats
    carried: Floats
    """Shape (2, states, lanes): what the way back hands from one block to the one before."""


def _vectors(values: Floats) -> Floats:
    copy = aligned_zeros(*values.shape)
    copy[...] = values
    return copy


def _run_forward(chains: Chains, sequences: Sequences, finish: Callable[[_Batch], None], best_only: bool) -> None:
    """Run the forward pass on every pair of document and chain, and `finish` each batch, on any thread.

    A batch's blocks are finished from last to first.
    """
    n_chains, states = chains.starts.shape
    words = np.ascontiguousarray(sequences.words, np.int32)
    emissions = np.ascontiguousarray(chains.emissions, np.float32)
    starts = sequences.document_starts.astype(np.int64)
    if not n_chains or not len(words):
        return
    lengths = np.diff(starts)
    longest_first = np.argsort(-lengths, kind="stable")  # so that a batch's lanes are about equally long
    pairs = len(lengths) * n_chains
    # The last batch is filled with repeats of the last pair, which write the same results again.
    batches = np.minimum(np.arange(pairs + -pairs % LANES), pairs - 1).reshape(-1, LANES)
    block = min(int(lengths.max()), max(_TABLE_CELLS // (states * LANES), 1))

    def work(share: Ints) -> None:
        memory = aligned_zeros(block, states, LANES)
        gathered = aligned_zeros(1 if best_only else block + 1, states, LANES)
        for lanes in share:
            documents, chain = longest_first[lanes // n_chains], lanes % n_chains
            first, length = starts[documents], lengths[documents]
            priors, incoming = [_vectors(chains.starts[chain].T)], _vectors(chains.transitions[chain].T)
            for done in range(0, length[0] - block, block):
                priors.append(prior := _vectors(priors[-1]))
                kernels.forward(
                    prior, incoming, emissions, words, first + done, length - done, best_only, memory, gathered
                )
            carried = _vectors(np.ones((2, states, LANES)))
            while priors:
                prior, done = priors.pop(), len(priors) * block
                at, left, table = first + done, length - done, memory[: length[0] - done]
                kernels.forward(prior, incoming, emissions, words, at, left, best_only, table, gathered)
                finish(_Batch(incoming, gathered, at, left, chain * len(words) + at, table, carried))

    threads = min(os.cpu_count() or 1, _MOST_THREADS, len(batches), n_chains * len(words) // _WORDS_PER_THREAD)
    if threads < 2:
        work(batches)
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, (batches[turn::threads] for turn in range(threads))))


def _forward_backward(chains: Chains, sequences: Sequences, visit: Callable[[_Batch], None]) -> Posterior:
    """`visit` sees each batch while its table holds the posteriors."""
    paths = np.empty((len(chains.starts), len(sequences.words)), np.int16)
    changes = np.empty(paths.shape, np.float32)
    opens = np.zeros(len(sequences.words) + 1, dtype=bool)
    opens[sequences.sentence_starts] = True

    def finish(batch: _Batch) -> None:
        kernels.backward(
            _vectors(batch.incoming.swapaxes(0, 1)), batch.gathered, opens, batch.first, batch.lengths,
            batch.table, batch.target, batch.carried[0], batch.carried[1], paths.ravel(), changes.ravel(),
        )  # fmt: skip
        visit(batch)

    _run_forward(chains, sequences, finish, best_only=False)
    return Posterior(paths, changes[:, sequences.sentence_starts[:-1]])
