"""What doccano, Label Studio and Prodigy share: a task is a text that annotators gave spans or labels."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.metadata import metadata_key
from topiclens.corpus.records import NOT_GOLD, SET_ASIDE
from topiclens.corpus.said import Pairs, as_vote, joined
from topiclens.corpus.sentences import sentence_offsets
from topiclens.errors import TopicLensError
from topiclens.formats import oversize
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import (
    ROWS,
    SENTENCE_KEYS,
    Draft,
    annotate,
    as_integer,
    as_name,
    check_sentence,
    in_blocks,
    majority,
    tidy,
    tidy_text,
)
from topiclens.formats.sentiments import sentiment_of, with_sentiments
from topiclens.formats.tables.repeats import Seen, first_rows
from topiclens.formats.tools.answers import Choice
from topiclens.formats.tools.marks import with_mark
from topiclens.formats.tools.offsets import Mark, resolve
from topiclens.formats.tools.spans import Span, by_sentence, label_of

OWN_KEY = "topiclens"
"""Metadata that TopicLens exports, and the tools hand back: the document's id, the lengths of its sentences, and the
labels, by sentence number, that are not the topic of most words, those of the sentences that are set aside, the
reviews and predictions, and the sentences' own metadata."""

GOLD = "\0gold"
"""In place of an annotator, for a record's own label beside the annotators' ones."""

_BETWEEN_SENTENCES = re.compile(r"[.!?…][\"'”’)]*\s+$|\n\s*$")


@dataclass
class Task:
    """One text. `spans` and `choices` are by annotator; `trusted` is the annotator marked as the reference."""

    source: Source
    place: str
    text: str
    meta: Record
    id: str | None = None
    document: str | None = None
    position: int | None = None
    ranges: list[tuple[int, int]] | None = None
    spans: dict[str, list[Span]] = field(default_factory=dict)
    choices: dict[str, Pairs] = field(default_factory=dict)
    without_topic: set[str] = field(default_factory=set)
    """The annotators whose empty choice is an answer."""
    sentiments: dict[str, list[Choice | Mark]] = field(default_factory=dict)
    """The answers to a second question, until they are given to the topics. Those under "" are everyone's."""
    of_spans: dict[str, Pairs] = field(default_factory=dict)
    """The topic and the sentiment of each of `spans`, where they have sentiments."""
    predicted: list[Span] = field(default_factory=list)
    trusted: str | None = None
    own: Record = field(default_factory=dict)
    """What it had under `OWN_KEY`."""
    rows: list[int] = field(default_factory=list)
    """As `Original.rows`, for a flat record."""
    has_gold_field: bool = False
    """Whether the record has a field for its gold label, beside the annotators' ones."""
    review: Record = field(default_factory=dict)
    """The status and the like, where a record that we gave back has them."""
    signature: Record = field(default_factory=dict)
    """The field that names the annotator. It is metadata if nobody else labelled the text."""

    def exported(self, key: str, number: int) -> Any:
        """What our export said under `key` of a sentence, counted from 0, or None."""
        return said.get(str(number + 1)) if isinstance(said := self.own.get(key), dict) else None

    def label(self, number: int, text: str, spans: list[list[Any]]) -> str | None:
        """The label that `spans` give to a sentence: the exported one while a span still has it, else by the rule."""
        kept = (topic for _, _, topic in spans if topic == self.exported("labels", number))
        return next(kept, None) or label_of(text, spans)

    def sign(self, annotator: str) -> None:
        """Give the answers that are nobody's to `annotator`."""
        self.spans = {name or annotator: spans for name, spans in self.spans.items()}
        self.choices = {name or annotator: choices for name, choices in self.choices.items()}
        self.without_topic = {name or annotator for name in self.without_topic}

    def give_sentiments(self, context: Context) -> None:
        """Each goes to the span that it marks, or else to the annotator's topics."""
        for name in dict.fromkeys([*self.spans, *self.choices]) if self.sentiments else ():
            given = self.sentiments.get(name) or self.sentiments.get("", [])
            words: Pairs = [one for one in given if isinstance(one, Choice)]
            if spans := self.spans.get(name):
                marks = [one for one in given if isinstance(one, Mark)]
                placed = resolve(self.text, marks, "code-points", self.place, context)
                marked = {mark[:2]: sentiment_of(mark.topic, self.place, context) for mark in placed}
                pairs = [(span.topic, marked.get(span[:2])) for span in spans]
                self.of_spans[name] = with_sentiments(pairs, words, self.place, context)
            else:
                self.choices[name] = with_sentiments(self.choices.get(name, []), words, self.place, context)
        self.sentiments = {}

    def take_own_metadata(self) -> None:
        """Take what our export says of the task out of `meta`."""
        if OWN_KEY not in self.meta:
            return
        self.own = own = self.meta.pop(OWN_KEY)
        self.document, self.ranges = _own_metadata(own, self.text, self.place)
        for blank in own["blank"] if isinstance(own.get("blank"), list) else ():
            # The export filled this key only so that every line had it.
            if self.meta.get(str(blank)) in ("", [], {}):
                del self.meta[str(blank)]


