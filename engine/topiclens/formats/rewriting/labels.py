"""Corrected topics and sentiments, spelt as the table spells its others."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.said import Pairs
from topiclens.formats.options import Original
from topiclens.formats.rewriting.table import Table, Values
from topiclens.formats.sentiments import meaning_of
from topiclens.formats.tables.columns import TOPIC, as_cell, of_kind
from topiclens.formats.tools.answers import ON, parsed

WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_VOCABULARIES = ("positive negative neutral mixed", "pos neg neu mix", "1 -1 0 mixed", "+1 -1 0 mixed", "+ - 0 +/-")


def sentiment_words(original: Original) -> dict[str, str]:
    """The file's word for each sentiment. One that it never had is in the manner of the others."""
    own = original.spelling.get("sentiments", {})
    used = {word.lower() for word in own.values()}
    words = max(map(str.split, _VOCABULARIES), key=lambda words: len(used.intersection(words)))
    case = next((case for case in (str.lower, str.upper) if all(case(one) == one for one in own.values())), str.title)
    return dict(zip(SENTIMENTS, map(case, words), strict=True)) | own


class LabelCells:
    """A table's one column of labels. `examples` has what was read from some rows, which show the spelling."""

    def __init__(self, table: Table, original: Original, examples: Mapping[int, Pairs]) -> None:
        self.added: list[str] = []
        self._table, self._spelling, self._words = table, original.spelling, sentiment_words(original)
        self._column, self._sentiment = original.mapping.get("label", ""), original.mapping.get("sentiment")
        self._all, self._first = original.mapping.get("labels"), next(iter(examples), 0)
        self._examples: dict[str, int] = {}
        for row, pairs in examples.items():
            self._examples.setdefault(pairs[0][0], row)
        self._felt = next((row for row, pairs in examples.items() if pairs[0][1]), 0)

    def is_filled(self, row: int, topics: Pairs) -> bool:
        """Whether the row's cells hold a label, perhaps those `topics`."""
        return as_cell(self._table.cell(row, self._column)) not in ("", "[]")

    def can_say_none(self) -> bool:
        """Whether cells without a topic are read as "no topic". Annotation tools write `[]` for what is unlabelled."""
        example = self._table.cell(self._first, self._column) if self._column and self._first else None
        is_answer = (isinstance(example, str) or self._column == "labels") and "Comments" not in self._table.columns
        is_list = is_answer and isinstance(parsed(example), list) and "vector" not in self._spelling
        return bool(is_list or self._all or self._spelling.get("empty_is_none"))

    def blank(self) -> Values:
        """The cells of the added columns, in a row that has none of their topics."""
        return {}

    def changed(self, row: int, old: Pairs, new: Pairs) -> tuple[Values, Pairs]:
        """The cells that turn the row's `old` topics into `new`, and as much of `new` as they tell."""
        cells, told = self._topics(row, old, new)
        if self._sentiment:
            told = [(topic, dict(new)[topic]) for topic, _ in told]
            cells |= {self._sentiment: self._sentiments(row, told)} if told != old else {}
        return cells, told

    def _topics(self, row: int, old: Pairs, new: Pairs) -> tuple[Values, Pairs]:
        if self._all:  # the main topic has a column beside the list of them all
            names, listed = list(dict(new)), self._table.cell(self._first or row, self._all)
            return {self._column: next(iter(names), None), self._all: _like(listed, names)}, _bare(new)
        value, example = (self._table.cell(at, self._column) for at in (row, self._first or row))
        form = example if value in (None, "", "[]", "{}", [], {}) and example else value
        has_pairs = not self._sentiment and self._felt
        spelt, told = self._cell(parsed(form), form is value, old, new if has_pairs else _bare(new))
        return {self._column: _like(form, spelt)}, told

    def _cell(self, form: Any, is_own: bool, old: Pairs, new: Pairs) -> tuple[Any, Pairs]:
        """`form` is the row's own cell, or else another's."""
        topics, spelling = [topic for topic, _ in new], self._spelling
        if isinstance(form, dict) and "choices" in form:
            return form | {"choices": topics}, _bare(new)
        if isinstance(form, dict) and all(isinstance(one, int | float) for one in form.values()):
            kind, edited = type(next(iter(form.values()), 1)), dict(old).keys() ^ topics
            scores = form if is_own else dict.fromkeys(form, kind(0))
            scores = scores | {topic: kind(topic in topics) for topic in dict(old + new) if topic in edited}
            return scores, [(topic, None) for topic in sorted(scores, key=lambda one: -scores[one]) if topic in topics]
        if isinstance(form, dict):
            told = [pair for pair in new if pair[1]]
            return {topic: self._words[one or ""] for topic, one in told}, told
        if width := spelling.get("vector"):
            places = [str(at) for at in range(width)]
            return [int(place in topics) for place in places], [(place, None) for place in places if place in topics]
        if isinstance(form, list):
            return self._items(form[0] if form else "", new)
        separators = ",;|" if "pair" in spelling else spelling.get("separator", "").strip()
        looks_paired = "pair" in spelling and any(not one and re.search("[#:=(]", topic) for topic, one in new)
        if looks_paired or any(one in topic for topic in topics for one in separators):  # it would be read as two
            return topics, _bare(new)
        names, told = self._items("", new)
        if "separator" not in spelling:
            names, told = names[:1], told[:1]
        if len(names) == 1 and "pair" not in spelling:
            return names[0], told
        return spelling.get("separator", "").join(map(str, names)) + spelling.get("ending", "") if names else None, told

    def _items(self, like: Any, new: Pairs) -> tuple[list[Any], Pairs]:
        """A name for each topic, or a pair with its sentiment."""
        if isinstance(like, list | dict):
            return [self._pair(like, topic, one and self._words[one]) for topic, one in new], new
        if not (marks := self._spelling.get("pair")):
            return [self._name(topic) for topic, _ in new], _bare(new)
        before, between, after = marks
        return [f"{before}{topic}{between}{self._words[one]}{after}" if one else topic for topic, one in new], new

    def _pair(self, like: list[Any] | dict[str, Any], topic: str, word: str | None) -> Any:
        def filled(part: Any) -> str | None:
            return word if meaning_of(str(part)) else topic if part in self._examples else None

        return list(map(filled, like)) if isinstance(like, list) else {key: filled(part) for key, part in like.items()}

    def _name(self, topic: str) -> Any:
        row = self._examples.get(topic, self._first)
        value = parsed(self._table.cell(row, self._column)) if row else None
        value = value[0] if isinstance(value, list) and value else value
        if not isinstance(value, int | float):
            return topic
        return value if topic in self._examples else _number(topic)  # the file may name its numbers elsewhere

    def _sentiments(self, row: int, told: Pairs) -> Any:
        """The cell of the sentiment's own column: one word for all the topics, or one for each."""
        form = self._table.cell(row, self._sentiment or "")
        form = self._table.cell(self._felt or row, self._sentiment or "") if form in (None, "") else form
        words = [self._words[one] if one else "none" for _, one in told]
        if isinstance(parsed(form), dict):
            return _like(form, {topic: self._words[one] for topic, one in told if one})
        if isinstance(parsed(form), list):
            return _like(form, words)
        if not any(one for _, one in told):
            return None
        separator = re.search(r"\s*[,;|]\s*", f"{form}{self._spelling.get('separator', '')}, ")
        if len(set(words)) > 1 or re.search("[,;|]", str(form)):
            return (separator[0] if separator else ", ").join(words)
        return words[0] if isinstance(form, str) else _number(words[0])


