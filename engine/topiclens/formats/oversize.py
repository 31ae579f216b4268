"""Refuse what is past a limit by a quick count, since reading it first would take minutes."""

import re
from itertools import islice

from topiclens.errors import TopicLensError
from topiclens.formats import limits

_LINE = r"\S[^\r\n]*"
_RECORD = r"(?m)^\{"
_OF_A_SENTENCE = {
    **dict.fromkeys(("laptop", "csv", "tsv", "fasttext", "pubmed-rct", "oposum", "text"), _LINE),
    **dict.fromkeys(("doccano", "label-studio", "argilla", "prodigy"), _RECORD),
    "jsonl": r'"text"\s*:',
    "semeval": r"<sentence[\s>]",
    "conll": r"\n\r?\n(?=[^-\s])",
    "webanno": r"(?m)^\d+-1\t",
}
"""For each format, what a file has about once for each sentence."""
_STOP = r"[a-z]{2}[.!?] +[A-Z]"
_STOPLESS = re.compile(r"[^.!?<\r\n\x80-\U0010ffff]+")


def refuse_files(format: str, texts: list[str], title: str) -> None:
    if (pattern := _OF_A_SENTENCE.get(format)) and _has_more(pattern, texts, limits.SENTENCES + len(texts)):
        raise too_many_sentences(title, "has more lines than" if pattern is _LINE else "has more than")


def refuse_to_split(texts: list[str], title: str) -> None:
    if _has_more(_STOP, texts, limits.SENTENCES):
        raise too_many_sentences(title)
    for text in texts:
        runs = _STOPLESS.finditer(text) if len(text) > limits.SENTENCE_CHARACTERS else ()
        if (longest := max((len(run[0].strip()) for run in runs), default=0)) > limits.SENTENCE_CHARACTERS:
            raise TopicLensError(
                f"{title}: a sentence has {longest:,} characters. The limit is {limits.SENTENCE_CHARACTERS:,}."
            )


def too_many_sentences(title: str, verb: str = "has more than") -> TopicLensError:
    return TopicLensError(f"{title} {verb} the limit of {limits.SENTENCES:,} sentences.")


def refuse_topics(count: int, place: str) -> None:
    if count > limits.TOPICS:
        raise TopicLensError(
            f"{place}: there are more than the limit of {limits.TOPICS:,} topics. Are the labels in the right place?"
        )


def _has_more(pattern: str, texts: list[str], most: int) -> bool:
    if sum(map(len, texts)) <= 2 * most:
        return False
    if pattern is _LINE and sum(text.count("\n") + text.count("\r") + 1 for text in texts) <= most:
        return False
    found = (match for text in texts for match in re.finditer(pattern, text))
    return next(islice(found, most, None), None) is not None
