"""OpoSum's aspect files: the topics, joined by bars, and then each review's id and its clauses, a line each.

A clause is followed by a tab and the numbers of its topics. The files mark no sentences, so punctuation does.
A review's id is its product's, a hyphen and a number.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from topiclens.corpus import Record
from topiclens.corpus.said import as_keys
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
    topics: list[str]


def matches(lines: list[str]) -> bool:
    if len(lines) < 3 or "\t" in lines[0] + lines[1]:
        return False
    return "|" in lines[0] and "|" not in lines[1] and bool(_CLAUSE.fullmatch(lines[2].strip()))


def with_first_topics(content: bytes) -> bytes:
    """A file with only the first topic of each clause."""
    return re.sub(rb"(\t[0-9]+)(?: [0-9]+)+", rb"\1", content)


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    reviews = [(source, *review) for source in sources for review in _reviews(source)]
    has_sets = any(len(clause.topics) > 1 for *_, clauses in reviews for clause in clauses)
    for source, place, id_, clauses in reviews:
        of_review = {"product": found[1]} if (found := _OF_A_PRODUCT.fullmatch(id_)) else {}
        yield Draft(source, place, as_name(id_, "an id", place), list(_sentences(clauses, has_sets)), of_review)


def _reviews(source: Source) -> list[tuple[str, str, list[_Clause]]]:
    """The place, the id and the clauses of each."""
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
            reviews[-1][2].append(_clause(line, topics, place))
    return reviews


def _clause(line: str, topics: list[str], place: str) -> _Clause:
    if not (match := _CLAUSE.fullmatch(line)):
        raise TopicLensError(f"{place}: expected a clause, a tab and the numbers of its topics.")
    numbers = [int(number) for number in match[2].split()]
    if max(numbers) >= len(topics):
        raise TopicLensError(f"{place}: there is no topic {max(numbers)}. They count from 0 to {len(topics) - 1}.")
    return _Clause(tidy_text(match[1]), [topics[number] for number in dict.fromkeys(numbers)])


def _sentences(clauses: list[_Clause], has_sets: bool) -> Iterator[Record]:
    start = 0
    for end, clause in enumerate(clauses, start=1):
        if end == len(clauses) or (_ENDS_A_SENTENCE.search(clause.text) and not clauses[end].text[0].islower()):
            yield _sentence(clauses[start:end], has_sets)
            start = end


def _sentence(clauses: list[_Clause], has_sets: bool) -> Record:
    """A clause is a span for each of its topics. Of their first topics, the one with most words is the main one."""
    spans, words, start = [], Counter[str](), 0
    for text, topics in clauses:
        spans += [[start, start + len(text), topic] for topic in topics]
        words[topics[0]] += len(_WORD.findall(text))
        start += len(text) + 1
    others = [topic for clause in clauses for topic in clause.topics] if has_sets else []
    pairs = dict.fromkeys([words.most_common(1)[0][0], *others])
    return {"text": " ".join(clause.text for clause in clauses), **as_keys(list(pairs.items())), "spans": spans}
