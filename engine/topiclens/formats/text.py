"""From bytes to text, and from text to lines."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator

from topiclens.errors import TopicLensError
from topiclens.formats.options import Context
from topiclens.formats.sources import Source

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Windows and old Macs save in. Given a free choice, the detector picks rare encodings for short files.
_LEGACY = [*(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 932, 949, 950)), "gb18030", "mac_roman"]
_WESTERN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
# What the wrong code page leaves inside a word: a symbol, or a capital with an accent.
_ODD = re.compile(r"(?<=[a-z])(?:[¡-¬¯-³¶¸¹¼-¿ˆ˜ƒ†‡‰](?=[a-z])|[À-ÖØ-ÞŠŒŽŸ])")
_FENCE = re.compile(r"(\s*)```\w*[ \t]*(?=[\r\n])")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def is_binary(content: bytes) -> bool:
    head = content[:4096]
    if _unicode_encoding(head) != "utf-8":
        return False
    signed = head.startswith((b"%PDF-", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"PAR1", b"{\\rtf", b"Rar!"))
    return signed or len(re.findall(rb"[\x01-\x08\x0e-\x19]", head)) > 2 + len(head) / 50


def decode(sources: list[Source], context: Context) -> str | None:
    """Fill in the text of each source, and return the commonest encoding. Line ends stay as they are."""
    used: Counter[str] = Counter()
    legacy = []
    for source in sources:
        encoding = context.options.encoding or _unicode_encoding(source.content)
        if context.options.encoding or encoding != "utf-8":
            _store(source, _strictly(source, encoding), context)
        elif (text := _as_utf8(source, context)) is not None:
            _store(source, text, context)
        else:
            legacy.append(source)
            continue
        used[encoding] += 1
    if not legacy:
        return used.most_common(1)[0][0] if used else None
    # One guess for all the files: it has more to go on, and they cannot disagree.
    encoding = _guess(legacy)
    for source in legacy:
        context.warn(f"not UTF-8, so read as {encoding}. If letters look wrong, choose the encoding.", source.name)
        _store(source, source.content.decode(encoding, "replace"), context)
    return encoding


def unix_text(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode separators inside their lines."""
    return enumerate(unix_text(text).split("\n"), start=1)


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


def _unicode_encoding(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    head = content[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 16 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _strictly(source: Source, encoding: str) -> str:
    try:
        return source.content.decode(encoding)
    except UnicodeDecodeError as error:
        line = source.content[: error.start].count(b"\n") + 1
        raise TopicLensError(f"{source.line(line)}: this is not valid {encoding}. Choose another encoding.") from error
    except (LookupError, ValueError) as error:
        raise TopicLensError(f"There is no text encoding called {encoding!r}. Try utf-8, utf-16 or cp1252.") from error


def _as_utf8(source: Source, context: Context) -> str | None:
    """The text, if it is UTF-8 apart from a few bytes pasted in from elsewhere."""
    try:
        return source.content.decode()
    except UnicodeDecodeError as error:
        line = source.content[: error.start].count(b"\n") + 1
    text = source.content.decode(errors="surrogateescape")
    stray = len(text) - len(source.content.decode(errors="ignore"))
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if sound < stray and not source.content.startswith(codecs.BOM_UTF8):
        return None
    context.warn("bytes that are not UTF-8, unlike the rest of the file, were read as cp1252.", source.line(line))
    return text.translate(_WESTERN)


def _guess(sources: list[Source]) -> str:
    from charset_normalizer import from_bytes

    lines = (line for source in sources[:200] for line in source.content[:1_000_000].splitlines())
    sample = b"\n".join([line for line in lines if not line.isascii()][:500]) or sources[0].content
    # Western text has its accents among plain letters; other scripts have whole words outside ASCII.
    western = sample.decode("cp1252", "replace")
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample)))
    if "\ufffd" not in western and not _ODD.search(western) and in_runs < sum(byte > 127 for byte in sample) / 4:
        return "cp1252"
    matches = from_bytes(sample, cp_isolation=_LEGACY, threshold=0.5, preemptive_behaviour=False)
    if (best := matches.best()) is None:
        return "cp1252"
    # The detector finds the Latin code pages about equally likely.
    close = [match for match in matches if match.chaos <= best.chaos + 0.02]
    chosen = min(close, key=lambda match: (len(_ODD.findall(str(match))), "cp1252" not in match.could_be_from_charset))
    return "cp1252" if "cp1252" in chosen.could_be_from_charset else chosen.encoding


def _store(source: Source, text: str, context: Context) -> None:
    # Files that were joined end to end have a byte-order mark at each joint. Ctrl-Z ends old DOS files.
    text = repair(text, source.name, context).lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")
    if (fence := _FENCE.match(text)) and (body := text.rstrip()).endswith("```"):
        text = fence[1] + body[fence.end() : -3]
    source.text, source.content = text, b""
