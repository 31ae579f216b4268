"""The audit of sentiments as a DataFrame."""

import pandas as pd

from topiclens.analysis.sentiment.columns import doubt_columns
from topiclens.analysis.sentiment.doubts import find_doubts
from topiclens.corpus import Corpus
from topiclens.corpus.frames import label_column, lined_up, place_columns


def doubts_frame(corpus: Corpus, encoder: str | None) -> pd.DataFrame:
    """With the rows and the index of `corpus.to_frame()`."""
    found, names = find_doubts(corpus, encoder=encoder), [*corpus.topics, None]
    named = pd.DataFrame(doubt_columns(corpus, found), found.sentences).reindex(range(len(corpus.texts)))
    named["text"], named["suspect"] = corpus.texts, named["suspect"].eq(True)
    columns = place_columns(corpus) | {name: lined_up(corpus, cells) for name, cells in named.items()}
    columns["label"] = label_column(corpus, [names[topic] for topic in corpus.labels.tolist()])
    columns["topic"] = label_column(corpus, named["topic"].fillna("").tolist())
    frame = pd.DataFrame({name: column.array for name, column in columns.items()}, columns["text"].index)
    frame.attrs["encoder"] = encoder
    return frame
