"""Where an encoder's two files are: in a folder, or in huggingface_hub's cache."""

import hashlib
import os
import re
import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from topiclens.arrays import Progress
from topiclens.encoder.offline import note_failure
from topiclens.errors import TopicLensError

AUTO, NO_ENCODER, DEFAULT_ENCODER = "auto", "none", "default"
DEFAULT_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_MEGABYTES = 24

NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
"""The first of these that a folder or repository has is used."""
TOKENIZER = "tokenizer.json"
WHAT_IT_NEEDS = f"An encoder has {TOKENIZER}, and model.onnx or model_quantized.onnx beside it or under onnx/."

_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?", re.ASCII)
_downloading = threading.Lock()


class Files(NamedTuple):
    network: Path
    tokenizer: Path


class Source(Protocol):
    name: str

    def identity(self) -> str: ...

    def local_files(self) -> Files | None:
        """None if they have yet to be downloaded. It never uses the network."""

    def files(self, progress: Progress | None = None, is_optional: bool = False) -> Files:
        """Download them if need be. If that `is_optional`, a silent hub is given up within seconds."""


def title_of(name: str | None) -> str:
    return f"{name} ({DEFAULT_REPOSITORY})" if name == DEFAULT_ENCODER else name or NO_ENCODER


def download_notice(name: str) -> str:
    what = f"{DEFAULT_REPOSITORY} ({DEFAULT_MEGABYTES} MB)" if name == DEFAULT_ENCODER else name
    return f"Downloading the encoder {what} from the Hugging Face hub, once. No text leaves this machine."


def source_named(name: str) -> Source:
    if name == DEFAULT_ENCODER:
        return _Repository(name, DEFAULT_REPOSITORY, DEFAULT_REVISION, NETWORKS[:1])
    if name and os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112 (these never raise)
        return _Folder(Path(folder).resolve())
    if match := _REPOSITORY.fullmatch(os.fspath(name)):
        return _Repository(name, match[1], match[2] or "main", NETWORKS)
    raise TopicLensError(
        f"There is no encoder called {str(name)!r}. Give '{AUTO}', '{NO_ENCODER}', '{DEFAULT_ENCODER}', "
        "a folder that exists, or a hub repository as OWNER/NAME or OWNER/NAME@REVISION."
    )


class _Folder:
    def __init__(self, folder: Path) -> None:
        self.name, self._folder = str(folder), folder

    def identity(self) -> str:
        return _hashed(self.files())

    def local_files(self) -> Files | None:
        return self.files()

    def files(self, progress: Progress | None = None, is_optional: bool = False) -> Files:
        if (found := _files_in(self._folder, NETWORKS)) is None:
            raise TopicLensError(f"The folder {self._folder} is not a sentence encoder. {WHAT_IT_NEEDS}")
        return found


class _Repository:
    """A branch stays at the commit that was downloaded, since nothing asks the hub again."""

    def __init__(self, name: str, repository: str, revision: str, networks: tuple[str, ...]) -> None:
        self.name, self._repository, self._revision, self._networks = name, repository, revision, networks

    def identity(self) -> str:
        if self.name == DEFAULT_ENCODER:
            return f"{self._repository}@{self._revision}"
        network, tokenizer = self.files()
        return f"{self._repository}@{tokenizer.parent.name}/{network.relative_to(tokenizer.parent).as_posix()}"

    def local_files(self) -> Files | None:
        from huggingface_hub import try_to_load_from_cache

        try:
            tokenizer = try_to_load_from_cache(self._repository, TOKENIZER, revision=self._revision)
        except ValueError as error:
            raise TopicLensError(f"{self._repository!r} is neither a folder nor the name of a repository.") from error
        return _files_in(Path(tokenizer).parent, self._networks) if isinstance(tokenizer, str) else None

    def files(self, progress: Progress | None = None, is_optional: bool = False) -> Files:
        with _downloading:
            if (found := self.local_files()) is not None:
                return found
            from topiclens.encoder.download import download

            try:
                paths = download(self._repository, self._revision, self._networks, TOKENIZER, progress, is_optional)
            except TopicLensError as error:
                if self.name == DEFAULT_ENCODER:
                    note_failure(str(error))
                raise
            return Files(*paths)


def _files_in(folder: Path, networks: tuple[str, ...]) -> Files | None:
    try:
        network = next((folder / name for name in networks if (folder / name).is_file()), None)
        return Files(network, folder / TOKENIZER) if network and (folder / TOKENIZER).is_file() else None
    except OSError as error:
        raise TopicLensError(f"Cannot read {folder}: {error.strerror}.") from error


@lru_cache
def _hashed(files: Files) -> str:
    """Once in a process, which also loads the files only once. A large network has its weights in a file beside it."""
    digest = hashlib.sha256()
    for path in [files.tokenizer, *sorted(files.network.parent.glob(f"{files.network.name}*"))]:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise TopicLensError(f"Cannot read {path}: {error.strerror}.") from error
    return f"sha256:{digest.hexdigest()}"
