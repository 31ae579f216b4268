"""What span offsets count. Tools disagree, and their files do not say."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from topiclens.errors import TopicLensError
from topiclens.formats.options import OFFSET_UNITS, Context
from topiclens.formats.records import as_integer, as_name, shown, tidy_text
from topiclens.formats.tools.spans import Span


class Mark(NamedTuple):
    """A span as a tool wrote it, with the tool's copy of the covered text if there is one."""

    start: int
    end: int
    topic: str
    copy: str | None

    @classmethod
    def of(cls, start: Any, end: Any, topic: Any, copy: Any, place: str) -> "Mark":
        first, last = as_integer(start, "a span's start", place), as_integer(end, "a span's end", place)
        if (name := as_name(topic, "a span's label", place)) is None:
            raise TopicLensError(f"{place}: the span {first}–{last} has no label.")
        return cls(first, last, name, copy if isinstance(copy, str) and copy else None)


def utf16_offsets(text: str) -> Sequence[int]:
    """The offset in UTF-16 units of each offset in code points."""
    if text.isascii() or max(text) <= "\uffff":
        return range(len(text) + 1)
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def resolve(text: str, marks: list[Mark], usual: str, place: str, context: Context, sure: bool = False) -> list[Span]:
    """`marks` in code points. The tool's `usual` unit holds unless it fits badly and another fits perfectly."""
    if not marks:
        return []
    chosen = context.options.offsets or (usual if sure else None)
    same_in_all = text.isascii() and "\r\n" not in text
    units = [chosen or usual] if chosen or same_in_all else dict.fromkeys([usual, *OFFSET_UNITS])
    readings = {unit: _in_code_points(text, marks, unit) for unit in units}
    unit = next(iter(readings))
    if len(readings) > 1:
        fitting = (unit for unit, spans in readings.items() if all(map(_fits, [text] * len(marks), marks, spans)))
        possible = (unit for unit, spans in readings.items() if None not in spans and unit != "graphemes")
        unit = next(fitting, None) or next(possible, usual)
        changed = unit != usual or readings["code-points"] != readings["utf-16"]
        if changed and not all(mark.copy for mark in marks):
            context.warn(
                f"offsets were read as {OFFSET_UNITS[unit]}; another unit would change a span. "
                "If spans look shifted, choose the unit.",
                place,
            )
    spans = [_checked(text, mark, span, place, context) for mark, span in zip(marks, readings[unit], strict=True)]
    if not chosen and unit != "graphemes" and not all(mark.copy for mark in marks):
        warn_if_shifted(text, spans, place, context)
    return spans


def warn_if_shifted(text: str, spans: Sequence[Sequence[Any]], place: str, context: Context) -> None:
    """Notice a text that was padded, or had its accents taken apart, after its spans were counted."""
    earlier = unicodedata.normalize("NFC", text.lstrip())
    if earlier == text:
        return
    plain = [Span(*span) for span in spans]
    if all(span.end <= len(earlier) and _on_whole_words(earlier, span) for span in plain) and not all(
        _same(text[start:end], earlier[start:end]) for start, end, _ in plain
    ):
        context.warn(
            "spans may be shifted. Their offsets also fit the text without its leading space or separate accents.",
            place,
        )


def _in_code_points(text: str, marks: list[Mark], unit: str) -> list[Span | None]:
    """None for a span that is empty, lies outside the text, or cuts a character in two."""
    points: Sequence[int | None] = range(len(text) + 1)
    if unit == "graphemes":
        points = [0, *(cluster.end() for cluster in regex.finditer(r"\X", text))]
    elif unit == "utf-16" and (units := utf16_offsets(text))[-1] > len(text):
        point_at = {offset: point for point, offset in enumerate(units)}
        points = [point_at.get(offset) for offset in range(units[-1] + 1)]
    spans: list[Span | None] = []
    for mark in marks:
        start, end = (
            (points[mark.start], points[mark.end]) if 0 <= mark.start < mark.end < len(points) else (None, None)
        )
        spans.append(None if start is None or end is None else Span(start, end, mark.topic))
    return spans


def _fits(text: str, mark: Mark, span: Span | None) -> bool:
    if span is None:
        return False
    piece = text[span.start : span.end]
    if mark.copy:
        return piece == mark.copy or (piece == piece.strip() and _same(piece, mark.copy))
    return _on_whole_words(text, span)


def _on_whole_words(text: str, span: Span) -> bool:
    piece = text[span.start : span.end]
    return piece == piece.strip() and not _cuts_a_word(text, span)


def _cuts_a_word(text: str, span: Span) -> bool:
    # Scripts from Thai onwards mostly put no space between words, so there any edge will do.
    pairs = (text[edge - 1 : edge + 1] for edge in (span.start, span.end) if 0 < edge < len(text))
    return any(pair.isalnum() and max(pair) < "\u0e00" for pair in pairs)


def _same(piece: str, copy: str) -> bool:
    # Label Studio spells a line break in its copy as a backslash and an n.
    first, second = (tidy_text(text.replace("\\n", " ")).split() for text in (piece, copy))
    return first == second


def _checked(text: str, mark: Mark, span: Span | None, place: str, context: Context) -> Span:
    where = f"{place}: the span {mark.start}–{mark.end}"
    if span is None:
        raise TopicLensError(f"{where} is empty, cuts a character or lies outside its text of {len(text)} characters.")
    piece = text[span.start : span.end]
    if mark.copy is None and _cuts_a_word(text, span):
        context.warn("a span starts or ends inside a word. Its offsets may be shifted.", place)
    if mark.copy is None or piece == mark.copy or _same(piece, mark.copy):
        return span
    if text.count(mark.copy) != 1:
        raise TopicLensError(f"{where} covers {shown(piece)}, but says that it covers {shown(mark.copy)}.")
    context.warn("a span's offsets missed its own copy of the text, so it was moved to that text.", place)
    start = text.index(mark.copy)
    return Span(start, start + len(mark.copy), mark.topic)
