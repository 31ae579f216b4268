"""The one place where an encoder uses the network. huggingface_hub keeps a file only once it is whole."""

import io
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from logging import ERROR
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.utils import logging
from huggingface_hub.utils.tqdm import tqdm

from topiclens.arrays import Progress
from topiclens.errors import TopicLensError

_PATIENCE_SECONDS = 10
_PATIENCE_IF_OPTIONAL = 3

constants.HF_HUB_DISABLE_TELEMETRY = True  # for a program that imported huggingface_hub before TopicLens


def download(
    repository: str,
    revision: str,
    networks: Sequence[str],
    tokenizer: str,
    progress: Progress | None,
    is_optional: bool,
) -> tuple[Path, Path]:
    """The paths of the first of `networks` that the repository has, and of its tokenizer.

    Without `progress`, huggingface_hub draws its own bar, which also suits a notebook.
    """

    def fetched(name: str, bar: type[tqdm] | None) -> Path:
        return Path(
            hf_hub_download(repository, name, revision=revision, etag_timeout=_PATIENCE_SECONDS, tqdm_class=bar)
        )

    network = _first_present(
        repository, revision, networks, _PATIENCE_IF_OPTIONAL if is_optional else _PATIENCE_SECONDS
    )
    _first_present(repository, revision, [tokenizer])
    try:
        with _hub_settings(is_optional):
            return fetched(network, _bar(progress) if progress else None), fetched(tokenizer, _bar(None))
    except Exception as error:  # of the HTTP library, whichever that is, or of the disk
        is_of_disk = isinstance(error, OSError) and error.filename
        cause = f"{error.strerror}: {error.filename}" if isinstance(error, OSError) and is_of_disk else None
        raise TopicLensError(
            f"The download of the encoder {repository} did not finish{f' ({cause})' if cause else ''}. "
            "Check the connection and the free disk space, and try again."
        ) from error


@contextmanager
def _hub_settings(is_optional: bool) -> Iterator[None]:
    """huggingface_hub tries a stalled transfer six times, a second apart. Its Xet transfers heed no timeout of ours."""
    verbosity, usual = logging.get_verbosity(), (constants.HF_HUB_DOWNLOAD_TIMEOUT, constants.HF_HUB_DISABLE_XET)
    logging.set_verbosity(ERROR)  # it warns of each retry
    constants.HF_HUB_DISABLE_XET = True
    if is_optional and not os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT"):
        constants.HF_HUB_DOWNLOAD_TIMEOUT = _PATIENCE_IF_OPTIONAL
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        constants.HF_HUB_DOWNLOAD_TIMEOUT, constants.HF_HUB_DISABLE_XET = usual


def _first_present(repository: str, revision: str, names: Sequence[str], seconds: float = _PATIENCE_SECONDS) -> str:
    """Asked first and once, because a download from a silent server is retried for minutes."""
    hub = urlsplit(constants.ENDPOINT).hostname
    try:
        for name in names:
            if _is_present(hf_hub_url(repository, name, revision=revision), seconds):
                return name
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
        raise TopicLensError(
            f"There is no folder {repository}, and {hub} has no such repository at {revision} that you may read."
        ) from error
    except errors.HfHubHTTPError as error:
        code = error.response.status_code
        advice = "It, or a proxy on the way, refuses you" if code in (401, 403) else "Try later"
        raise TopicLensError(f"Cannot download the encoder {repository}: {hub} answered {code}. {advice}.") from error
    except errors.OfflineModeIsEnabled as error:
        raise TopicLensError(f"Cannot download the encoder {repository} while HF_HUB_OFFLINE is set.") from error
    except Exception as error:  # of the HTTP library, whichever that is
        raise TopicLensError(
            f"Cannot download the encoder {repository}: {hub} cannot be reached. "
            "Connect and try again, or give --encoder a folder that holds a copy."
        ) from error
    raise TopicLensError(
        f"Cannot use {repository} as a sentence encoder: {hub} has no {' or '.join(names)} for it. "
        "A mirror of the hub may lack what huggingface.co has."
    )


def _is_present(url: str, seconds: float) -> bool:
    """The hub says what a 404 is about. A mirror's may say nothing, and then only this file is known to be missing."""
    answer: Future[object] = Future()

    def ask() -> None:
        try:
            answer.set_result(get_hf_file_metadata(url, timeout=seconds))
        except Exception as error:
            answer.set_exception(error)

    # The timeout is for each address in turn, and not for looking up the name. So the thread may be left behind.
    threading.Thread(target=ask, daemon=True).start()
    try:
        answer.result(seconds)
    except errors.HfHubHTTPError as error:
        is_of_file = error.response.headers.get("X-Error-Code", "EntryNotFound") == "EntryNotFound"
        if error.response.status_code == 404 and is_of_file:
            return False
        raise
    return True


def _bar(progress: Progress | None) -> type[tqdm]:
    """A progress bar as huggingface_hub takes one, which tells `progress` and draws nothing."""

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if progress and self.total:
                progress(min(1, self.n / self.total))

    return Bar
