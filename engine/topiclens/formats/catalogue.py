"""The table of formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats import jsonl, plain
from topiclens.formats.corpora import csabstruct, laptop, oposum, pubmed, semeval
from topiclens.formats.files.sources import Source
from topiclens.formats.options import Context
from topiclens.formats.records import Draft
from topiclens.formats.tables import delimited, parquet, xlsx
from topiclens.formats.tools import brat, conll, doccano, fasttext, label_studio, prodigy, task_writers, webanno


@dataclass(frozen=True)
class Format:
    """`extension` and `media_type` are those of a download."""

    title: str
    extension: str
    read: Callable[[list[Source], Context], Iterable[Draft]]
    write: Callable[[Corpus], bytes] | None = None
    media_type: str = "text/plain"


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "jsonl": Format("TopicLens JSON Lines", ".jsonl", jsonl.read, jsonl.write, "application/x-ndjson"),
    "laptop": Format("Laptop corpus layout", ".zip", laptop.read, laptop.write, "application/zip"),
    "csv": Format("CSV", ".csv", delimited.read, delimited.write, "text/csv"),
    "tsv": Format("TSV", ".tsv", delimited.read),
    "xlsx": Format("Excel workbook", ".xlsx", xlsx.read, xlsx.write, _WORKBOOK),
    "parquet": Format("Parquet", ".parquet", parquet.read),
    "doccano": Format("doccano", ".jsonl", doccano.read, task_writers.write_doccano, "application/x-ndjson"),
    "label-studio": Format(
        "Label Studio", ".json", label_studio.read, task_writers.write_label_studio, "application/json"
    ),
    "argilla": Format("Argilla", ".json", doccano.read),
    "prodigy": Format("Prodigy", ".jsonl", prodigy.read),
    "conll": Format("CoNLL", ".conll", conll.read, conll.write),
    "conll-spacy": Format("CoNLL for spaCy", ".conll", conll.read, conll.write_for_spacy),
    "conll-doccano": Format("CoNLL for doccano", ".conll", conll.read, conll.write_for_doccano),
    "brat": Format("brat", ".ann", brat.read),
    "webanno": Format("WebAnno TSV 3", ".tsv", webanno.read),
    "semeval": Format("SemEval aspect XML", ".xml", semeval.read),
    "fasttext": Format("fastText", ".txt", fasttext.read),
    "pubmed-rct": Format("PubMed-RCT", ".txt", pubmed.read),
    "csabstruct": Format("CSAbstruct", ".jsonl", csabstruct.read),
    "oposum": Format("OpoSum", ".asp", oposum.read),
    "text": Format("Plain text", ".txt", plain.read),
}
WRITABLE = tuple(name for name, format in FORMATS.items() if format.write)


def format_named(name: str, writing: bool = False) -> str:
    """The key of `FORMATS` that a user means by `name`."""
    known = WRITABLE if writing else tuple(FORMATS)
    for key in known:
        if key.replace("-", "") == "".join(filter(str.isalnum, name.lower())):
            return key
    raise TopicLensError(f"TopicLens does not {'write' if writing else 'read'} {name!r}. Choose {', '.join(known)}.")
