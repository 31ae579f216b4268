"""The audit as a DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from topiclens.analysis.audit.columns import named_columns
from topiclens.analysis.audit.pred_probs import as_evidence
from topiclens.analysis.audit.ranking import rank_errors
from topiclens.analysis.sentiment.doubts import is_sentiment_kind
from topiclens.analysis.sentiment.frame import doubts_frame
from topiclens.analysis.suspicion import Kind
from topiclens.corpus import Corpus, require_corpus
from topiclens.corpus.frames import label_column, lined_up, place_columns
from topiclens.encoder import AUTO
from topiclens.errors import TopicLensError
from topiclens.models.auto_encoder import encoder_for


def audit(
    corpus: Corpus, *, encoder: str | None = AUTO, only: str | None = None, pred_probs: Any = None
) -> pd.DataFrame:
    """Score every label, and return `document`, `sentence`, `label`, `suggested`, `score`, `text`, `kind` and `topic`.

    The rows and the index are those of `corpus.to_frame()`. A higher score is more suspect, and `suggested` differs
    from `label` where the audit doubts it. An unlabelled sentence has neither. `encoder` is as for `MeHmmPlus`,
    and the frame's `attrs["encoder"]` says which was used.

    Where a corpus allows several topics, each row has its likeliest error: `topic` is "wrong", "extra" or "missing", as
    `kind` says, and `suggested` is the topic to add, if any. `labels` has the sentence's topics, and `suspect` says
    whether the audit doubts them. `only` ranks by one kind alone.

    `pred_probs` are your own model's out-of-sample probabilities, with a row for each of those rows. An array has the
    columns of `corpus.topics`, and a DataFrame names them. They join the audit's models, with a learned weight.

    `only="sentiment"` judges sentiments instead: `suggested` is one for `topic`, whose `sentiment` and `clause` follow.
    """
    require_corpus(corpus)
    if is_sentiment_kind(only):
        if pred_probs is not None:
            raise TopicLensError("pred_probs are of topics, so they do not go with only='sentiment'.")
        return doubts_frame(corpus, encoder_for(encoder, [corpus]) if corpus.has_sentiment else None)
    kind = None if only is None else Kind.named(only)
    outside, sources = ([], []) if pred_probs is None else as_evidence(corpus, pred_probs)
    encoder = encoder_for(encoder, [corpus])
    found = rank_errors(corpus, encoder=encoder, outside=outside, sources=sources, only=kind)
    named = named_columns(corpus, found)
    columns = {
        **place_columns(corpus),
        "label": label_column(corpus, named["label"]),
        "suggested": label_column(corpus, named["suggested"]),
        "score": lined_up(corpus, np.where(found.kind != Kind.NONE, found.score.astype(np.float64), np.nan)),
        "text": lined_up(corpus, corpus.texts),
        "kind": lined_up(corpus, named["kind"]),
        "topic": label_column(corpus, named["topic"]),
    }
    columns |= {name: lined_up(corpus, cells) for name, cells in named.items() if name not in columns}
    frame = pd.DataFrame({name: column.array for name, column in columns.items()}, columns["text"].index)
    frame.attrs["encoder"] = encoder
    return frame
