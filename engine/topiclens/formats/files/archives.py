"""Archives, opened in memory. No entry is ever written to disk, so its name cannot do harm."""

import gzip
import io
import stat
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias

from topiclens.errors import TopicLensError
from topiclens.formats import limits

Entry: TypeAlias = tuple[str, bytes]


class Allowance:
    """The files and bytes that one import may still take."""

    def __init__(self, size: int, what: str) -> None:
        self.size, self.left, self.files, self.what = size, size, 0, what

    @classmethod
    def for_unpacking(cls, packed: int) -> "Allowance":
        size = min(limits.BYTES, max(limits.ANY_RATIO_BYTES, packed * limits.PACKING_RATIO))
        return cls(size, "unpacks to")

    def take(self, name: str, size: int, files: int = 0) -> None:
        self.left -= size
        self.files += files
        if self.left < 0:
            raise TopicLensError(f"{name} {self.what} more than the limit of {self.size / 1e6:,.0f} MB.")
        if self.files > limits.FILES:
            raise TopicLensError(f"{name} holds more than the limit of {limits.FILES:,} files.")


def is_workbook(content: bytes) -> bool:
    """Whether `content`, which `unpack` has passed, is a zip file: it leaves only workbooks packed."""
    return content.startswith(b"PK\x03\x04")


def unpack(name: str, content: bytes, allowance: Allowance) -> list[Entry] | None:
    """The files in an archive, named below it, or None if `content` is not an archive."""
    try:
        if content.startswith(b"\x1f\x8b"):
            return [(name[:-3] if name.lower().endswith(".gz") else name, _gunzip(name, content, allowance))]
        if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            entries = _unzip(name, content, allowance)
        elif content.startswith(b"7z\xbc\xaf\x27\x1c"):
            entries = _un7z(name, content, allowance)
        elif content[257:263] == b"ustar\0" or content[257:265] == b"ustar  \0":
            entries = list(_untar(name, content, allowance))
        else:
            return None
    except TopicLensError:
        raise
    except Exception as error:  # The libraries raise a dozen unrelated kinds on damaged input.
        raise TopicLensError(f"{name} cannot be unpacked: it is damaged, cut short or needs a password.") from error
    return None if entries is None else [(f"{name}/{inner}", data) for inner, data in entries]


def pack(entries: Iterable[Entry]) -> bytes:
    """A zip file whose bytes depend on nothing but `entries`."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries:
            info = zipfile.ZipInfo(name)
            info.create_system, info.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def _gunzip(name: str, content: bytes, allowance: Allowance) -> bytes:
    # gzip does not state its size, so anything large is first measured, without being kept.
    chunks, size = [], 0
    with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
        while chunk := file.read(1 << 20):
            allowance.take(name, len(chunk))
            if (size := size + len(chunk)) <= limits.ANY_RATIO_BYTES:
                chunks.append(chunk)
    return b"".join(chunks) if size <= limits.ANY_RATIO_BYTES else gzip.decompress(content)


def _unzip(name: str, content: bytes, allowance: Allowance) -> list[Entry] | None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        infos = archive.infolist()
        allowance.take(name, sum(info.file_size for info in infos), len(infos))
        # zipfile cannot bound what the other methods put out.
        if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in infos):
            raise TopicLensError(f"{name} has a password or an unusual compression method. Unpack it first.")
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            return None
        if names & {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}:
            raise TopicLensError(f"{name} is a kind of office file that is not read. Save it as .xlsx, CSV or text.")
        entries = []
        for info in infos:
            if not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16):
                with archive.open(info) as file:
                    entries.append((_zip_name(info), file.read(info.file_size + 1)))
        return entries


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & 0x800:
        # macOS writes UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _un7z(name: str, content: bytes, allowance: Allowance) -> list[Entry]:
    import py7zr
    from py7zr.io import BytesIOFactory

    with py7zr.SevenZipFile(io.BytesIO(content)) as archive:
        members = list(archive.files)
        allowance.take(name, sum(member.uncompressed or 0 for member in members), len(members))
        links = {member.filename for member in members if member.is_symlink}
        factory = BytesIOFactory(limits.BYTES)
        archive.extractall(factory=factory)
    entries = []
    for inner, product in factory.products.items():
        if inner not in links:
            product.seek(0)
            entries.append((inner, product.read()))
    return entries


def _untar(name: str, content: bytes, allowance: Allowance) -> Iterator[Entry]:
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:", encoding="utf-8", errors="replace") as archive:
        for member in archive:
            # The tar file's own bytes are paid for; only a sparse file is larger than its place in it.
            allowance.take(name, member.size if member.issparse() else 0, 1)
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file.read()
