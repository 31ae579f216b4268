"""The demo's scratch copies of a corpus: one for each visitor, limited in size, lifetime and number."""

import secrets
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import watched
from topiclens.jobs import cache
from topiclens.project.corpora import corpora_of
from topiclens.store.backup import back_up, make_separate
from topiclens.store.trainings import recent_digests, trainings
from topiclens.store.workspace import Workspace

_PREFIX = "topiclens-demo-"
_STAGED = "staged"
"""A file that marks a folder which its server has yet to take over."""
_LONGEST_HANDOVER = 3600  # seconds


class DemoFullError(TopicLensError):
    """Every place is in use."""


@dataclass(frozen=True)
class Limits:
    visitors: int = 50
    bytes: int = 8_000_000
    """What a visitor may add to their copy."""
    all_bytes: int = 1_000_000_000
    """For all copies together, so a large corpus has fewer places. There are always two."""
    lifetime: float = 2 * 3600
    idle: float = 5 * 60
    """A copy that has had no page open for this long gives way to a new visitor."""


@dataclass
class _Copy:
    workspace: Workspace
    made: float
    last_seen: float | None = None
    """None until its key comes back. A crawler's never does."""


def stage(corpus: Corpus, name: str) -> str:
    """Store a corpus for a demo that is about to start, and return the handle that `ScratchCopies` takes.

    The imported file is not kept, since it may hold more than pages show.
    """
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    with watched(folder), ExitStack() as on_failure:
        on_failure.callback(shutil.rmtree, folder, ignore_errors=True)
        (folder / _STAGED).touch()
        Workspace(folder / "template").import_corpus(corpus, name)
        on_failure.pop_all()
    return folder.name.removeprefix(_PREFIX)


class ScratchCopies:
    """Everything is in one temporary folder. The copies share a cache, so results are made once for all."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic, staged: str = "") -> None:
        """Of the corpus that was `staged`, or else of the sample."""
        self.limits, self._clock = limits, clock
        _remove_abandoned()
        self.folder = (_staged_folder(staged) if staged else Path(tempfile.mkdtemp(prefix=_PREFIX))).resolve()
        self._in_use = ExitStack()
        self._in_use.enter_context(watched(self.folder))
        self._in_use.enter_context(FileLock(self.folder / "lock", thread_local=False))
        (self.folder / _STAGED).unlink(missing_ok=True)
        self.template = Workspace(self.folder / "template", self.folder / "cache")
        self.ledger = self.template.ledger(corpora_of(self.template)[0].id)
        self.training = trainings(self.ledger)[0]
        self._most_bytes = self.template.database.path.stat().st_size + limits.bytes
        self.places = min(limits.visitors, max(limits.all_bytes // self._most_bytes, 2))
        self._copies: dict[str, _Copy] = {}
        self._lock = threading.Lock()

    def admit(self) -> str:
        """Make a copy, and return the secret key that finds it."""
        with self._lock:
            self._remove_expired()
            if len(self._copies) >= self.places:
                self._remove(self._least_missed())
            folder = self.folder / uuid.uuid4().hex
            back_up(self.template.database, folder)
            workspace = Workspace(folder, self.template.cache)
            make_separate(workspace.database)
            workspace.database.most_bytes = self._most_bytes
            workspace.share(self.ledger)
            key = secrets.token_hex(20)
            self._copies[key] = _Copy(workspace, self._clock())
            return key

    def find(self, key: str) -> Workspace | None:
        if (copy := self._copies.get(key)) is None or self._has_expired(copy):
            return None
        copy.last_seen = self._clock()
        return copy.workspace

    def sweep(self) -> None:
        """Delete the copies whose time is up, and the results that no copy uses any more."""
        results = cache.corpus_folder(self.template, self.ledger.version.content_hash)
        folders = [path for path in results.glob("*") if path.is_dir()]  # first: a newer one may be for a retraining
        with self._lock:
            self._remove_expired()
            wanted = {self.training.digest, cache.ENCODING}
            for copy in self._copies.values():
                with suppress(TopicLensError):
                    wanted |= recent_digests(copy.workspace.database)
        for folder in folders:
            if folder.name not in wanted:
                shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._in_use.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _least_missed(self) -> str:
        longest_ago = self._clock() - self.limits.idle
        last_seen = {key: copy.last_seen for key, copy in self._copies.items() if copy.last_seen is not None}
        unclaimed = [key for key in self._copies if key not in last_seen]
        if unclaimed:
            return unclaimed[0]
        if last_seen[key := min(last_seen, key=last_seen.__getitem__)] > longest_ago:
            raise DemoFullError(f"All {self.places} places are in use. Try again in a few minutes.")
        return key

    def _has_expired(self, copy: _Copy) -> bool:
        return self._clock() - copy.made > self.limits.lifetime

    def _remove_expired(self) -> None:
        for key in [key for key, copy in self._copies.items() if self._has_expired(copy)]:
            self._remove(key)

    def _remove(self, key: str) -> None:
        shutil.rmtree(self._copies.pop(key).workspace.folder, ignore_errors=True)


def _staged_folder(handle: str) -> Path:
    """The demo deletes its folder when it ends, so it takes over none that `stage` has not made."""
    folder = Path(tempfile.gettempdir(), _PREFIX + Path(handle).name)
    if not (folder / _STAGED).is_file():
        raise TopicLensError("The demo's corpus is gone. Start it again with: topiclens app CORPUS --demo")
    return folder


def _awaits_its_server(folder: Path) -> bool:
    mark = folder / _STAGED
    return mark.exists() and time.time() - mark.stat().st_mtime < _LONGEST_HANDOVER


def _remove_abandoned() -> None:
    """What a demo left behind in a power cut. One that still runs holds its lock, taken before its template."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # also the lock's Timeout, and another user's folder
            if not folder.is_symlink() and (folder / "template").is_dir() and not _awaits_its_server(folder):
                with FileLock(folder / "lock", timeout=0):
                    pass
                shutil.rmtree(folder)
