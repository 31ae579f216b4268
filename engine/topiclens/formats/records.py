"""What every reader makes, and the checks that let the rest of the product trust a Corpus."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from topiclens.corpus import Corpus, Record
from topiclens.corpus.marks import BESIDE
from topiclens.corpus.records import STATUSES, is_sentiment
from topiclens.corpus.said import Pairs, as_keys
from topiclens.errors import TopicLensError
from topiclens.formats import limits, oversize
from topiclens.formats.files.json_values import check_depth
from topiclens.formats.files.sources import Source
from topiclens.formats.options import ColumnsError, Context
from topiclens.progress import tracked

SENTENCE_KEYS = ("text", "label", "spans", "votes", "status", "original_label", "comment")
ROWS = "\0rows"
"""The key under which a sentence from a table carries its `Original.rows`, until `assemble` takes them out."""
LONGEST_UNMARKED_DOCUMENT = 100
_LINE_BREAK = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


@dataclass
class Draft:
    """A document on its way in. Without an `id`, it is numbered within its file."""

    source: Source
    place: str
    id: str | None
    sentences: list[Record]
    extras: Record = field(default_factory=dict)
    is_unmarked: bool = False


def shown(value: Any) -> str:
    """A value, short enough for a message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:58] + '…"'


def listing(names: Iterable[str], most: int = 12) -> str:
    quoted = [shown(name) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def as_name(value: Any, what: str, place: str) -> str | None:
    """A label, an id or an annotator, as text on one line. Null and blank are None."""
    if not isinstance(value, str):
        if value is None:
            return None
        if isinstance(value, dict | list):
            raise TopicLensError(f"{place}: {what} must be text or a number, not {shown(value)}.")
        value = json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
    if len(value) > limits.NAME_CHARACTERS:
        raise TopicLensError(f"{place}: {what} is longer than the limit of {limits.NAME_CHARACTERS:,} characters.")
    return _tidy_name(value)


@lru_cache(maxsize=4096)
def _tidy_name(name: str) -> str | None:
    name = tidy_text(_LINE_BREAK.sub(" ", name))
    # A number typed in full-width digits is the same number.
    return (unicodedata.normalize("NFKC", name) if name.isdecimal() else name) or None


def as_integer(value: Any, what: str, place: str) -> int:
    """A whole number, also when a tool has written it as 12.0 or as text."""
    if type(value) is int:
        return value
    try:
        if not isinstance(value, bool) and (number := float(value)).is_integer():
            return int(number)
    except (TypeError, ValueError):
        pass
    raise TopicLensError(f"{place}: {what} must be a whole number, not {shown(value)}.")


def check_sentence(sentence: Record, place: str) -> Record:
    """Check the keys of a sentence whose text is known to be text, and put their values in standard form."""
    sentence["label"] = as_name(sentence.get("label"), "a label", place)
    if len(sentence) == 2:
        return sentence
    for key, value in list(sentence.items()):
        if key in ("original_label", BESIDE["label"]):
            sentence[key] = as_name(value, "a label", place)
        elif key == "labels" and isinstance(value, list):
            sentence[key] = _checked_vote(value, place)
        elif key == BESIDE["spans"] and value is not None:
            sentence[key] = _checked_spans(value, len(sentence["text"]), place)
        elif key not in SENTENCE_KEYS:
            check_depth(value, place)
        elif value is None and key != "label":
            del sentence[key]
        elif key == "spans":
            sentence[key] = _checked_spans(value, len(sentence["text"]), place)
        elif key == "votes":
            sentence[key] = _checked_votes(value, place)
        elif key == "status":
            sentence[key] = value.strip().lower() if isinstance(value, str) else value
            if sentence[key] not in STATUSES:
                raise TopicLensError(f"{place}: the status is {shown(value)}, but must be one of {listing(STATUSES)}.")
        elif key == "comment" and not isinstance(value, str):
            sentence[key] = as_name(value, "a comment", place)
    return sentence


def _checked_spans(spans: Any, length: int, place: str) -> list[list[Any]]:
    if not isinstance(spans, list) or not all(isinstance(span, list) and len(span) == 3 for span in spans):
        raise TopicLensError(f'{place}: "spans" must be a list of [start, end, topic].')
    checked = []
    for span in spans:
        start, end = as_integer(span[0], "an offset", place), as_integer(span[1], "an offset", place)
        # The one word of an empty sentence is empty too.
        if not (0 <= start < end <= length or start == end == length == 0):
            raise TopicLensError(f"{place}: the span {start}–{end} is empty or outside its {length} characters.")
        if (topic := as_name(span[2], "a span's topic", place)) is None:
            raise TopicLensError(f"{place}: the span {start}–{end} has no topic.")
        checked.append([start, end, topic])
    return checked


def _checked_votes(votes: Any, place: str) -> dict[str, Any]:
    if not isinstance(votes, dict):
        raise TopicLensError(f'{place}: "votes" must be an object that gives each annotator\'s label.')
    names = [as_name(annotator, "an annotator", place) for annotator in votes]
    if None in names or len(set(names)) < len(names):
        raise TopicLensError(f'{place}: each annotator in "votes" needs a name of their own.')
    given = zip(names, (_checked_vote(vote, place) for vote in votes.values()), strict=True)
    return {name: vote for name, vote in given if name and vote is not None}


def _checked_vote(vote: Any, place: str) -> Any:
    if isinstance(vote, list):
        return [name for item in vote if (name := as_name(item, "a label", place))]
    if isinstance(vote, dict) and not vote.keys().isdisjoint(("label", "labels")):
        check_depth(vote, place)
        return vote  # the corpus checks it
    return as_name(vote, "a vote", place)


def annotate(sentence: Record, pairs: Pairs | None) -> None:
    """Give a sentence these topics and sentiments, in place of any that it has."""
    keys, own = as_keys(pairs), sentence.pop("sentiment", None)
    if not is_sentiment(own, sentence.pop("labels", None) or [sentence.get("label")]) and own is not None:
        sentence["sentiment (column)" if "sentiment" in keys else "sentiment"] = own
    sentence |= keys


def majority(votes: Mapping[str, Pairs], place: str, context: Context) -> Pairs | None:
    """The topics that most annotators gave, or else the commonest answer. The first annotator breaks a tie."""
    if len(votes) < 2:
        return next(iter(votes.values()), None)
    counts = Counter(topic for pairs in votes.values() for topic in dict(pairs) or [""])
    first = dict(next(iter(votes.values())))
    is_tied = any(2 * count == len(votes) for count in counts.values()) and any(len(one) > 1 for one in votes.values())
    topics = [topic for topic, count in counts.items() if topic and 2 * count + (topic in first) > len(votes)]
    if all(len(pairs) < 2 for pairs in votes.values()) or not topics:
        (commonest, most), *others = counts.most_common(2)
        topics, is_tied = [commonest] if commonest else [], any(count == most for _, count in others)
    if is_tied:
        context.warn("the annotators' votes are tied, so the first of them gives the gold label.", place)
    said = Counter(pair for pairs in votes.values() for pair in pairs if pair[1])
    sentiments = dict(reversed([pair for pair, _ in said.most_common()]))
    return [(topic, sentiments.get(topic)) for topic in topics]


def tidy_text(text: str) -> str:
    """Trimmed, with accents composed and no-break spaces made plain, so that one sentence has one spelling."""
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ")


def tidy(sentence: Record) -> Record:
    """`tidy_text` for a sentence, with its spans moved to stay on their words."""
    old = sentence["text"]
    new = sentence["text"] = tidy_text(old)
    if new != old:

        def moved(offset: int) -> int:
            return min(len(new), len(unicodedata.normalize("NFC", old[:offset].lstrip())))

        for key in filter(sentence.get, ("spans", BESIDE["spans"])):
            spans = ([moved(start), moved(end), topic] for start, end, topic in sentence[key])
            sentence[key] = [span for span in spans if span[0] < span[1]]
    return sentence


def in_blocks(source: Source, blocks: list[list[Record]]) -> list[Draft]:
    """A document for each block. With just one the file marks none, and `folders.part_lists` may part it."""
    if len(blocks) == 1:
        return [Draft(source, source.name, source.id, blocks[0], is_unmarked=True)]
    return [Draft(source, source.name, None, block) for block in blocks if block]


def unique_names(names: list[str]) -> list[str]:
    """The second "a" becomes "a (2)", unless some other name is that."""
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            name = f"{name} ({seen[name]})"
            taken.add(name)
        unique.append(name)
    return unique


def assemble(drafts: list[Draft], title: str, context: Context) -> Corpus:
    if sum(len(draft.sentences) for draft in drafts) > limits.SENTENCES:
        raise oversize.too_many_sentences(title)
    ids = list(_ids(drafts))
    first_with_text: dict[tuple[str, ...], str] = {}
    documents, topics = [], set()
    for draft, wanted, id_ in tracked(zip(drafts, ids, unique_names(ids), strict=True), len(ids), 0, 0.3):
        if not draft.sentences:
            context.warn("a document with no sentences was left out.", draft.place)
            continue
        if id_ != wanted:
            context.warn("a document repeats an earlier id, so it got a number in brackets after it.", draft.place)
        texts = tuple([sentence["text"] for sentence in draft.sentences])
        if len(longest := max(texts, key=len)) > limits.SENTENCE_CHARACTERS:
            raise TopicLensError(
                f"{draft.place}: sentence {texts.index(longest) + 1} of document {shown(id_)} has "
                f"{len(longest):,} characters. The limit is {limits.SENTENCE_CHARACTERS:,}. "
                "If it is a whole text, have it split into sentences: --split on the command line."
            )
        if first_with_text.setdefault(texts, id_) != id_:
            context.warn("a duplicate, with the same text as an earlier document.", f"Document {shown(id_)}")
        topics.update([sentence.get("label") for sentence in draft.sentences])
        oversize.refuse_topics(len(topics) - (None in topics), draft.place)
        check_depth(draft.extras, draft.place)
        if ROWS in draft.sentences[0]:
            context.rows += [sentence.pop(ROWS, []) for sentence in draft.sentences]
        documents.append({**draft.extras, "id": id_, "sentences": draft.sentences})
    if not documents and "text" in context.mapping:
        text = shown(context.mapping["text"])
        raise ColumnsError(f"{title} holds no sentences: its text column, {text}, is empty.", context.columns)
    if not documents:
        raise TopicLensError(f"{title} holds no sentences.")
    corpus = Corpus.from_documents(tracked(documents, len(documents), 0.3, 0.9))
    oversize.refuse_topics(len(corpus.topics), title)
    return corpus


def _ids(drafts: list[Draft]) -> Iterator[str]:
    several = any(draft.source is not drafts[0].source for draft in drafts)
    numbers: Counter[str] = Counter()
    for draft in drafts:
        numbers[draft.source.id] += 1
        number = numbers[draft.source.id]
        id_ = draft.id or (f"{draft.source.id}-{number}" if several else str(number))
        yield as_name(id_, "an id", draft.place) or str(number)
