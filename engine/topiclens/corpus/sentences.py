"""Split running text into sentences."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import regex

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_STOPLESS = r"[\p{Thai}\p{Lao}]"
# Ends of sentences that syntok does not know: it needs a Latin mark, a space, and no small letter after them.
_OTHER_STOP = regex.compile(
    r"(?:[[\p{Sentence_Terminal}།]--[.!?‼‽⁇⁈⁉․．﹒]]++"
    rf"|(?<={_UNSPACED})(?:[!?]++|[.．](?![.．A-Za-z\d]))"
    r"|(?<=\p{Georgian}{3})[.!?]++(?=\s))[」』）”’»\"')]*+",
    regex.V1,
)
# Thai and Lao have no full stop. A space parts their sentences, but also items and names, which are shorter.
_LONG_PHRASE = regex.compile(rf"{_STOPLESS}{{15}}(?<![ๆໆฯ]) (?={_STOPLESS}{{15}})")
_LIST_ITEM = re.compile(r"\s*+(?:[-*•–#]+|\d{1,2}[.)])\s")
_SHORT_LINE = 40
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_FACE = r"(?:[\u200d\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff]|(?:[:;=][-']?[()DPp/|]+|<3|\^_?\^)(?!\S))"
# An emoji or emoticon after the full stop belongs to the sentence that it comments on.
_FACES_AFTER_STOP = re.compile(rf"(?<=[.!?…])(?: ?{_FACE}){{1,20}}+(?=\s|$)")
# syntok misses a full stop that follows an emoji, but not one that follows a number.
_EMOJI = re.compile(r"[\u200d\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]{1,20}+(?=[.!?])")
# syntok takes quadratic time on an endless word, and no sentence ends inside one.
_LONG_RUN = re.compile(r"(?<!\S)(\S{50})(\S+)(\S{50})")


def sentence_offsets(text: str) -> list[tuple[int, int]]:
    """The half-open range of each sentence in `text`, without the space around it.

    Nothing but space and `<br>` is left out. That tag and a blank line always end a sentence.
    A single line break does so before a list item
    and after a heading, but not in wrapped text.
    """
    from syntok.segmenter import segment
    from syntok.tokenizer import Tokenizer

    # syntok sees a copy of the same length, without the CRs on which its offsets drift.
    text = _BREAK.sub(lambda tag: "\n\n".ljust(len(tag[0])), text)
    plain = text.replace("\r\n", " \n").replace("\r", "\n")
    starts = {0, len(text), *_line_starts(plain)}
    starts.update(match.end() for pattern in (_BLANK_LINE, *_scripts_stops(plain)) for match in pattern.finditer(plain))
    starts.update(faces.end() for faces in _FACES_AFTER_STOP.finditer(plain))
    plain = _FACES_AFTER_STOP.sub(lambda faces: " " * len(faces[0]), plain)
    plain = _LONG_RUN.sub(lambda run: run[1] + "x" * len(run[2]) + run[3], plain)
    plain = _EMOJI.sub(lambda emoji: "0" * len(emoji[0]), plain)
    tokenizer = Tokenizer(replace_not_contraction=False)
    for start, stop in itertools.pairwise(sorted(starts)):
        sentences = segment(tokenizer.tokenize(plain[start:stop]))
        starts.update(start + sentence[0].offset for sentence in sentences if sentence and sentence[0].value)
    pieces = ((start, text[start:stop]) for start, stop in itertools.pairwise(sorted(starts)))
    return [
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    ]


def split_sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_offsets(text)]


def _scripts_stops(text: str) -> tuple[Any, ...]:
    return () if text.isascii() else (_OTHER_STOP, _LONG_PHRASE)


def _line_starts(text: str) -> Iterator[int]:
    offset = 0
    for line, following in itertools.pairwise(text.split("\n")):
        offset += len(line) + 1
        heading = len(line.strip()) <= _SHORT_LINE and not line.rstrip().endswith(",")
        if _LIST_ITEM.match(following) or (heading and following.lstrip()[:1].isupper()):
            yield offset
