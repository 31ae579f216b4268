"""Vectors on disk, by encoder and text.

A block is a file that never changes: the 64-bit hashes of some texts, then their vectors in float16. Its name holds
their number and the file's checksum. A process keeps only the hashes in memory, at 16 bytes a text.
"""

import os
import threading
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from topiclens.arrays import Floats, Ints, run_starts
from topiclens.errors import TopicLensError
from topiclens.files import IN_USE_SECONDS, make_private_folder, most_cache_bytes, whole_file

_FORMAT = 1  # raise it when the same encoder would give a text another vector
_KEY, _VALUE = np.dtype("<u8"), np.dtype("<f2")
_SUFFIX = ".vectors"


def cache_home() -> Path:
    given = os.environ.get("TOPICLENS_VECTORS")
    return Path(given).expanduser().absolute() if given else user_cache_path("topiclens", appauthor=False) / "vectors"


def cache_of(home: Path, identity: str) -> "VectorCache":
    return VectorCache(home / f"{_FORMAT}-{blake2b(identity.encode(), digest_size=12).hexdigest()}")


def all_caches() -> list["VectorCache"]:
    """Those of every encoder that has any vectors."""
    return [VectorCache(folder) for folder in {path.parent for path in cache_home().glob(f"*/*{_SUFFIX}")}]


def keys_of(texts: Sequence[str]) -> Ints:
    digests = (blake2b(text.encode("utf-8", "surrogatepass"), digest_size=_KEY.itemsize).digest() for text in texts)
    return np.fromiter(digests, dtype="S8", count=len(texts)).view(_KEY)


class _Index(NamedTuple):
    blocks: list[str]
    keys: Ints
    """Sorted. `block` and `row` say where the vector of each is."""
    block: Ints
    row: Ints

    def places(self, keys: Ints) -> Ints:
        """Where each key is in `self.keys`, or -1."""
        places = np.full(len(keys), -1)
        if len(self.keys):
            order = np.argsort(keys)  # a search in order is several times as fast
            places[order] = np.searchsorted(self.keys, keys[order]).clip(max=len(self.keys) - 1)
            places[self.keys[places] != keys] = -1
        return places


class VectorCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._indexed: _Index | None = None
        self._indexing = threading.Lock()

    def blocks(self) -> set[str]:
        try:
            return {name for name in os.listdir(self.folder) if name.endswith(_SUFFIX)}  # noqa: PTH208 (for speed)
        except OSError:
            return set()

    def keys_in(self, blocks: Iterable[str]) -> Ints:
        return np.concatenate([np.empty(0, _KEY), *map(self._keys, blocks)])

    def absent(self, keys: Ints) -> Ints:
        """The first position of each different key that has no vector, in order."""
        lacking = np.flatnonzero(self._index().places(keys) < 0)
        return np.sort(lacking[np.unique(keys[lacking], return_index=True)[1]])

    def read(self, keys: Ints) -> Floats | None:
        """The vector of each key: (keys, dimensions). None if any is absent. Damaged blocks are deleted."""
        index = self._index()
        if ((places := index.places(keys)) < 0).any():
            return None
        blocks, rows = index.block[places], index.row[places]
        order = np.argsort(blocks, kind="stable")
        found, is_whole = None, True
        for own in np.split(order, run_starts(blocks[order])[1:-1]):
            if (vectors := self._vectors(index.blocks[blocks[own[0]]])) is None:
                is_whole = False
                continue
            if found is None:
                found = np.empty((len(keys), vectors.shape[1]), dtype=np.float16)
            found[own] = vectors[rows[own]]
        return found if is_whole else None

    @contextmanager
    def turn(self) -> Iterator[None]:
        """The sole right to encode, among threads and processes.

        Whoever is next holds a second lock, so that a long run lets a single sentence in between its blocks.
        """
        with ExitStack() as held:
            try:
                make_private_folder(self.folder)  # vectors give away much of their text
                with FileLock(self.folder / "next"):
                    held.enter_context(FileLock(self.folder / "lock"))
            except OSError as error:
                raise TopicLensError(
                    f"Cannot keep vectors in {self.folder.parent}: {error.strerror or error}. "
                    "Set TOPICLENS_VECTORS to another folder."
                ) from error
            yield

    def add(self, keys: Ints, vectors: Floats) -> str:
        """Store a block, and return its name."""
        content = keys.astype(_KEY).tobytes() + vectors.astype(_VALUE).tobytes()
        name = f"{len(keys)}-{zlib.crc32(content)}-{uuid.uuid4().hex}{_SUFFIX}"
        with whole_file(self.folder / name) as file:
            file.write(content)
        return name

    def forget(self, keys: Ints) -> None:
        """Remove these vectors. The others of their blocks move to new blocks."""
        with self.turn():
            for partial in self.folder.glob(".*.partial"):
                _delete(partial)
            index = self._index()
            for block in [index.blocks[at] for at in np.unique(index.block[np.isin(index.keys, keys)])]:
                own, vectors = self._keys(block), self._vectors(block)
                _delete(self.folder / block)
                if vectors is not None and (stays := ~np.isin(own, keys)).any():
                    with suppress(TopicLensError):  # on a full disk, they are encoded again when they are needed
                        self.add(own[stays], vectors[stays])

    def trim(self, keeping: Ints) -> None:
        """Hold all encoders' blocks to the limit. The least recently used go, but none in use or with these keys."""
        files = []
        for path in [*self.folder.parent.glob(f"*/*{_SUFFIX}"), *self.folder.glob(".*.partial")]:
            with suppress(OSError):  # another process may be trimming too
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        if (excess := sum(size for _, size, _ in files) - most_cache_bytes()) <= 0:
            return
        index = self._index()
        places = index.places(keeping)
        kept = {index.blocks[block] for block in np.unique(index.block[places[places >= 0]])}
        for used, size, path in sorted(files):
            if excess <= 0 or used > time.time() - IN_USE_SECONDS:
                return
            if path.name not in kept:
                _delete(path)
                excess -= size

    def _index(self) -> _Index:
        with self._indexing:
            blocks = sorted(self.blocks())
            if self._indexed is None or self._indexed.blocks != blocks:
                each = [self._keys(block) for block in blocks]
                keys = np.concatenate([np.empty(0, _KEY), *each])
                block = np.repeat(np.arange(len(each), dtype=np.int32), [len(own) for own in each])
                row = np.concatenate([np.empty(0, np.int32), *(np.arange(len(own), dtype=np.int32) for own in each)])
                order = np.argsort(keys)
                self._indexed = _Index(blocks, keys[order], block[order], row[order])
            return self._indexed

    def _keys(self, block: str) -> Ints:
        try:
            count = int(block.split("-")[0])
            with (self.folder / block).open("rb") as file:
                return np.frombuffer(file.read(count * _KEY.itemsize), _KEY, count)
        except (OSError, ValueError):
            _delete(self.folder / block)
            return np.empty(0, _KEY)

    def _vectors(self, block: str) -> Floats | None:
        path = self.folder / block
        with suppress(OSError, ValueError):
            count, checksum = map(int, block.split("-")[:2])
            if zlib.crc32(content := path.read_bytes()) == checksum:
                with suppress(OSError):  # a read-only cache still serves
                    os.utime(path)
                return np.frombuffer(content, _VALUE, offset=count * _KEY.itemsize).reshape(count, -1)
        _delete(path)
        return None


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