class TopicColumns(LabelCells):
    """A column for each topic, with marks or sentiments; or for the first topic, the second and so on."""

    def __init__(self, table: Table, original: Original, examples: Mapping[int, Pairs]) -> None:
        super().__init__(table, original, examples)
        self._columns = of_kind(TOPIC, original.mapping)
        rows = [(topic, row) for topic, row in self._examples.items() if topic in self._columns][:10]
        on = Counter(table.cell(row, self._columns[topic]) for topic, row in rows)
        others = ((row, topic) for _, row in rows for topic in self._columns if topic not in dict(examples[row]))
        off = Counter(table.cell(row, self._columns[topic]) for row, topic in others)
        self._on, self._off = next(iter(on), 1), next((value for value, _ in off.most_common()), None)

    def is_filled(self, row: int, topics: Pairs) -> bool:
        columns = (self._columns[topic] for topic, _ in topics if topic in self._columns)
        return any(as_cell(self._table.cell(row, name)).lower() in ON for name in columns if name not in self.added)

    def blank(self) -> Values:
        return dict.fromkeys(self.added, self._off)

    def _topics(self, row: int, old: Pairs, new: Pairs) -> tuple[Values, Pairs]:
        if self._spelling.get("name_columns"):
            while len(self._columns) < len(new):
                last = [*self._columns.values()][-1]
                self._add(last + "+", re.sub(r"\d*$", str(len(self._columns) + 1), last, count=1))
            return dict(zip_longest(self._columns.values(), dict(new))), _bare(new)
        has_words = self._spelling.get("polarity_columns")
        told = [pair for pair in new if pair[1]] if has_words else _bare(new)
        cells = {self._columns[topic]: self._off for topic, _ in old if topic in self._columns.keys() - dict(told)}
        for topic, sentiment in told:
            if topic not in self._columns:  # with what stands before the topic in the others' names, such as `label_`
                known, name = next(iter(self._columns.items()))
                self._add(topic, name.removesuffix(known) + topic if name.endswith(known) else topic)
            if sentiment and (topic, sentiment) not in old:
                word = self._words[sentiment]
                cells[self._columns[topic]] = word if isinstance(self._on, str) else _number(word)
            elif topic not in dict(old):
                cells[self._columns[topic]] = self._on
        return cells, sorted(told, key=lambda pair: list(self._columns).index(pair[0]))

    def _add(self, topic: str, name: str) -> None:
        self._columns[topic] = f"{name} (topic)" if name in self._table.columns else name
        self.added.append(self._columns[topic])


def _bare(pairs: Pairs) -> Pairs:
    return [(topic, None) for topic, _ in pairs]


def _number(text: str) -> int | str:
    return int(text) if WHOLE_NUMBER.fullmatch(text) else text


def _like(form: Any, value: Any) -> Any:
    """A list or an object as text, if `form` is text: in JSON, or as pandas writes it."""
    if not isinstance(form, str) or not isinstance(value, list | dict):
        return value
    return repr(value) if re.match(r"[\[{(]+'", form) else json.dumps(value, ensure_ascii=False)
