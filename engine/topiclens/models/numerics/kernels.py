"""Compiled HMM recursions over a batch of sequences.

A corpus has too few topics to fill SIMD registers, so the innermost axis runs over exactly `LANES` *lanes*:
sequences decoded side by side, each under its own transitions. Lane `n` reads
`words[first[n]:first[n] + lengths[n]]` and idles once that is used up. Everything is float32, rescaled at each
step so that nothing underflows.

A long sequence goes through in blocks of steps. `first`, `lengths` and `target` then count from the block's first step,
and `prior`, `onward`, `beta` and `stay` are updated in place, to carry on in the next block.

Shapes: prior (K, LANES), transitions (K, K, LANES), emissions (vocabulary, K), table (steps, K, LANES).
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from topiclens.arrays import Bools, Floats, Ints
from topiclens.models.numerics.simd import LANES, every_lane, if_above, larger, load, store

_Function = TypeVar("_Function", bound=Callable[..., Any])

_TINY = 1e-25  # far below any probability that counts, and far above the slow denormal numbers


def kernel(function: _Function) -> _Function:
    """Compile once and keep it on disk. Callers bring the threads: numba's own abort when two browsers share them."""
    compiled = partial(njit, function, nogil=True, fastmath=True, error_model="numpy")
    try:
        return cast(_Function, compiled(cache=True))
    except RuntimeError:  # neither the installation nor the home can be written, so each process compiles its own
        return cast(_Function, compiled())


@kernel
def _gather(emissions: Floats, words: Ints, first: Ints, lengths: Ints, step: int, out: Floats) -> None:
    """Each lane's emission probabilities at `step`. Four lanes at a time, so that their cache misses overlap."""

    def word(lane: int) -> np.uint32:  # unsigned, which spares the check for a negative index
        return np.uint32(words[first[lane] + min(step, lengths[lane] - 1)])

    for lane in range(0, LANES, 4):
        a, b, c, d = word(lane), word(lane + 1), word(lane + 2), word(lane + 3)
        for j in range(len(out)):
            out[j, lane], out[j, lane + 1] = emissions[a, j], emissions[b, j]
            out[j, lane + 2], out[j, lane + 3] = emissions[c, j], emissions[d, j]


@kernel
def _propagate(values: Floats, transitions: Floats, best_only: bool | np.bool_, out: Floats) -> None:
    """out[j] = Σ_i values[i] · transitions[j, i], or the largest term.

    Three states at a time, whose sums do not wait for each other and share each load of `values`.
    """
    states = len(values)
    for j in range(0, states, 3):
        k, m = min(j + 1, states - 1), min(j + 2, states - 1)
        to_j = to_k = to_m = every_lane(0)
        for i in range(states):
            value = load(values, (i,))
            a = value * load(transitions, (j, i))
            b = value * load(transitions, (k, i))
            c = value * load(transitions, (m, i))
            if best_only:
                to_j, to_k, to_m = larger(to_j, a), larger(to_k, b), larger(to_m, c)
            else:
                to_j, to_k, to_m = to_j + a, to_k + b, to_m + c
        store(out, (j,), to_j)
        store(out, (k,), to_k)
        store(out, (m,), to_m)


@kernel
def forward(
    prior: Floats, incoming: Floats, emissions: Floats, words: Ints, first: Ints, lengths: Ints, best_only: bool,
    table: Floats, gathered: Floats,
) -> None:  # fmt: skip
    """Fill `table` with the forward probabilities, or with Viterbi's if `best_only`, and `gathered` with the emissions
    of each step and of one more. Viterbi does not need those again, so there `gathered` has one step.

    `incoming[j, i]` is the probability of going from `i` to `j`.
    """
    steps, states, lanes = table.shape
    assert lanes == LANES
    zero, one, tiny = every_lane(0), every_lane(1), every_lane(_TINY)
    now = np.empty((states, lanes), np.float32)
    for step in range(steps):
        emitted = gathered[0 if best_only else step]
        _gather(emissions, words, first, lengths, step, emitted)
        total = zero
        for j in range(states):
            total = total + load(prior, (j,)) * load(emitted, (j,))
        scale = one / total
        for j in range(states):
            joint = larger(load(prior, (j,)) * load(emitted, (j,)) * scale, tiny)
            store(now, (j,), joint)
            store(table, (step, j), joint)
        _propagate(now, incoming, best_only, prior)
    _gather(emissions, words, first, lengths, steps, gathered[0 if best_only else steps])


