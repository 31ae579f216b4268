"""Cached files. Any of them can be made again, so one that cannot be read is thrown away."""

import hashlib
import json
import os
import shutil
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens
from topiclens.errors import TopicLensError
from topiclens.files import make_private_folder, whole_file
from topiclens.jobs.limit import mark_used, trim
from topiclens.store.trainings import recent_digests
from topiclens.store.workspace import Workspace

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

ENCODING = "encoding"
"""Among a corpus's folders for each training, the one for work that depends on none."""

_Loaded = TypeVar("_Loaded")
_Arrays = TypeVar("_Arrays", bound="DataclassInstance")


@lru_cache
def _engine_version() -> str:
    """A digest of the code that makes results, so that an upgrade never reads what older code cached."""
    digest = hashlib.sha256()
    package = Path(__file__).parents[1]
    for part in ("corpus", "encoder", "models", "analysis", "jobs"):
        for path in sorted((package / part).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def corpus_folder(workspace: Workspace, content_hash: str) -> Path:
    return workspace.cache / f"{content_hash[:24]}-{_engine_version()}"


def prune(workspace: Workspace) -> None:
    """Delete what was cached for corpora that are gone or replaced, by other code, or for old trainings.

    What is left is then held to the limit.
    """
    if workspace.cache.parent != workspace.folder:
        return  # it is shared, and other workspaces may want what this one does not
    wanted = {corpus_folder(workspace, stored.version.content_hash) for stored in workspace.corpora()}
    for folder in set(workspace.cache.glob("*-*")) - wanted:
        shutil.rmtree(folder, ignore_errors=True)
    recent = {ENCODING, *recent_digests(workspace.database)}
    for folder in workspace.cache.glob("*-*/*/"):
        if folder.is_dir() and folder.name not in recent:
            shutil.rmtree(folder, ignore_errors=True)
    trim(workspace.cache)


def save_arrays(arrays: "DataclassInstance", path: Path) -> None:
    with whole_file(path) as file:
        np.savez(file, allow_pickle=False, **{field.name: getattr(arrays, field.name) for field in fields(arrays)})


def load_arrays(kind: type[_Arrays], path: Path) -> _Arrays | None:
    """A dataclass of arrays as `save_arrays` wrote it, or None if it is not there."""
    return load(_array_reader(kind), path)


def load(read: Callable[[Path], _Loaded], path: Path) -> _Loaded | None:
    """`read(path)`, remembered while the file stays the same. None if it is missing or damaged."""
    try:
        loaded: _Loaded = _remembered(read, path, path.stat().st_mtime_ns)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except Exception:  # zipfile and numpy raise a dozen kinds, depending on which byte is wrong
        with suppress(OSError):
            path.unlink()
        return None
    mark_used(path.parent)
    return loaded


def tokenised(corpus: Corpus, folder: Path) -> Corpus:
    """`corpus` with its words in place. A text is tokenised once, by whichever process first needs it."""
    if (tokens := load(_read_tokens, folder / "tokens.npz")) is not None:
        vars(corpus)["tokens"] = tokens
        return corpus
    tokens = corpus.tokens
    vocabulary = np.frombuffer(json.dumps(tokens.vocabulary).encode(), dtype=np.uint8)
    with suppress(OSError, TopicLensError):  # the words are here either way
        make_private_folder(folder)
        with whole_file(folder / "tokens.npz") as file:
            np.savez(file, ids=tokens.ids, starts=tokens.starts, vocabulary=vocabulary)
    return corpus


@lru_cache(maxsize=24)
def _remembered(read: Callable[[Path], Any], path: Path, modified: int) -> Any:
    if path.suffix == ".npz":
        _verify(path)
    return read(path)


def _verify(path: Path) -> None:
    """numpy alone would trust a damaged shape, or a list of arrays that ends early."""
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        file.seek(-12, os.SEEK_END)  # where the last record of a zip file counts its members
        if int.from_bytes(file.read(2), "little") != len(archive.infolist()) or archive.testzip():
            raise zipfile.BadZipFile(path)


@lru_cache
def _array_reader(kind: Callable[..., Any]) -> Callable[[Path], Any]:
    return partial(_read_arrays, kind)


def _read_arrays(kind: Callable[..., _Loaded], path: Path) -> _Loaded:
    with np.load(path, allow_pickle=False) as stored:
        return kind(**stored)


def _read_tokens(path: Path) -> Tokens:
    with np.load(path, allow_pickle=False) as stored:
        return Tokens(stored["ids"], stored["starts"], json.loads(stored["vocabulary"].tobytes()))
