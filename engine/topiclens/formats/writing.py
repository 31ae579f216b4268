"""From a Corpus to bytes, a file or a folder."""

import gzip
from pathlib import Path

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import whole_file, whole_folder
from topiclens.formats.catalogue import FORMATS, WRITABLE, format_named
from topiclens.formats.corpora import laptop
from topiclens.progress import phase


def render(corpus: Corpus, format: str) -> bytes:
    """The same corpus always gives the same bytes. The laptop layout comes as a zip file."""
    write = FORMATS[format_named(format, writing=True)].write
    assert write is not None
    try:
        with phase(0, 0.95):
            return write(corpus)
    except UnicodeEncodeError as error:
        raise TopicLensError(
            "The corpus holds half of a character, such as a cut emoji, and cannot be written."
        ) from error


def output_format(path: str | Path, format: str | None = None, otherwise: str | None = None) -> str:
    """`format`, or else the one that the file's name implies, or else `otherwise`."""
    if format:
        return format_named(format, writing=True)
    name = Path(path).name.lower().removesuffix(".gz")
    for key in WRITABLE:
        if name.endswith(FORMATS[key].extension):
            return key
    if otherwise:
        return otherwise
    extensions = ", ".join(dict.fromkeys(FORMATS[key].extension for key in WRITABLE))
    raise TopicLensError(f"Cannot tell a format from the name {path}. End it in {extensions}, or choose a format.")


def write_corpus(corpus: Corpus, path: str | Path, format: str | None = None) -> None:
    """Write a file whole or not at all, in `format` or else the one that its name implies.

    A name that ends in `.gz` is compressed. The laptop layout is a new folder, unless the name ends in `.zip`.
    """
    path, format = Path(path), output_format(path, format)
    if format == "laptop" and path.suffix.lower() not in (".zip", ".gz"):
        _write_folder(corpus, path)
        return
    write_file(render(corpus, format), path)


def write_file(content: bytes, path: Path) -> None:
    """Whole or not at all, and compressed if the name ends in `.gz`."""
    with whole_file(path) as file:
        file.write(gzip.compress(content, 6, mtime=0) if path.suffix.lower() == ".gz" else content)


def _write_folder(corpus: Corpus, folder: Path) -> None:
    with whole_folder(folder) as partial:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TopicLensError(f"Cannot write {folder}: it exists and is not an empty folder.")
        partial.mkdir()
        for name, content in laptop.files(corpus):
            (partial / name).write_bytes(content)
        if folder.exists():
            folder.rmdir()
