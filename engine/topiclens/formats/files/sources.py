"""The files of one import, gathered from a path or from uploads, with archives opened."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from topiclens.errors import TopicLensError
from topiclens.formats import limits
from topiclens.formats.files.archives import Allowance, Entry, unpack

_SYSTEM_FILE = re.compile(r"(?:^|/)(?:\.(?!\.?/)|__MACOSX/|~\$|thumbs\.db$|desktop\.ini$)|~$", re.IGNORECASE)
_NOTES = re.compile(r"(?:^|/)(?:readme|licen[sc]e|copying|changelog)(?:\.\w+)?$", re.IGNORECASE)
_EXTENSION = re.compile(r"(?<=[^/])\.(?:txt|text|md|dat|csv|tsv|tab|xlsx|jsonl?|ndjson|conll)$", re.IGNORECASE)


@dataclass
class Source:
    """One file.

    Attributes:
        name: For messages; never opened as a path.
        id: Its name without folder and extension, or with as much of them as tells it from the other files.
        content: Its bytes, until they are decoded into `text`.
    """

    name: str
    id: str
    content: bytes
    text: str = ""

    @property
    def extension(self) -> str:
        return match[0].lower() if (match := _EXTENSION.search(self.name)) else ""

    def line(self, number: int) -> str:
        return f"{self.name}, line {number}"


def files_at(path: Path) -> list[Entry]:
    allowance = Allowance(limits.BYTES, "holds")
    try:
        found = []
        for file in _walk(path) if path.is_dir() else [path]:
            allowance.take(str(path), file.stat().st_size, 1)
            found.append(file)
        folder = path if path.is_dir() else path.parent
        return [(os.fsencode(file.relative_to(folder)).decode(errors="replace"), _read(file)) for file in found]
    except OSError as error:
        raise TopicLensError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from error
    except ValueError as error:
        raise TopicLensError(f"Cannot read {str(path)!r}: that is not a file name.") from error


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if not _SYSTEM_FILE.search(path.name):
            if path.is_file():
                yield path
            elif path.is_dir() and not path.is_symlink():
                yield from _walk(path)


def _read(path: Path) -> bytes:
    if path.is_file():
        return path.read_bytes()
    # A pipe has no size to check beforehand.
    allowance, chunks = Allowance(limits.BYTES, "holds"), []
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            allowance.take(str(path), len(chunk))
            chunks.append(chunk)
    return b"".join(chunks)


def gather(files: list[Entry], title: str) -> list[Source]:
    """The files that hold data, in natural order, however they were packed or listed."""
    size = sum(len(content) for _, content in files)
    Allowance(limits.BYTES, "holds").take(title, size, len(files))
    entries = list(_open(files, Allowance.for_unpacking(size), 0))
    entries = [entry for entry in entries if not _NOTES.search(entry[0])] or entries
    entries.sort(key=lambda entry: (natural_order(_EXTENSION.sub("", entry[0])), entry))
    ids = _ids([name for name, _ in entries])
    return [Source(name, id_, content) for (name, content), id_ in zip(entries, ids, strict=True)]


def natural_order(name: str) -> list[tuple[str, int, str]]:
    """A sort key that puts r2 before r10."""
    parts = re.findall(r"([^0-9]*)0*([0-9]*)", name)
    return [(letters, len(digits), digits) for letters, digits in parts]


def _open(files: list[Entry], allowance: Allowance, depth: int) -> Iterable[Entry]:
    for given, content in files:
        name = unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\ud800-\udfff]", "_", given)).replace("\\", "/")
        if len(files) > 1 and _SYSTEM_FILE.search(name):
            continue
        if (entries := unpack(name, content, allowance)) is None:
            yield name, content
        elif depth == limits.ARCHIVE_DEPTH:
            raise TopicLensError(f"{name}: archives are nested deeper than the limit of {limits.ARCHIVE_DEPTH}.")
        else:
            yield from _open(entries, allowance, depth + 1)


def _ids(names: list[str]) -> list[str]:
    paths = [_EXTENSION.sub("", name).split("/") for name in names]
    stems = Counter(path[-1] for path in paths)
    shared = len(os.path.commonprefix([path[:-1] for path in paths]))  # noqa: RUF071 (these are lists of parts)
    return [path[-1] if stems[path[-1]] == 1 else "/".join(path[shared:]) for path in paths]
