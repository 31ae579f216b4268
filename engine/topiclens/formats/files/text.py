"""From bytes to text, and from text to lines."""

import codecs
import re
from collections.abc import Iterator

import chardet

from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context

# Unicode, and what Windows and old Macs save in. Given a free choice, chardet picks rare encodings for short files.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "big5", "gb18030", "mac_roman"),
    *(f"cp{page}" for page in (874, 932, 949, 1250, 1251, 1252, 1253, 1254, 1255, 1256)),
]
_FENCE = re.compile(r"(\s*)```\w*[ \t]*(?=[\r\n])")
QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def encoding_of(content: bytes) -> str | None:
    """None if it is not text."""
    # chardet would take these for signs of a binary file: Ctrl-Z ends old DOS files, and Escape starts a colour code.
    content = content.removesuffix(b"\x1a").replace(b"\x1b", b" ")
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1, prefer_superset=True)
    if found["encoding"] is None:
        return None
    encoding = codecs.lookup(found["encoding"]).name.removesuffix("-sig")
    return "utf-8" if content.isascii() and not encoding.startswith("utf-") else encoding  # it is that just as much


def decode(source: Source, encoding: str, context: Context) -> None:
    """Fill in the text of a source. Line ends stay as they are."""
    if context.options.encoding:
        _store(source, _strictly(source, encoding), context)
        return
    text = source.content.decode(encoding, "replace")
    if not encoding.startswith("utf-"):
        context.warn(f"not UTF-8, so read as {encoding}. If letters look wrong, choose the encoding.", source.name)
    elif "\ufffd" in text and text.count("\ufffd") > source.content.count("\ufffd".encode(encoding)[-2:]):
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        context.warn(f"bytes that are not {encoding}, unlike the rest, were read as \ufffd.", source.line(line))
    _store(source, text, context)


def unix_text(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside their lines."""
    return enumerate(unix_text(text).split("\n"), start=1)


def unquoted(cell: str) -> str:
    """Without the quoting that a spreadsheet gives to a whole cell."""
    return match[1].replace('""', '"') if (match := QUOTED.fullmatch(cell)) else cell


def first_lines(text: str, count: int = 40) -> list[str]:
    """The first lines that hold more than separators."""
    lines = unix_text(text[:30_000].lstrip()).split("\n", 3 * count)[: 3 * count]
    return [line for line in lines if line.strip(' \t,;"')][:count]


def repair(text: str, place: str, context: Context) -> str:
    """Replace what no database or browser takes, one character for one, so that offsets hold."""
    if "\0" in text:
        context.warn("NUL characters were read as spaces.", place)
        text = text.replace("\0", " ")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            context.warn("half of a character, such as a cut emoji, was read as \ufffd.", place)
            text = _SURROGATE.sub("\ufffd", text)
    return text


def _strictly(source: Source, encoding: str) -> str:
    try:
        return source.content.decode(encoding)
    except UnicodeDecodeError as error:
        line = source.content[: error.start].count(b"\n") + 1
        raise TopicLensError(f"{source.line(line)}: this is not valid {encoding}. Choose another encoding.") from error
    except (LookupError, ValueError) as error:
        raise TopicLensError(f"There is no text encoding called {encoding!r}. Try utf-8, utf-16 or cp1252.") from error


def _store(source: Source, text: str, context: Context) -> None:
    # Files that were joined end to end have a byte-order mark at each joint. Ctrl-Z ends old DOS files.
    text = repair(text, source.name, context).lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")
    if (fence := _FENCE.match(text)) and (body := text.rstrip()).endswith("```"):
        text = fence[1] + body[fence.end() : -3]
    source.text, source.content = text, b""