def merged(tasks: Iterable[Task], context: Context, same_annotator: bool = False) -> list[Task]:
    """Join the tasks that repeat one text for each annotator or topic, or with `same_annotator`, all that repeat it."""
    listed, seen = list(tasks), []
    has_spans = any(spans for task in listed for spans in task.spans.values())  # whose offsets must hold in each copy
    for task in listed:
        if any(task.choices.values()) or any(task.spans.values()):
            task.give_sentiments(context)
        said = tuple(itertools.chain.from_iterable(task.choices.values()))
        text = task.text.replace("\xa0", " ") if has_spans else tidy_text(task.text)
        seen.append(Seen(task.document or task.id, task.position, text, (*task.spans, *task.choices), said))
    if same_annotator:
        earliest: dict[Any, int] = {}
        firsts = [earliest.setdefault(one[:3], at) for at, one in enumerate(seen)]
    else:
        firsts = first_rows(seen, any(task.ranges is not None for task in listed))
    for task, at in zip(listed, firsts, strict=True):
        if (first := listed[at]) is task:
            continue
        first.rows = first.rows + task.rows
        first.signature = first.signature if first.signature == task.signature else {}
        first.without_topic |= task.without_topic
        first.sentiments |= task.sentiments
        first.of_spans |= task.of_spans
        for annotator, spans in task.spans.items():
            first.spans.setdefault(annotator, []).extend(spans)
        for annotator, choices in task.choices.items():
            if choices and first.choices.get(annotator):
                context.spelling["repeated_rows"] = True
            first.choices[annotator] = joined([*first.choices.get(annotator, []), *choices])
    return [listed[at] for at in dict.fromkeys(firsts)]


def drafts(tasks: list[Task], context: Context) -> Iterator[Draft]:
    """A task is a document; or a part of one, if its metadata names a document; or, classified, a sentence."""
    with_spans = any(spans for task in tasks for spans in task.spans.values())
    classified = not with_spans and any(choices for task in tasks for choices in task.choices.values())
    annotators = {name for task in tasks for name, given in (*task.spans.items(), *task.choices.items()) if given}
    annotators.update(name for task in tasks for name in task.without_topic)
    for task in tasks:
        task.give_sentiments(context)
        if context.empty_is_none and (with_spans or classified) and task.review.get("status") not in NOT_GOLD:
            task.without_topic.update(name for name in (*task.spans, *task.choices) if name != GOLD)
        task.meta |= {key: name for key, name in task.signature.items() if key not in task.meta}
    if tasks and (context.options.split or (context.options.split is None and not classified)):
        oversize.refuse_to_split(
            [task.text for task in tasks if task.ranges is None and not task.spans], tasks[0].source.name
        )
    groups: dict[tuple[Any, ...], list[Task]] = {}
    for number, task in enumerate(tasks):
        parted = task.document is not None and task.ranges is None
        groups.setdefault((task.source.name, task.document) if parted else (number,), []).append(task)

    def sentences_of(task: Task) -> list[Record]:
        split = context.options.split
        split = (with_spans or not (classified or task.position is not None)) if split is None else split
        return list(_sentences(task, split, len(annotators) > 1, context))

    if classified and not context.options.split and not any(task.id or task.document for task in tasks):
        for _, same_file in itertools.groupby(tasks, key=lambda task: id(task.source)):
            run = sorted(same_file, key=lambda task: task.position or 0)
            sentences = [_with_meta(sentence, task) for task in run for sentence in sentences_of(task)]
            yield from in_blocks(run[0].source, [sentences])
        return
    for group in groups.values():
        first = group[0]
        if len(group) == 1 and not (classified and first.document):
            extras = {key: value for key, value in first.meta.items() if key not in ("id", "sentences")}
            sentences = [_with_status(one, first) for one in sentences_of(first)]
            yield Draft(first.source, first.place, first.document or first.id, sentences, extras)
        else:
            if all(task.position is not None for task in group):
                group.sort(key=lambda task: task.position or 0)
            sentences = [_with_meta(sentence, task) for task in group for sentence in sentences_of(task)]
            yield Draft(first.source, first.place, first.document, sentences)


def _with_status(sentence: Record, task: Task) -> Record:
    is_predicted = task.ranges is None and not task.review and task.meta.get("status") == "predicted"
    return sentence | {"status": "predicted"} if is_predicted else sentence


