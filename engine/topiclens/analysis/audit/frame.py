"""The audit as a DataFrame."""

import numpy as np
import pandas as pd

from topiclens.analysis.audit.ranking import rank_errors
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.frames import label_column, lined_up, place_columns
from topiclens.models.base import require_corpus


def audit(corpus: Corpus, *, encoder: str | None = None) -> pd.DataFrame:
    """Score every label, and return `document`, `sentence`, `label`, `suggested`, `score` and `text`.

    The rows and the index are those of `corpus.to_frame()`. A higher score is more suspect, and `suggested` differs
    from `label` where the audit doubts it. An unlabelled sentence has neither. `encoder` is as for `MeHmmPlus`.
    """
    require_corpus(corpus)
    found, names, labelled = rank_errors(corpus, encoder=encoder), [*corpus.topics, None], corpus.labels != UNLABELLED
    columns = {
        **place_columns(corpus),
        "label": label_column(corpus, [names[topic] for topic in corpus.labels]),
        "suggested": label_column(corpus, [names[topic] for topic in np.where(labelled, found.suggested, UNLABELLED)]),
        "score": lined_up(corpus, np.where(labelled, found.score.astype(np.float64), np.nan)),
        "text": lined_up(corpus, corpus.texts),
    }
    return pd.DataFrame({name: column.array for name, column in columns.items()}, columns["text"].index)
