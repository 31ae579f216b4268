"""Types and helpers for flat arrays with offsets."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

Progress: TypeAlias = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1."""


def offsets(lengths: ArrayLike) -> Ints:
    """Where each piece starts, and where the last ends: [2, 3] gives [0, 2, 5]."""
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)


def owners(starts: Ints) -> Ints:
    """The piece that each element belongs to: [0, 2, 5] gives [0, 0, 1, 1, 1]."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def members(starts: Ints, pieces: Ints) -> Ints:
    """The elements of some pieces, in order: pieces [1, 0] of [0, 2, 5] are [2, 3, 4, 0, 1]."""
    lengths = starts[pieces + 1] - starts[pieces]
    packed = offsets(lengths)
    elements: Ints = np.repeat(starts[pieces] - packed[:-1], lengths)
    elements += np.arange(packed[-1])
    return elements


def run_starts(values: NDArray[Any], breaks: Ints | None = None) -> Ints:
    """The offsets of the runs of equal values. No run crosses one of the offsets `breaks`."""
    is_start = np.ones(len(values) + 1, dtype=bool)
    is_start[1:-1] = values[1:] != values[:-1]
    if breaks is not None:
        is_start[breaks] = True
    return np.flatnonzero(is_start)
