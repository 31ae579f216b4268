"""The settings that every model shares. Imports nothing heavy: the command line reads it for `--help`."""

from typing import Literal, TypeAlias

Decoder: TypeAlias = Literal["posterior", "viterbi"]
DECODERS: tuple[Decoder, ...] = ("posterior", "viterbi")

Weighting: TypeAlias = Literal["counts", "presence", "tfidf"]

PAPER_ALPHA = 0.0001

ALPHAS: tuple[float, ...] = (
    *(PAPER_ALPHA, 0.001, 0.01, 0.1),
    *(step * 10.0**power for power in range(5) for step in (1, 2, 5)),
    100_000.0,
)
"""The slider's steps. α is added to word-to-word counts, so it matters only near their size."""


def alpha_text(alpha: float) -> str:
    return f"{alpha:,g}"


LARGEST_SET = 8
"""No sentence is predicted to have more topics."""

FEWEST_TO_CALIBRATE = 50
"""Held-out labels. With fewer, the default model's weights are mostly the prior's, and it gives no probability."""