def _with_meta(sentence: Record, task: Task) -> Record:
    extras = {
        metadata_key(key) if key in (*SENTENCE_KEYS, "labels") else key: value
        for key, value in task.meta.items()
        if (key, value) != ("status", "predicted")
    }
    if task.id and task.id != task.document:
        extras["id"] = task.id
    if "sentiment" in extras and "sentiment" in sentence:
        extras["sentiment (column)"] = extras.pop("sentiment")
    return check_sentence(extras | _with_status(sentence, task), task.place)


def _sentences(task: Task, split: bool, keep_votes: bool, context: Context) -> Iterator[Record]:
    text = task.text
    ranges = task.ranges if task.ranges is not None else _ranges(task) if split else [(0, len(text))]
    parts = {annotator: by_sentence(text, ranges, spans) for annotator, spans in task.spans.items()}
    predicted = by_sentence(text, ranges, task.predicted)
    if not text.strip():
        context.warn("a task with no text was left out.", task.place)
    for number, (start, end) in enumerate(ranges):
        if not (piece := text[start:end]).strip():
            continue
        votes: dict[str, Pairs] = {name: joined(choices) for name, choices in task.choices.items() if choices}
        for name, spans in parts.items():
            if label := task.label(number, piece, spans[number]):
                with_sentiment = zip(task.spans[name], task.of_spans.get(name, ()), strict=False)
                votes[name] = joined(
                    [(label, None), *(pair for span, pair in with_sentiment if span.start < end and start < span.end)]
                )
        set_aside = task.exported("set_aside", number)
        if set_aside is None and not predicted[number]:
            votes |= {name: [] for name in sorted(task.without_topic - votes.keys())}
        trusted = votes.get(task.trusted) if task.trusted is not None else None
        sentence: Record = {"text": piece}
        if trusted is None and task.has_gold_field and task.review.get("status") == SET_ASIDE:
            sentence["label"] = None
        else:
            annotate(sentence, majority(votes, task.place, context) if trusted is None else trusted)
        if context.empty_is_none and not votes:
            sentence["labels"] = None  # nobody answered
        agreeing = [name for name in parts if parts[name][number] and votes[name][0][0] == sentence["label"]]
        if agreeing:
            sentence["spans"] = parts[task.trusted if task.trusted in agreeing else agreeing[0]][number]
        elif not votes and set_aside is not None:  # whoever labelled it in the tool brought it back
            sentence |= {"label": as_name(set_aside, "a label", task.place), "status": SET_ASIDE}
        elif not votes and predicted[number]:
            label = task.label(number, piece, predicted[number])
            sentence |= {"label": label, "spans": predicted[number], "status": "predicted"}
        votes.pop(GOLD, None)
        if keep_votes and votes:
            sentence["votes"] = {name: as_vote(vote) for name, vote in votes.items()}
        if isinstance(own := task.exported("metadata", number), dict):
            sentence = check_sentence({metadata_key(key): value for key, value in own.items()} | sentence, task.place)
        if isinstance(mark := task.exported("marked", number), dict):
            sentence = check_sentence(with_mark(sentence, mark), task.place)
        if task.review and len(ranges) == 1:
            sentence = check_sentence(sentence | task.review, task.place)
        if task.rows:
            sentence[ROWS] = task.rows
        yield tidy(sentence)


def _ranges(task: Task) -> list[tuple[int, int]]:
    """The sentences that the splitter finds, cut again where two spans meet at a full stop or a line break."""
    text = task.text
    starts = {0, len(text), *(start for start, _ in sentence_offsets(text))}
    for spans in task.spans.values():
        for left, right in itertools.pairwise(sorted(spans)):
            meet = left.end <= right.start and not text[left.end : right.start].strip(" \t\r\n.!?")
            if meet and _BETWEEN_SENTENCES.search(text[max(0, right.start - 20) : right.start]):
                starts.add(right.start)
    return list(itertools.pairwise(sorted(starts)))


def _own_metadata(own: Any, text: str, place: str) -> tuple[str | None, list[tuple[int, int]]]:
    lengths = own.get("sentences") if isinstance(own, dict) else None
    if not isinstance(lengths, list):
        raise TopicLensError(f'{place}: "{OWN_KEY}" must list the lengths of the sentences. Remove it to split anew.')
    lengths = [as_integer(length, "a sentence's length", place) for length in lengths]
    if min(lengths, default=-1) < 0 or sum(lengths) + len(lengths) - 1 != len(text):
        raise TopicLensError(f'{place}: the text has changed since its export. Remove "{OWN_KEY}" to split it anew.')
    starts = itertools.accumulate((length + 1 for length in lengths), initial=0)
    ranges = [(start, start + length) for start, length in zip(starts, lengths, strict=False)]
    return as_name(own.get("id"), "an id", place), ranges
