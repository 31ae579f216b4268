"""Tell a file's format from its content. Its extension only settles what the content leaves open."""

import itertools
import re

from topiclens.corpus import Record
from topiclens.errors import TopicLensError
from topiclens.formats.corpora import laptop, oposum, pubmed, semeval
from topiclens.formats.files import markup
from topiclens.formats.files.json_values import objects
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import first_lines
from topiclens.formats.options import Context, Options
from topiclens.formats.tables import delimited, parquet
from topiclens.formats.tables.columns import header_score
from topiclens.formats.tools import conll, fasttext, webanno
from topiclens.formats.tools.tasks import OWN_KEY

_JSON = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+(?:["'}]|$)|\s*+\[\s*+\]?\s*+$""")


def recognise(source: Source, context: Context) -> str:
    if source.content:
        return "parquet" if parquet.is_parquet(source.content) else "xlsx"
    lines = first_lines(source.text)
    if not lines:
        return "text"
    if laptop.is_plainly(lines):
        return "laptop"
    if _JSON.match(lines[0]):
        return _json_format(source)
    if markup.matches(source.text):
        if semeval.matches(source.text):
            return "semeval"
        raise TopicLensError(
            f"{source.name} is HTML or XML, and of these only SemEval's aspect XML is read. "
            "Save it as CSV or as plain text."
        )
    if webanno.matches(lines):
        return "webanno"
    if oposum.matches(lines):
        return "oposum"
    if lines[0].startswith("-DOCSTART-"):
        return "conll"
    if lines[0].startswith("###") and pubmed.matches(lines):
        return "pubmed-rct"
    separator, header, agreeing = delimited.sniff(lines, context)
    table = "tsv" if separator == "\t" else "csv"
    named_as_table = source.extension in (".csv", ".tsv", ".tab")
    if header >= 3 and (named_as_table or agreeing > len(lines) / 2):
        return table
    if source.extension in (".json", ".jsonl", ".ndjson") or any(line.startswith('{"') for line in lines[:5]):
        return _json_format(source)
    for name, matches in (("pubmed-rct", pubmed.matches), ("fasttext", fasttext.matches), ("conll", conll.matches)):
        if matches(lines):
            return name
    if laptop.matches(lines) and not context.options.columns and (laptop.matches(lines[:1]) or not named_as_table):
        return "laptop"
    tabbed = sum("\t" in line.strip() for line in lines) > len(lines) / 2
    headed = agreeing == len(lines) > 1 and (header >= 2 or not re.search(r"[,;] |[.!?]$", lines[0]))
    one_column = header_score(lines[:1], context) > 1 and lines[0].strip().lower() in ("text", "sentence")
    return table if named_as_table or tabbed or headed or one_column or context.options.columns else "text"


def _json_format(source: Source) -> str:
    records = [record for _, record in itertools.islice(objects(source, Context(Options())), 20)]
    return next(filter(None, map(_json_dialect, records)), "doccano")


def _json_dialect(record: Record) -> str | None:
    if isinstance(record.get("data"), dict) and "sentences" not in record:
        return "label-studio"
    if "sentences" in record and not isinstance(record["sentences"], int):
        sentences = record["sentences"]
        if sentences == [] and len(record) <= 3:
            return None
        return "csabstruct" if isinstance(sentences, list) and sentences and isinstance(sentences[0], str) else "jsonl"
    if "annotation_id" in record and "annotator" in record:
        return "label-studio"
    if isinstance(record.get("fields"), dict) and "responses" in record:
        return "argilla"
    if OWN_KEY in record:
        return "doccano"
    answered = str(record.get("answer")).strip().lower() in ("accept", "reject", "ignore")
    return "prodigy" if answered or "_input_hash" in record or "_task_hash" in record else None
