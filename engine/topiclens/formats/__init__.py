"""File formats, one module each, and the functions that choose among them."""

import gzip
from pathlib import Path

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import sample_folder, whole_file
from topiclens.formats import jsonl, laptop
from topiclens.formats.text import read_text


def read_corpus(source: str | Path) -> Corpus:
    """Read a file, a folder, or the word `sample`."""
    path = sample_folder() if source == "sample" else Path(source)
    if path.is_dir():
        corpus = Corpus.from_documents(laptop.read_folder(path))
    else:
        corpus = Corpus.from_documents(jsonl.read(read_text(path), path.name))
    if not corpus.ids:
        raise TopicLensError(f"{path} holds no sentences.")
    return corpus


def write_corpus(corpus: Corpus, path: str | Path) -> None:
    """Write TopicLens JSON Lines, compressed if the name ends in `.gz`."""
    content = jsonl.write(corpus)
    with whole_file(Path(path)) as file:
        file.write(gzip.compress(content, mtime=0) if str(path).endswith(".gz") else content)
