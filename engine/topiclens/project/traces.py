"""What a corpus leaves outside the workspace's file: running workers, cached results and sentence vectors."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock

from topiclens.arrays import Ints
from topiclens.encoder.vector_cache import all_caches, keys_of
from topiclens.jobs import cache
from topiclens.store import imports
from topiclens.store.workspace import Workspace

_WORKER_SECONDS = 30


@contextmanager
def erased(workspace: Workspace, corpus_id: int) -> Iterator[None]:
    """Around deleting a corpus. Vectors go first, since after a crash nothing could tell which were its own."""
    with workspace.database.reading() as db:
        hashes = {version.content_hash for version in imports.versions(db, corpus_id)}
    # A worker that is encoding may store its first vectors at any moment.
    is_encoded = all_caches() or any(workspace.cache.glob(f"*/{cache.ENCODING}"))
    keys = _vector_keys(workspace, corpus_id) if is_encoded else keys_of([])
    keys = _forget_vectors(workspace, corpus_id, keys)
    try:
        yield
    finally:
        others = {stored.id: stored.version.content_hash for stored in workspace.corpora()}
        if corpus_id not in others:
            for content_hash in hashes - set(others.values()):
                _stop_workers(cache.corpus_folder(workspace, content_hash))
            cache.prune(workspace)
            _forget_vectors(workspace, corpus_id, keys)


def _stop_workers(folder: Path) -> None:
    """Of whichever process. One that went on would write the corpus's words or vectors again."""
    locks = list(folder.glob("*/*/lock"))
    for lock in locks:
        with suppress(OSError):
            lock.with_name("cancelled").touch()
    for lock in locks:
        with suppress(OSError), FileLock(lock, timeout=_WORKER_SECONDS):
            pass


def _forget_vectors(workspace: Workspace, corpus_id: int, keys: Ints) -> Ints:
    """Return `keys`, less any found to be another corpus's too. Another workspace makes its own again."""
    if caches := [one for one in all_caches() if np.isin(one.keys_in(one.blocks()), keys).any()]:
        for other in {stored.id for stored in workspace.corpora()} - {corpus_id}:
            keys = np.setdiff1d(keys, _vector_keys(workspace, other))
        for one in caches:
            one.forget(keys)
    return keys


def _vector_keys(workspace: Workspace, corpus_id: int) -> Ints:
    """Of every sentence, clause and topic name that the corpus has had, and of its guidelines."""
    from topiclens.models.plus.base_models import encoded_texts  # slow to import
    from topiclens.models.plus.pseudo_examples import name_as_words, pseudo_examples_of

    with workspace.database.reading() as db:
        keys = [keys_of(encoded_texts(imports.load_version(db, one))) for one in imports.versions(db, corpus_id)]
        names = imports.every_topic_name(db, corpus_id)
    texts = [name_as_words(name) for name in names]
    for text in [*names, *workspace.guidelines(corpus_id)]:
        texts += pseudo_examples_of(text, None) + pseudo_examples_of("", {"": text})
    return np.concatenate([keys_of(texts), *keys])
