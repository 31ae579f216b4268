"""Insights from a corpus alone, with no workspace."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from topiclens.analysis.active_learning.guess import Guess, TopicDescriptions
from topiclens.analysis.insights.columns import Columns
from topiclens.analysis.insights.mentions import SourcedMentions, reads_as_opinions
from topiclens.analysis.insights.selection import Question, Selection
from topiclens.analysis.insights.table import HEADER, table_rows
from topiclens.analysis.quality.slicing import Slicer
from topiclens.analysis.sentiment.mentions import find_mentions, gold_or_predicted, stored_predictions, topics_only
from topiclens.corpus import Corpus, require_corpus
from topiclens.corpus.annotation import NO_SENTIMENT, Annotations
from topiclens.corpus.groups import topic_groups
from topiclens.corpus.records import SET_ASIDE
from topiclens.encoder import AUTO
from topiclens.errors import TopicLensError
from topiclens.models.auto_encoder import encoder_for
from topiclens.progress import advance, phase


def insights(
    corpus: Corpus,
    *,
    by: str | None = None,
    topics: Mapping[str, str] | Sequence[str] = (),
    gold_only: bool = False,
    sentiment: bool | None = None,
    encoder: str | None = AUTO,
) -> pd.DataFrame:
    """Count each topic's `mentions`, and how many are `positive`, `negative`, `neutral`, `mixed` and `guessed`.

    There is a row for each `topic`, or with `by` for each topic and `value` of that column. What has no gold topic or
    sentiment gets a guess, unless `gold_only`. `topics` are further names to guess among, perhaps with descriptions.
    Sentiment is guessed where the text reads as opinions, unless `sentiment` decides. `encoder` is as for `MeHmmPlus`.
    """
    require_corpus(corpus)
    question = Question(by=by, is_gold_only=gold_only, with_sentiment=sentiment)
    names = [topics] if isinstance(topics, str) else topics
    described = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, "")
    encoder = encoder_for(encoder, [corpus], for_sentiment=sentiment is not False and not gold_only)
    selection = select_from(corpus, Columns(Slicer(corpus)), question, described, encoder)
    table = pd.DataFrame(table_rows(selection), columns=HEADER)
    table.attrs["encoder"] = encoder
    return table.astype(dict.fromkeys(HEADER[2:], np.int64))


def select_from(
    corpus: Corpus,
    columns: Columns,
    question: Question,
    descriptions: Mapping[str, str],
    encoder: str | None = None,
) -> Selection:
    """Guess what is missing, and select. `descriptions` may name new topics."""
    if question.by is not None:
        columns[question.by]  # a wrong name is refused before the slow work
    corpus = corpus.with_annotations(corpus.annotations, tuple(dict.fromkeys([*corpus.topics, *descriptions])))
    stored = stored_predictions(corpus, {name: number for number, name in enumerate(corpus.topics)})
    stored = stored.only(~corpus.annotations.is_labelled & (not question.is_gold_only))
    annotations = corpus.annotations
    for_topics = 0 if question.is_gold_only else 0.6 * float(np.mean(~annotations.is_labelled))
    if not question.is_gold_only:
        with phase(0, for_topics):
            annotations = _with_guesses(corpus, stored, descriptions, encoder)
    with phase(for_topics, 1):
        found = find_mentions(corpus, annotations, advance, encoder).keeping(stored)
    is_rated = corpus.has_sentiment or bool((stored.sentiments != NO_SENTIMENT).any())
    mentions = SourcedMentions.of(corpus, found, is_rated or reads_as_opinions(corpus))
    return Selection.of(corpus, mentions, topic_groups(corpus.topics), columns, question)


def _with_guesses(
    corpus: Corpus, stored: Annotations, descriptions: Mapping[str, str], encoder: str | None
) -> Annotations:
    """Gold, then the predictions that the file holds, then a model's. Sentences that are set aside get none."""
    known = gold_or_predicted(corpus.annotations, topics_only(stored))
    is_open = ~known.is_labelled
    is_open[[at for at, extras in corpus.sentence_extras.items() if extras.get("status") == SET_ASIDE]] = False
    if not is_open.any() or (len(corpus.topics) < 2 and len(known.topics)):
        return known
    if len(corpus.topics) < 2:
        raise TopicLensError(
            "The corpus has no labels. List two topics or more: `--topics FILE`, or `topics=` in Python."
        )
    settings = TopicDescriptions(tuple((name, descriptions.get(name, "")) for name in corpus.topics), encoder)
    return gold_or_predicted(known, Guess.of(corpus, settings).annotations.only(is_open))
