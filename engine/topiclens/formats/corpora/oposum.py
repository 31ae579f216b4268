"""OpoSum's aspect files: the topics, joined by bars, and then each review's id and its clauses, a line each.

A clause is followed by a tab and the numbers of its topics. The files mark no sentences, so punctuation does.
A review's id is its product's, a hyphen and a number.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import numbered_lines
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, tidy_text

_CLAUSE = re.compile(r"([^\t]+)\t([0-9]{1,4}(?: [0-9]{1,4})*)")
_OF_A_PRODUCT = re.compile(r"(.+)-[0-9]+")
_ENDS_A_SENTENCE = re.compile(r"""[.!?][)"']{0,3}$""")
_WORD = re.compile(r"\w+(?:['-]\w+)*")


class _Clause(NamedTuple):
    text: str
    topic: str


def matches(lines: list[str]) -> bool:
    if len(lines) < 3 or "\t" in lines[0] + lines[1]:
        return False
    return "|" in lines[0] and "|" not in lines[1] and bool(_CLAUSE.fullmatch(lines[2].strip()))


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        topics: list[str] = []
        reviews: list[tuple[str, str, list[_Clause]]] = []
        opens_review = True
        for number, raw in numbered_lines(source.text):
            line, place = raw.strip(), source.line(number)
            if not line:
                opens_review = True
            elif not topics:
                topics = [as_name(name, "a topic", place) or "" for name in line.split("|")]
                if len(topics) < 2 or not all(topics):
                    raise TopicLensError(f"{place}: expected the names of the topics, with | between them.")
            elif opens_review and "\t" not in line:
                reviews.append((place, line, []))
                opens_review = False
            elif not reviews:
                raise TopicLensError(f"{place}: expected a review's id before the first clause.")
            else:
                reviews[-1][2].append(_clause(line, topics, place, context))
        for place, id_, clauses in reviews:
            of_review = {"product": found[1]} if (found := _OF_A_PRODUCT.fullmatch(id_)) else {}
            yield Draft(source, place, as_name(id_, "an id", place), list(_sentences(clauses)), of_review)


def _clause(line: str, topics: list[str], place: str, context: Context) -> _Clause:
    if not (match := _CLAUSE.fullmatch(line)):
        raise TopicLensError(f"{place}: expected a clause, a tab and the numbers of its topics.")
    numbers = [int(number) for number in match[2].split()]
    if max(numbers) >= len(topics):
        raise TopicLensError(f"{place}: there is no topic {max(numbers)}. They count from 0 to {len(topics) - 1}.")
    if len(numbers) > 1:
        context.warn("of a clause's several topics, only the first was kept.", place)
    return _Clause(tidy_text(match[1]), topics[numbers[0]])


def _sentences(clauses: list[_Clause]) -> Iterator[Record]:
    start = 0
    for end, clause in enumerate(clauses, start=1):
        if end == len(clauses) or (_ENDS_A_SENTENCE.search(clause.text) and not clauses[end].text[0].islower()):
            yield _sentence(clauses[start:end])
            start = end


def _sentence(clauses: list[_Clause]) -> Record:
    """Each clause is a span, and the label is the topic with most words; of equals, the first."""
    spans, words, start = [], Counter[str](), 0
    for text, topic in clauses:
        spans.append([start, start + len(text), topic])
        words[topic] += len(_WORD.findall(text))
        start += len(text) + 1
    return {"text": " ".join(clause.text for clause in clauses), "label": words.most_common(1)[0][0], "spans": spans}
