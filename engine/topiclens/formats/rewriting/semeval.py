"""Editing SemEval's XML of 2014 to 2016. Only the opinions that were corrected change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from xml.sax.saxutils import escape

from topiclens.corpus.said import Pairs, joined
from topiclens.formats.options import Original
from topiclens.formats.records import as_name
from topiclens.formats.rewriting.characters import bytes_of, can_hold, spliced, text_of
from topiclens.formats.rewriting.elements import attribute, element, find_attribute
from topiclens.formats.rewriting.labels import sentiment_words
from topiclens.formats.rewriting.slots import Change, topics_for
from topiclens.formats.sentiments import meaning_of

_SENTENCE = element("sentence")
_NO_MARKUP = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?\]\]>", re.DOTALL)
_NEW = {"category": "", "polarity": "", "target": "NULL", "from": "0", "to": "0"}


class OpinionFile:
    def __init__(self, original: Original) -> None:
        self._original, self._text = original, text_of(original)
        self._markup = _NO_MARKUP.sub(lambda match: "\0" * len(match[0]), self._text)
        is_of_2014 = "<aspectCategor" in self._markup or not re.search("<Opinion|<Review", self._markup)
        self._list, name = ("aspectCategories", "aspectCategory") if is_of_2014 else ("Opinions", "Opinion")
        self._opinion = element(name)
        first = self._opinion.search(self._markup)
        like = first[2] if first else ' category=""'
        kept = [key for key in re.findall(r"""([\w:-]+)\s*=\s*(?:"[^"]*"|'[^']*')""", like) if key in _NEW]
        self._new = f"<{name}" + "".join(f' {key}="{_NEW[key]}"' for key in kept) + "/>"
        self._words = sentiment_words(original) | {"mixed": "conflict"} | original.spelling.get("sentiments", {})

    def write(self, changes: Sequence[Change], renamed: Mapping[str, str]) -> bytes:
        sentences = list(_SENTENCE.finditer(self._markup))
        edits = (
            edit
            for change in changes
            if change.old != change.new
            for edit in self._edits(sentences[change.rows[0] - 1], change.new, renamed)
        )
        return bytes_of(self._original, spliced(self._text, edits))

    def _edits(
        self, sentence: re.Match[str], new: Pairs | None, renamed: Mapping[str, str]
    ) -> Iterator[tuple[int, int, str]]:
        """The corrected opinions take the places of the old ones, in order. Further ones follow the last."""
        if scope := find_attribute(sentence[2], "OutOfScope"):
            yield sentence.start(2) + scope.start(), sentence.start(2) + scope.end(), ""
        if new is None:  # without opinions, it would pass for having no topic
            yield sentence.end(2), sentence.end(2), ' OutOfScope="TRUE"'
        found = [one for one in self._opinion.finditer(self._markup, *sentence.span(3)) if _value(one[0], "category")]
        opinions = self._opinions([self._text[slice(*one.span())] for one in found], new or [], renamed)
        for one, opinion in zip(found, opinions, strict=False):
            yield *one.span(), opinion
        for one in found[len(opinions) :]:
            yield one.start() - len(self._space_before(one.start())), one.end(), ""
        if not (further := opinions[len(found) :]):
            return
        if found:
            yield found[-1].end(), found[-1].end(), "".join(self._space_before(found[-1].start()) + x for x in further)
        else:
            yield self._first_opinions(sentence, further)

    def _opinions(self, given: list[str], new: Pairs, renamed: Mapping[str, str]) -> list[str]:
        """An opinion keeps its target in a swap, and its polarity while its topic's sentiment stays."""
        had, sentiments = [_value(one, "category") or "" for one in given], dict(new)
        topics = topics_for(had, list(sentiments), renamed)
        kept = [(topic, one) for topic, one in zip(topics, given, strict=True) if topic]
        kept += [(topic, self._new) for topic in sentiments if topic not in topics]
        said = dict(joined((topic, meaning_of(_value(one, "polarity") or "")) for topic, one in kept))
        if list(said) != list(sentiments):
            kept.sort(key=lambda pair: list(sentiments).index(pair[0]))
        opinions = []
        for topic, one in kept:
            opinion = one if _value(one, "category") == topic else self._with(one, "category", topic)
            if said[topic] != (sentiment := sentiments[topic]) or one is self._new:
                opinion = self._with(opinion, "polarity", sentiment and self._words[sentiment])
            opinions.append(opinion)
        return opinions

    def _first_opinions(self, sentence: re.Match[str], opinions: list[str]) -> tuple[int, int, str]:
        """In the sentence's empty list, or in a new one at its end, indented like its text."""
        start, end = sentence.span(3)
        outer = self._space_before(self._markup.index("<", start))
        inner = outer + outer.removeprefix(self._space_before(sentence.start())).lstrip("\r\n")
        inside = "".join(inner + one for one in opinions)
        if not (listed := element(self._list).search(self._markup, start, end)):
            end -= len(self._space_before(end))
            return end, end, f"{outer}<{self._list}>{inside}{outer}</{self._list}>"
        if listed[3] is None:
            return listed.end() - len("/>"), listed.end(), f">{inside}{outer}</{self._list}>"
        return listed.start(3), listed.start(3), inside

    def _space_before(self, at: int) -> str:
        before = self._markup[max(0, at - 200) : at]
        return before[len(before.rstrip()) :]

    def _with(self, opinion: str, name: str, value: str | None) -> str:
        """With an attribute set, or without it."""
        found = find_attribute(opinion, name)
        if value is None:
            return opinion.replace(found[0], "", 1) if found else opinion
        mark = found[1] if found else '"'
        value = escape(value, {mark: "&quot;" if mark == '"' else "&apos;"})
        value = "".join(one if can_hold(self._original, one) else f"&#{ord(one)};" for one in value)
        if found:
            return spliced(opinion, [(*found.span(2), value)])
        category = find_attribute(opinion, "category")
        assert category
        return spliced(opinion, [(category.end(), category.end(), f' {name}="{value}"')])


def _value(opinion: str, name: str) -> str | None:
    return as_name(unescape(attribute(opinion, name) or ""), name, "An opinion")