@kernel
def backtrack(incoming: Floats, table: Floats, lengths: Ints, target: Ints, onward: Floats, paths: Ints) -> None:
    """Write each lane's best path to `paths[target[lane]:]`, from the table of `forward`.

    Finding the one predecessor that is needed again is cheaper than storing them all. `onward`, all ones at the
    end of a sequence, has the transitions into the state that follows. They are copied only where a path changes.
    """
    steps, states, lanes = table.shape
    assert lanes == LANES
    chosen = np.empty((1, lanes), np.float32)
    for step in range(steps - 1, -1, -1):
        best, peak = every_lane(0), every_lane(-1)
        for i in range(states):
            score = load(table, (step, i)) * load(onward, (i,))
            best, peak = if_above(score, peak, every_lane(i), best), larger(score, peak)
        store(chosen, (0,), best)
        for lane in range(LANES):
            if step < lengths[lane]:
                at, state = target[lane] + step, int(chosen[0, lane])
                paths[at] = state
                if step == lengths[lane] - 1 or state != paths[at + 1]:
                    for i in range(states):
                        onward[i, lane] = incoming[state, i, lane]


@kernel
def backward(
    outgoing: Floats, gathered: Floats, opens: Bools, first: Ints, lengths: Ints, table: Floats,
    target: Ints, beta: Floats, stay: Floats, paths: Ints, changes: Floats,
) -> None:  # fmt: skip
    """Turn the forward `table` into unnormalised posteriors, and write each word's likeliest state to `paths`.

    Beside β runs `stay`: the part of β that keeps one state to the end of the sentence. Where a sentence
    `opens`, 1 − Σ α·stay / Σ α·β is its exact probability of holding a change, written to `changes`.
    """
    steps, states, lanes = table.shape
    assert lanes == LANES
    zero, one, tiny = every_lane(0), every_lane(1), every_lane(_TINY)
    emitted = np.empty((states, lanes), np.float32)
    ends, results = np.empty((2, lanes), np.float32), np.empty((2, lanes), np.float32)
    for step in range(steps - 1, -1, -1):
        for lane in range(LANES):
            ends[0, lane] = step >= lengths[lane] - 1
            ends[1, lane] = opens[first[lane] + min(step + 1, lengths[lane])]
        ends_document, ends_sentence = load(ends, (0,)), load(ends, (1,))

        for j in range(states):
            following = load(gathered, (step + 1, j))
            store(stay, (j,), load(stay, (j,)) * following * load(outgoing, (j, j)))
            store(emitted, (j,), following * load(beta, (j,)))
        _propagate(emitted, outgoing, np.bool_(False), beta)  # a plain False would compile a second copy
        total = zero
        for j in range(states):
            total = total + load(beta, (j,))
        scale = one / total

        staying, total, best, peak = zero, zero, zero, every_lane(-1)
        for j in range(states):
            ahead = if_above(ends_document, zero, one, larger(load(beta, (j,)) * scale, tiny))
            kept = if_above(ends_sentence, zero, ahead, larger(load(stay, (j,)) * scale, tiny))
            store(beta, (j,), ahead)
            store(stay, (j,), kept)
            behind = load(table, (step, j))
            posterior = behind * ahead
            store(table, (step, j), posterior)
            staying, total = staying + behind * kept, total + posterior
            best, peak = if_above(posterior, peak, every_lane(j), best), larger(posterior, peak)

        store(results, (0,), best)
        store(results, (1,), larger((total - staying) / total, zero))
        for lane in range(LANES):
            if step < lengths[lane]:
                paths[target[lane] + step] = results[0, lane]
                if opens[first[lane] + step]:
                    changes[target[lane] + step] = results[1, lane]
