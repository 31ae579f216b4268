"""Texts to vectors: from the cache where it has them, and from the network where it does not."""

import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from topiclens.arrays import Floats, Ints, Progress
from topiclens.encoder.sources import Source, source_named
from topiclens.encoder.vector_cache import VectorCache, cache_home, cache_of, keys_of
from topiclens.errors import TopicLensError

if TYPE_CHECKING:
    from topiclens.encoder.network import Network

_CANNOT_RUN = "The sentence encoder cannot run on this machine"
NO_RUNTIME = f"{_CANNOT_RUN}, which lacks onnxruntime. If there is one for your system, pip install onnxruntime."

_BLOCK = 1024  # about a second of encoding, which is all that an interruption loses
_MOST_ROUNDS = 3
_SAMPLED_TEXTS = 500
_MOST_IN_MEMORY = 50_000  # 40 MB of the default's vectors

_open: dict[tuple[str, Path], "Encoder"] = {}
_opening = threading.Lock()


def has_runtime() -> bool:
    return find_spec("onnxruntime") is not None


def open_encoder(name: str) -> "Encoder":
    """The process's one encoder of that name: "default", a hub repository or a folder. It downloads nothing yet."""
    source, home = source_named(name), cache_home()
    with _opening:
        return _open.setdefault((source.name, home), Encoder(source, home))


class Encoder:
    """Safe to share between threads. One from the hub is downloaded when it is first needed.

    Attributes:
        name: What `open_encoder` takes to find it again, from any working directory.
        stores: Whether new vectors go to the cache. The server turns it off: what it encodes by itself, such as pasted
            text, is in no corpus, so no delete would find its vectors.
    """

    stores = True

    def __init__(self, source: Source, home: Path) -> None:
        self.name, self._source, self._home = source.name, source, home
        self._lock = threading.RLock()
        self._loaded: Network | None = None
        self._cached: VectorCache | None = None
        self._in_memory: dict[int, Floats] = {}

    @property
    def identity(self) -> str:
        """The repository and its revision, or a hash of a folder's files. Equal identities give equal vectors."""
        return self._source.identity()

    @property
    def is_downloaded(self) -> bool:
        return self._source.local_files() is not None

    @property
    def network_file(self) -> Path:
        return self._source.files().network

    def load(self, progress: Progress | None = None, is_optional: bool = False) -> None:
        """Download it if need be, and check that it is an encoder. `progress` is of the download."""
        self._network(progress, is_optional)

    def require_cache(self) -> None:
        """Fail now if no vector can be stored."""
        with self._cache().turn():
            pass

    def missing(self, texts: Sequence[str]) -> int:
        """How many different texts would have to be encoded."""
        return len(self._cache().absent(keys_of(texts)))

    def encode(self, texts: Sequence[str], progress: Progress | None = None) -> None:
        """Put the vectors of `texts` in the cache, without holding them all in memory."""
        self._encode(texts, keys_of(texts), progress)

    def vectors(self, texts: Sequence[str], progress: Progress | None = None) -> Floats:
        """A row of unit length for each text: (texts, dimensions), in float16."""
        if not len(texts):
            return np.empty((0, self._network().dimensions), dtype=np.float16)
        keys, cache = keys_of(texts), self._cache()
        for _ in range(_MOST_ROUNDS):  # reading finds damaged blocks, whose texts are then encoded again
            if (found := cache.read(keys)) is not None:
                if progress:
                    progress(1)
                return found
            if self.stores:
                self._encode(texts, keys, progress)
            elif (found := self._without_storing(texts, keys)) is not None:
                return found
        raise TopicLensError(f"Vectors keep vanishing from {cache.folder}. Check that nothing else empties it.")

    def unread_share(self, texts: Sequence[str]) -> float:
        """The share of texts that are mostly outside its vocabulary, in an even sample. Their vectors say little."""
        sample, network = texts[:: max(1, len(texts) // _SAMPLED_TEXTS)], self._network()
        return sum(not network.can_read(text) for text in sample) / max(1, len(sample))

    def _without_storing(self, texts: Sequence[str], keys: Ints) -> Floats | None:
        """None if a block turns out to be damaged."""
        cache, network, known = self._cache(), self._network(), self._in_memory
        absent = cache.absent(keys)
        new = [at for at in absent.tolist() if int(keys[at]) not in known]
        if new:
            known.update(zip(keys[new].tolist(), network.vectors([texts[at] for at in new]), strict=True))
        if len(known) > _MOST_IN_MEMORY:
            self._in_memory = {}
        found = np.empty((len(keys), network.dimensions), dtype=np.float16)
        is_absent = np.isin(keys, keys[absent])
        for at in np.flatnonzero(is_absent).tolist():
            found[at] = known[int(keys[at])]
        if not is_absent.all():
            if (stored := cache.read(keys[~is_absent])) is None:
                return None
            found[~is_absent] = stored
        return found

    def _encode(self, texts: Sequence[str], keys: Ints, progress: Progress | None) -> None:
        cache = self._cache()
        seen = cache.blocks()
        waiting = cache.absent(keys)
        total = len(waiting)
        while len(waiting):
            network = self._network()
            with cache.turn():
                if others := cache.blocks() - seen:
                    seen |= others
                    waiting = waiting[~np.isin(keys[waiting], cache.keys_in(others))]
                now, waiting = waiting[:_BLOCK], waiting[_BLOCK:]
                if len(now):
                    seen.add(cache.add(keys[now], network.vectors([texts[at] for at in now.tolist()])))
            if progress:
                progress(1 - len(waiting) / total)
        if total:
            cache.trim(keeping=keys)

    def _network(self, progress: Progress | None = None, is_optional: bool = False) -> "Network":
        try:  # before any download
            from topiclens.encoder.network import Network
        except ImportError as error:
            raise TopicLensError(NO_RUNTIME if error.name == "onnxruntime" else f"{_CANNOT_RUN}: {error}") from error

        with self._lock:
            if self._loaded is None:
                self._loaded = Network(self._source.files(progress, is_optional))
            return self._loaded

    def _cache(self) -> VectorCache:
        with self._lock:
            if self._cached is None:
                self._cached = cache_of(self._home, self.identity)
            return self._cached
