"""The answer in plain words, and what it rests on."""

from typing import NamedTuple

import numpy as np

from topiclens.analysis.insights.mentions import NEGATIVE, POSITIVE, UNRATED
from topiclens.analysis.insights.selection import FEW, Part, Selection
from topiclens.analysis.intervals import wilson_interval
from topiclens.analysis.quality.slicing import EMPTY

_NOUNS = {NEGATIVE: "complaints", POSITIVE: "praise", None: "mentions"}


class Finding(NamedTuple):
    """Such as "Sound" "draws the most complaints", with `counted` of its `mentions`."""

    name: str
    claim: str
    counted: int
    mentions: int
    part: Part
    """The mentions that `counted` counts."""
    rival: str
    """How near the next one comes, or what is usual."""

    @property
    def sentence(self) -> str:
        return f"{self.name} {self.claim}."

    @property
    def figures(self) -> str:
        of = f" of its {self.mentions:,}" * (self.part.sentiment is not None)
        few = " That is too few to be sure." * (self.counted < FEW)
        return f"{self.counted:,}{of} mention{'s' * (self.mentions != 1)}.{self.rival}{few}"


def findings(selection: Selection) -> list[Finding]:
    """The answer first. With one topic, that compares the values of the column."""
    sentiments = (NEGATIVE, POSITIVE) if selection.has_sentiment else (None,)
    topics = [_leading_topic(selection, one) for one in sentiments]
    if len(topics) == 2 and len({one and one.name for one in topics}) == 1:  # which only says that it is the largest
        by_share = [_leading_share(selection, one) for one in (NEGATIVE, POSITIVE)]
        topics = by_share if all(by_share) else topics
    values = [_leading_value(selection, one) for one in sentiments]
    found = [one for one in ((*values, *topics) if selection.subject else (*topics, *values)) if one]
    if not found and selection.has_sentiment:  # nothing to compare
        counts, name = selection.counts(Part()), selection.rows[0].name if len(selection.rows) == 1 else "This"
        claims = {NEGATIVE: "draws complaints", POSITIVE: "draws praise"}
        found = [
            Finding(name, claims[one], int(counts[one]), int(counts.sum()), Part(sentiment=one), "")
            for one in sorted(claims, key=lambda one: -counts[one])
            if counts[one]
        ]
    return found[:3]


def _leading_topic(selection: Selection, sentiment: int | None) -> Finding | None:
    rows = [one for one in selection.rows if not one.is_catch_all]
    return _leader(selection, [(one.name, Part(one, None, sentiment)) for one in rows], "")


class Share(NamedTuple):
    """Of a topic's mentions, those with one sentiment."""

    part: Part
    counted: int
    mentions: int
    usual: float
    """The share among all topics."""
    low: float
    """The lower bound of its own."""


def ranked_shares(selection: Selection, sentiment: int) -> list[Share]:
    """The topics with more than the usual share. The highest lower bound is first, so no small one leads by luck."""
    if not (rows := [one for one in selection.rows if not one.is_catch_all]):
        return []
    tallies = np.array([selection.total(one) for one in rows])
    counts, totals = tallies[:, sentiment], tallies.sum(axis=1)
    lows, usual = wilson_interval(counts / totals, totals)[0], float(counts.sum() / totals.sum())
    return [
        Share(Part(rows[at], None, sentiment), int(counts[at]), int(totals[at]), usual, float(lows[at]))
        for at in np.argsort(-lows, kind="stable")
        if counts[at] / totals[at] > usual
    ]


def _leading_share(selection: Selection, sentiment: int) -> Finding | None:
    """None unless a topic's share is surely above the usual one."""
    first = next(iter(ranked_shares(selection, sentiment)), None)
    if first is None or first.part.subject is None or first.low <= first.usual:
        return None
    claim = f"draws the most {_NOUNS[sentiment]} for its size"
    rival = f" That is {first.counted / first.mentions:.0%}, against {first.usual:.0%} overall."
    return Finding(first.part.subject.name, claim, first.counted, first.mentions, first.part, rival)


def _leading_value(selection: Selection, sentiment: int | None) -> Finding | None:
    if (column := selection.column) is None:
        return None
    values = [value for value in selection.ranked_values(sentiment)[:3] if column.values[value] != EMPTY]
    about = f" {'of' if sentiment is None else 'for' if sentiment == POSITIVE else 'about'} "
    about = about + selection.subject.name if selection.subject else f" of any {column.unit}"
    return _leader(selection, [(column.title(value), Part(None, value, sentiment)) for value in values], about)


def _leader(selection: Selection, rivals: list[tuple[str, Part]], about: str) -> Finding | None:
    if len(rivals) < 2:
        return None
    tallies = np.array(
        [selection.total(one.subject) if one.subject else selection.counts(Part(value=one.value)) for _, one in rivals]
    )
    sentiment, totals = rivals[0][1].sentiment, tallies.sum(axis=1)
    counts = totals if sentiment is None else tallies[:, sentiment]
    first, second = np.argsort(-counts, kind="stable")[:2]
    if not counts[first]:
        return None
    if counts[first] == counts[second]:
        verb, rival = "ties for", f" {rivals[second][0]} has as many."
    else:
        verb = "has" if sentiment is None else "draws"
        rival = f" Next is {rivals[second][0]}, with {counts[second]:,}." * bool(counts[second])
    name, part = rivals[first]
    return Finding(
        name, f"{verb} the most {_NOUNS[sentiment]}{about}", int(counts[first]), int(totals[first]), part, rival
    )


def basis(selection: Selection) -> str:
    """How much rests on gold, and how much on guesses."""
    mentions = selection.mentions
    documents = int(np.count_nonzero(np.bincount(selection.corpus.document_of[mentions.sentences])))
    said = f"{len(mentions):,} mention{'s' * (len(mentions) != 1)} in {documents:,} document{'s' * (documents != 1)}."
    guessed = int(mentions.is_topic_guessed.sum())
    said += f" Topics: {_shares(len(mentions) - guessed, guessed)}."
    if selection.has_sentiment:
        guessed = int(mentions.is_sentiment_guessed.sum())
        unrated = int(selection.by_topic[:, UNRATED].sum())
        gold = len(mentions) - unrated - guessed
        said += f" Sentiments: {f'{gold:,} gold, {unrated:,} unrated' if unrated else _shares(gold, guessed)}."
        said += " Sentiment is guessed for English, and stays neutral where it is unsure." * bool(guessed)
    return said


def _shares(gold: int, guessed: int) -> str:
    if gold and guessed:
        return f"{gold:,} gold, {guessed:,} guessed"
    return "all gold" if gold else "all guessed" if guessed else "none"


def scope(selection: Selection) -> list[str]:
    """The filters that are on."""
    question = selection.question
    said = [selection.subject.name] if selection.subject else []
    said += [f"{name}: {value}" for name, value in question.where]
    return said + [f"“{question.search}”"] * bool(question.search) + ["gold alone"] * question.is_gold_only
