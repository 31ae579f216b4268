"""A text file's characters, from which its bytes come back as they were, byte-order mark and stray bytes included."""

import codecs
from collections.abc import Iterable

from topiclens.formats.options import Original

_BIG_ENDIAN = (codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def text_of(original: Original) -> str:
    return original.content.decode(_codec(original), "surrogateescape")


def can_hold(original: Original, text: str) -> bool:
    try:
        text.encode(_codec(original), "surrogateescape")
    except UnicodeEncodeError:
        return False
    return True


def bytes_of(original: Original, text: str) -> bytes:
    """In the file's encoding. Where that lacks a character, in UTF-8 with the mark that Excel needs."""
    if can_hold(original, text):
        return text.encode(_codec(original), "surrogateescape")
    return text.encode("utf-8-sig", "replace")


def spliced(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """With each edit's text from its start to its end. Edits that start at one place keep their order."""
    pieces, at = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[at:start], new]
        at = end
    return "".join([*pieces, text[at:]])


def _codec(original: Original) -> str:
    """One that neither drops nor adds a byte-order mark."""
    name = codecs.lookup(original.encoding or "utf-8").name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if original.content.startswith(_BIG_ENDIAN) else "-le")
    return "utf-8" if name == "ascii" else name
