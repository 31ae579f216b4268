"""The probabilities of the user's own model, as cleanlab takes them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from topiclens.arrays import Floats
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import UNLABELLED, Annotation, Annotations
from topiclens.corpus.comparison import Difference, differ
from topiclens.errors import TopicLensError
from topiclens.models.numerics.logit import log_odds

_LEAST = 1e-4  # a forest or a vote gives 0 to topics that are merely unlikely
_LEAST_DISSENT = 0.02


def as_evidence(corpus: Corpus, pred_probs: Any) -> tuple[list[Floats], list[Annotations]]:
    """The `outside` and the `sources` of `rank_errors`.

    A model that repeats nearly every label may have learned them, and would vouch for each error if it were stacked.
    Its choices count as a source instead, whose agreement is worth only as much as it shows itself independent.
    """
    table = _checked(corpus, pred_probs)
    speaks = ~np.isnan(table[:, 0])
    if corpus.allows_several:
        scores = log_odds(table, _LEAST)
        chosen = Annotations.of(Annotation(tuple(np.flatnonzero(row > 0.5).tolist())) for row in table).only(speaks)
    else:
        scores = np.log(table + _LEAST)
        chosen = Annotations.of_labels(np.where(speaks, table.argmax(axis=1), UNLABELLED))
    dissents = differ(corpus.annotations, chosen, Difference.TOPICS)
    if dissents.sum() <= _LEAST_DISSENT * (speaks & corpus.annotations.is_labelled).sum():
        return [], [chosen]
    return [np.where(speaks[:, None], scores, 0).astype(np.float32)], []


def _checked(corpus: Corpus, pred_probs: Any) -> Floats:
    """By sentence and topic. The caller's rows are those of `corpus.to_frame()`, and one of NaN says nothing."""
    origin, topics = corpus._origin, len(corpus.topics)
    rows = np.arange(len(corpus.texts))
    index: pd.Index[Any] = pd.RangeIndex(len(rows))
    if origin is not None and origin.frame is not None:
        rows, index = np.searchsorted(origin.shown, origin.rows), origin.frame.index[origin.shown]
    if isinstance(pred_probs, pd.DataFrame):
        pred_probs = _by_topic(corpus, _in_order(pred_probs, index))
    try:
        table = np.asarray(pred_probs, dtype=np.float64)
    except (TypeError, ValueError):
        raise TopicLensError(
            "pred_probs must be an array or a DataFrame of numbers, with rows of one length."
        ) from None
    if table.shape != (len(index), topics):
        raise TopicLensError(
            f"pred_probs has shape {table.shape}, but needs {(len(index), topics)}: a row for each row of "
            "corpus.to_frame(), and a column for each of corpus.topics, in that order."
        )
    is_silent = np.isnan(table).all(axis=1, keepdims=True)
    if len(odd := np.argwhere(~((table >= 0) & (table <= 1 + 1e-6)) & ~is_silent)):
        row, topic = odd[0]
        raise TopicLensError(
            f"pred_probs has {table[row, topic]:g} in row {row} for {corpus.topics[topic]!r}. "
            "Probabilities are from 0 to 1."
        )
    return np.asarray(table[rows])


def _in_order(frame: pd.DataFrame, index: "pd.Index[Any]") -> pd.DataFrame:
    """By its index if that is the corpus's own in any order. A fresh range counts by position, as an array does."""
    is_fresh = isinstance(frame.index, pd.RangeIndex) and frame.index.equals(pd.RangeIndex(len(frame)))
    is_same = len(frame) == len(index) and index.is_unique and frame.index.is_unique and index.isin(frame.index).all()
    return frame.loc[index] if is_same and not is_fresh else frame


def _by_topic(corpus: Corpus, frame: pd.DataFrame) -> pd.DataFrame:
    """Columns are named as the topics are, or as the labels were spelt in the corpus's own frame."""
    spelt = {value: name for name, value in (corpus._origin.values if corpus._origin else {}).items()}
    names = [spelt.get(column, str(column)) for column in frame.columns]
    if unknown := [name for name in names if name not in corpus.topics]:
        raise TopicLensError(
            f"pred_probs has a column {unknown[0]!r}, which is not a topic. The topics are {_listed(corpus.topics)}."
        )
    if missing := [topic for topic in corpus.topics if topic not in names]:
        raise TopicLensError(f"pred_probs has no column for {_listed(missing)}.")
    if len(names) > len(corpus.topics):
        raise TopicLensError(f"pred_probs has two columns for {max(names, key=names.count)!r}.")
    return frame.iloc[:, [names.index(topic) for topic in corpus.topics]]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:12])) + f" and {len(names) - 12:,} more" * (len(names) > 12)
