"""The memory of a download that failed, so that work which did not ask for the encoder does not wait for it again."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from topiclens.encoder.vector_cache import cache_home
from topiclens.errors import TopicLensError
from topiclens.files import make_private_folder, whole_file

_REMEMBERED_SECONDS = 24 * 3600


def note_failure(cause: str) -> None:
    with suppress(OSError, TopicLensError):
        make_private_folder(_path().parent)
        with whole_file(_path()) as file:
            file.write(json.dumps([_route(), cause]).encode())


def recent_failure() -> str | None:
    """Why the default encoder could not be downloaded, if that was within a day and by the same route."""
    with suppress(OSError, ValueError, TypeError):
        route, cause = json.loads(_path().read_bytes())
        if route == _route() and abs(time.time() - _path().stat().st_mtime) < _REMEMBERED_SECONDS:
            return str(cause)
    return None


def _path() -> Path:
    return cache_home() / "failed-download.json"


def _route() -> str:
    """The settings that someone would change to mend it. Hashed, since a proxy's address may hold a password."""
    names = ("HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HTTPS_PROXY", "https_proxy")
    return hashlib.sha256(ascii([os.environ.get(name) for name in names]).encode()).hexdigest()
