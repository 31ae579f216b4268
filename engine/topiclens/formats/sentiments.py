"""How files spell a sentiment, and which of a sentence's topics each one is about."""

import re
from collections.abc import Iterable

from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.said import Pairs
from topiclens.corpus.said import meaning_of as meaning_of
from topiclens.errors import TopicLensError
from topiclens.formats.options import Context
from topiclens.formats.records import shown

ABSENT = frozenset(
    ("", "none", "na", "n/a", "nan", "null", "absent", "unknown", "not mentioned", "not_mentioned", "-2", "-2.0")
)
"""In the place of a sentiment, these say that there is none."""


def are_sentiments(words: Iterable[str]) -> bool:
    """Whether words are plainly sentiments, as 0 and 1 alone are not."""
    given = {word for word in words if word.lower() not in ABSENT}
    known = [word for word in given if meaning_of(word)]
    return len(known) == len(given) and any(word[0].isalpha() or word[0] in "+-" for word in known)


def sentiment_of(word: str | None, place: str, context: Context) -> str | None:
    """One of `SENTIMENTS`, or None. The file's own word for it is noted, so that it can be written again."""
    if word is None or word.strip().lower() in ABSENT:
        return None
    if (sentiment := meaning_of(word)) is None:
        raise TopicLensError(f"{place}: {shown(word)} is not a sentiment. Write one of {', '.join(SENTIMENTS)}.")
    context.spelling.setdefault("sentiments", {}).setdefault(sentiment, word.strip())
    return sentiment


def with_sentiments(pairs: Pairs, answer: Pairs, place: str, context: Context) -> Pairs:
    """`answer` is a second one beside the topics: one word for them all, a word for each in order, or pairs."""
    if any(sentiment for _, sentiment in answer):
        by_topic = dict(answer)
        if strays := [topic for topic in by_topic if topic not in dict(pairs)]:
            context.warn(f"the sentiment of {shown(strays[0])} was left out where that is not a topic.", place)
        return [(topic, by_topic.get(topic) or sentiment) for topic, sentiment in pairs]
    words = [sentiment_of(word, place, context) for cell, _ in answer for word in re.split(r"[,;|]", cell)]
    if not pairs and any(words):
        context.warn("a sentiment was left out, since it belongs to a topic and the sentence has none.", place)
    if not pairs or not words:
        return pairs
    if len(words) not in (1, len(pairs)):
        raise TopicLensError(
            f"{place}: the numbers of sentiments ({len(words)}) and of topics ({len(pairs)}) differ. "
            "Give one for all the topics, or one for each."
        )
    return [(topic, words[at % len(words)] or sentiment) for at, (topic, sentiment) in enumerate(pairs)]
