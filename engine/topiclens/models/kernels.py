"""Compiled HMM recursions over a batch of sequences.

A corpus has too few topics to fill a SIMD register, so the innermost axis runs over *lanes*: sequences
decoded side by side, each under its own transitions. Lane `n` reads `words[first[n]:first[n] + lengths[n]]`
and idles once that is used up. Everything is float32, rescaled at each step so that nothing underflows.

Shapes: start (K, lanes), transitions (K, K, lanes), emissions (vocabulary, K), table (steps, K, lanes).
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit
from numba.extending import intrinsic

from topiclens.arrays import Bools, Floats, Ints

_Function = TypeVar("_Function", bound=Callable[..., Any])

_TINY = np.float32(1e-25)  # far below any probability that counts, and far above the slow denormal numbers


def kernel(function: _Function) -> _Function:
    """Compile once and keep it on disk. Callers bring the threads: numba's own abort when two browsers share them."""
    return cast(_Function, njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function))


@intrinsic  # type: ignore[untyped-decorator]
def _larger(_: Any, a: Any, b: Any) -> Any:
    """max(a, b) as one SIMD instruction. The built-in compiles to a branch, and is six times slower here."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        function = builder.module.declare_intrinsic("llvm.maxnum", [kind], ir.FunctionType(kind, [kind, kind]))
        return builder.call(function, values, fastmath=("fast",))

    return a(a, a), generate


@kernel
def _gather(emissions: Floats, words: Ints, first: Ints, lengths: Ints, step: int, out: Floats) -> None:
    """Each lane's emission probabilities at `step`."""
    for lane in range(len(first)):
        word = np.uint32(words[first[lane] + min(step, lengths[lane] - 1)])
        for j in range(len(out)):
            out[j, lane] = emissions[word, j]


@kernel
def _rescale(values: Floats, scale: Floats) -> None:
    """Make each lane of `values` sum to 1, and leave the factors in `scale`."""
    states, lanes = values.shape
    for lane in range(lanes):
        scale[lane] = 0
    for j in range(states):
        for lane in range(lanes):
            scale[lane] += values[j, lane]
    for lane in range(lanes):
        scale[lane] = np.float32(1) / scale[lane]
    for j in range(states):
        for lane in range(lanes):
            values[j, lane] = _larger(values[j, lane] * scale[lane], _TINY)


@kernel
def _propagate(values: Floats, transitions: Floats, best_only: bool, out: Floats) -> None:
    """out[j] = Σ_i values[i] · transitions[j, i], or the largest term."""
    states, lanes = values.shape
    for j in range(states):
        for lane in range(lanes):
            out[j, lane] = 0
        for i in range(states):
            if best_only:
                for lane in range(lanes):
                    out[j, lane] = _larger(out[j, lane], values[i, lane] * transitions[j, i, lane])
            else:
                for lane in range(lanes):
                    out[j, lane] += values[i, lane] * transitions[j, i, lane]


@kernel
def forward(
    start: Floats, incoming: Floats, emissions: Floats, words: Ints, first: Ints, lengths: Ints, best_only: bool,
    table: Floats,
) -> None:  # fmt: skip
    """Fill `table` with the forward probabilities, or with Viterbi's if `best_only`.

    `incoming[j, i]` is the probability of going from `i` to `j`.
    """
    steps, states, lanes = table.shape
    emitted, scale = np.empty((states, lanes), np.float32), np.empty(lanes, np.float32)
    for step in range(steps):
        now = table[step]
        if step:
            _propagate(table[step - 1], incoming, best_only, now)
        prior = now if step else start
        _gather(emissions, words, first, lengths, step, emitted)
        for j in range(states):
            for lane in range(lanes):
                now[j, lane] = prior[j, lane] * emitted[j, lane]
        _rescale(now, scale)


@kernel
def backtrack(incoming: Floats, table: Floats, lengths: Ints, target: Ints, paths: Ints) -> None:
    """Write each lane's best path to `paths[target[lane]:]`, from the table of `forward`.

    Finding the one predecessor that is needed again is cheaper than storing them all.
    """
    steps, states, lanes = table.shape
    for step in range(steps - 1, -1, -1):
        for lane in range(lanes):
            if step < lengths[lane]:
                is_last = step == lengths[lane] - 1
                following = 0 if is_last else paths[target[lane] + step + 1]
                best, best_score = 0, np.float32(-1)
                for i in range(states):
                    score = table[step, i, lane] * (np.float32(1) if is_last else incoming[following, i, lane])
                    if score > best_score:
                        best, best_score = i, score
                paths[target[lane] + step] = best


@kernel
def backward(
    outgoing: Floats, emissions: Floats, words: Ints, opens: Bools, first: Ints, lengths: Ints, table: Floats,
    target: Ints, paths: Ints, changes: Floats,
) -> None:  # fmt: skip
    """Turn the forward `table` into posteriors, and write each word's likeliest state to `paths`.

    Beside β runs `stay`: the part of β that keeps one state to the end of the sentence. Where a sentence
    `opens`, 1 − Σ α·stay / Σ α·β is its exact probability of holding a change, written to `changes`.
    """
    steps, states, lanes = table.shape
    beta, stay = np.ones((states, lanes), np.float32), np.ones((states, lanes), np.float32)
    emitted = np.empty((states, lanes), np.float32)
    scale, peak, best = np.empty(lanes, np.float32), np.empty(lanes, np.float32), np.empty(lanes, np.float32)
    for step in range(steps - 1, -1, -1):
        _gather(emissions, words, first, lengths, step + 1, emitted)
        for j in range(states):
            for lane in range(lanes):
                stay[j, lane] *= emitted[j, lane] * outgoing[j, j, lane]
                emitted[j, lane] *= beta[j, lane]
        _propagate(emitted, outgoing, False, beta)
        _rescale(beta, scale)
        for j in range(states):
            for lane in range(lanes):
                stay[j, lane] = _larger(stay[j, lane] * scale[lane], _TINY)
        now = table[step]
        for lane in range(lanes):
            at, is_past = first[lane] + step, step >= lengths[lane] - 1
            if is_past or opens[at + 1]:
                for j in range(states):
                    beta[j, lane] = 1 if is_past else beta[j, lane]
                    stay[j, lane] = beta[j, lane]
            if step < lengths[lane] and opens[at]:
                staying, total = 0.0, 0.0
                for j in range(states):
                    staying += float(now[j, lane]) * stay[j, lane]
                    total += float(now[j, lane]) * beta[j, lane]
                changes[target[lane] + step] = max(1 - staying / total, 0)
            peak[lane] = -1
        for j in range(states):
            for lane in range(lanes):
                now[j, lane] *= beta[j, lane]
                best[lane] += (np.float32(j) - best[lane]) * np.float32(now[j, lane] > peak[lane])
                peak[lane] = _larger(peak[lane], now[j, lane])
        for lane in range(lanes):
            if step < lengths[lane]:
                paths[target[lane] + step] = best[lane]
