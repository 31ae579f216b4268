"""JSON objects from a file, whether they stand one a line, indented, or in an array."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats import limits, oversize
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import repair, unix_text
from topiclens.formats.options import Context
from topiclens.progress import advance

_BETWEEN = re.compile(r"(?:[\s,]+|(?://|#)[^\n]*)*+")
_NEEDS_REPAIR = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_LAST_COMMA = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|,(?=\s*+[\]}])')
_TOO_DEEP = f"values are nested deeper than the limit of {limits.JSON_DEPTH} levels."


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


# pandas writes NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, parse_float=_finite)


def objects(source: Source, context: Context) -> Iterator[tuple[str, Record]]:
    """Each object with its place in the file."""
    text = unix_text(source.text)
    line, counted, end, commas_removed = 1, 0, 0, False
    while (start := _skip(text, end)) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        place = source.line(line)
        advance(start / len(text))
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _NEEDS_REPAIR.search(text, start, end):
                value = repaired(value, place, context)
        except json.JSONDecodeError as error:
            if commas_removed:
                raise TopicLensError(_describe(error, source, line, start)) from error
            # A comma after the last item, as editing by hand leaves, can mean only one thing.
            text, commas_removed = _LAST_COMMA.sub(lambda match: match[1] or " ", text), True
            continue
        except ValueError as error:
            raise TopicLensError(f"{place}: a number has too many digits.") from error
        except RecursionError as error:
            raise TopicLensError(f"{place}: {_TOO_DEEP}") from error
        listed = isinstance(value, list)
        within = value if listed else isinstance(value, dict) and value.get("sentences")
        if isinstance(within, list) and len(within) > limits.SENTENCES:
            raise oversize.too_many_sentences(source.name)
        for number, item in enumerate(value if listed else [value], start=1):
            where = f"{source.name}, item {number}" if listed else place
            if not isinstance(item, dict):
                raise TopicLensError(f"{where}: expected a JSON object, in curly brackets.")
            yield where, item


def check_depth(value: Any, place: str, depth: int = 0) -> None:
    if isinstance(value, dict | list):
        if depth > limits.JSON_DEPTH:
            raise TopicLensError(f"{place}: {_TOO_DEEP}")
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, place, depth + 1)


def listed_objects(value: Any, what: str, place: str) -> list[Record]:
    """`value` as a list of objects; null is an empty one."""
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise TopicLensError(f'{place}: "{what}" must be a list of objects.')
    return value


def json_lines(records: Iterable[Record]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "".join([encode(record) + "\n" for record in records])
    # Many readers end a line at these three.
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").encode()


def _skip(text: str, start: int) -> int:
    gap = _BETWEEN.match(text, start)
    return gap.end() if gap else start


def _describe(error: json.JSONDecodeError, source: Source, line: int, start: int) -> str:
    text = error.doc
    before = text[start : error.pos].rstrip()
    # An object that lacks its end is noticed only where the next one begins, at the left margin.
    cut = error.lineno == line + 1 and error.colno == 1 and text[start] == "{" and len(before) > 1
    if cut or error.pos >= len(text) or text[error.pos] == "\n" or error.msg.startswith("Unterminated"):
        return f"{source.line(line + before.count(chr(10)))}: this is not valid JSON: the line is cut short."
    cause = error.msg.removesuffix(" at")
    return f"{source.line(error.lineno)}, column {error.colno}: this is not valid JSON ({cause})."


def repaired(value: Any, place: str, context: Context) -> Any:
    """`repair` for every text within a value."""
    if isinstance(value, str):
        return repair(value, place, context)
    if isinstance(value, list):
        return [repaired(item, place, context) for item in value]
    if isinstance(value, dict):
        return {repair(key, place, context): repaired(item, place, context) for key, item in value.items()}
    return value
