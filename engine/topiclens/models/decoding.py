"""Viterbi and posterior decoding (section 4.3) of many sequences under several chains at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Floats, Ints
from topiclens.models import kernels

_LANES = 64
_TABLE_CELLS = 2**24  # 64 MB: very long documents get fewer lanes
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
    """Emissions that fit float32: each word's, as shares of its likeliest state's. No decoding changes."""
    relative = log_emissions - log_emissions.max(axis=1, keepdims=True)
    return np.asarray(np.exp(np.maximum(relative, _LOWEST_LOG_EMISSION)), dtype=np.float32)


def viterbi(chains: Chains, sequences: Sequences) -> Ints:
    """Shape (chains, words): the likeliest path through each document."""
    paths = np.empty((len(chains.starts), len(sequences.words)), np.int16)
    for batch in _forward_batches(chains, sequences, best_only=True):
        kernels.backtrack(batch.incoming, batch.table, batch.lengths, batch.target, paths.ravel())
    return paths


def posterior(chains: Chains, sequences: Sequences) -> Posterior:
    paths = np.empty((len(chains.starts), len(sequences.words)), np.int16)
    changes = np.empty(paths.shape, np.float32)
    for _ in _posterior_batches(chains, sequences, paths, changes):
        pass
    return Posterior(paths, changes[:, sequences.sentence_starts[:-1]])


def state_probabilities(chains: Chains, sequences: Sequences) -> Floats:
    """Shape (words, states): each word's posterior under the only chain."""
    size = len(sequences.words)
    table = np.empty((size, chains.starts.shape[1]), np.float32)
    for batch in _posterior_batches(chains, sequences, np.empty(size, np.int16), np.empty(size, np.float32)):
        for lane, (first, length) in enumerate(zip(batch.first, batch.lengths, strict=True)):
            table[first : first + length] = batch.table[:length, :, lane]
    return np.asarray(table / table.sum(axis=1, keepdims=True))


class _Batch(NamedTuple):
    incoming: Floats
    first: Ints
    lengths: Ints
    target: Ints
    table: Floats


def _float32(values: Floats) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)


def _forward_batches(chains: Chains, sequences: Sequences, best_only: bool) -> Iterator[_Batch]:
    """Run the forward pass on every pair of document and chain, in lanes of about equal length."""
    n_chains, states = chains.starts.shape
    words, emissions = sequences.words.astype(np.int32, copy=False), _float32(chains.emissions)
    starts = sequences.document_starts.astype(np.int64)
    documents = np.repeat(np.argsort(-np.diff(starts), kind="stable"), n_chains)
    memory = np.empty(0, np.float32)
    done = 0
    while done < len(documents):
        steps = int(starts[documents[done] + 1] - starts[documents[done]])
        lanes = np.arange(done, min(done + np.clip(_TABLE_CELLS // (steps * states), 1, _LANES), len(documents)))
        done += len(lanes)
        chain, first = lanes % n_chains, starts[documents[lanes]]
        lengths = starts[documents[lanes] + 1] - first
        if len(memory) < (cells := steps * states * len(lanes)):
            memory = np.empty(cells, np.float32)
        table = memory[:cells].reshape(steps, states, len(lanes))
        incoming = _float32(chains.transitions[chain].T)
        kernels.forward(_float32(chains.starts[chain].T), incoming, emissions, words, first, lengths, best_only, table)
        yield _Batch(incoming, first, lengths, chain * len(words) + first, table)


def _posterior_batches(chains: Chains, sequences: Sequences, paths: Ints, changes: Floats) -> Iterator[_Batch]:
    words, emissions = sequences.words.astype(np.int32, copy=False), _float32(chains.emissions)
    opens = np.zeros(len(words) + 1, dtype=bool)
    opens[sequences.sentence_starts] = True
    for batch in _forward_batches(chains, sequences, best_only=False):
        outgoing = _float32(batch.incoming.swapaxes(0, 1))
        kernels.backward(
            outgoing, emissions, words, opens, batch.first, batch.lengths, batch.table,
            batch.target, paths.ravel(), changes.ravel(),
        )  # fmt: skip
        yield batch
