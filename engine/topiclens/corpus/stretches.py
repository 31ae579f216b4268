"""The stretches of text between spaces, numbered. Arrow does that three times as fast as a dict, without the GIL."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import compute

from topiclens.arrays import Ints, offsets


class Stretches(NamedTuple):
    """Text `t` has the stretches `numbers[starts[t]:starts[t + 1]]`: at least one, and some may be empty."""

    numbers: Ints
    starts: Ints
    distinct: list[bytes]
    """The UTF-8 of each number. Only ASCII's spaces part stretches, so it may hold others."""


def split_at_spaces(texts: list[str]) -> Stretches:
    # Arrays go in and out as buffers, since `pa.array` and `to_numpy` would import pandas.
    encoded, pool = [text.encode(errors="surrogatepass") for text in texts], pa.system_memory_pool()
    buffers = pa.py_buffer(offsets(list(map(len, encoded)))), pa.py_buffer(b"".join(encoded))
    split = compute.ascii_split_whitespace(pa.LargeStringArray.from_buffers(len(texts), *buffers), memory_pool=pool)
    numbered = compute.dictionary_encode(split.values.view(pa.large_binary()), memory_pool=pool)
    numbers, starts = (np.asarray(np.from_dlpack(one), np.int32) for one in (numbered.indices, split.offsets))
    return Stretches(numbers, starts, numbered.dictionary.to_pylist())
