"""The DataFrame that a corpus came from. It is apart from `frames` so that a corpus needs no pandas."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from topiclens.arrays import Ints


class _Usual:
    def __repr__(self) -> str:
        return "<its usual name, if the frame has it>"


USUAL = _Usual()


@dataclass(frozen=True, eq=False)
class Origin:
    """Rows are counted by position, from 0.

    Attributes:
        frame: None where only `values` are known: for what a model trained on a frame makes of a file.
        rows: The row of each sentence.
        shown: The rows that a result has, in order. They include those without text.
        label, document, sentiment: The names of those columns.
        values: For each topic's name, the label as the caller spells it, such as a number.
        has_lists: Whether the label cells hold lists of topics.
    """

    frame: Any = None
    rows: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    shown: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    label: Hashable = None
    document: Hashable = None
    values: dict[str, Any] = field(default_factory=dict)
    sentiment: Hashable = None
    has_lists: bool = False

    def select(self, sentences: Ints) -> Self:
        if self.frame is None:
            return self
        return replace(self, rows=self.rows[sentences], shown=np.unique(self.rows[sentences]))
