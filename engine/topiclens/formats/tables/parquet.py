"""Parquet, read as the table that it holds."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from topiclens.errors import TopicLensError
from topiclens.formats import limits, oversize
from topiclens.formats.files.archives import Allowance
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import repair
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, unique_names
from topiclens.formats.tables import table
from topiclens.formats.tables.columns import Fields, as_cell
from topiclens.formats.tables.flat import fields_of

_BATCH_ROWS = 1024


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1") and b"\0" in content


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    for source in sources:
        fields = {
            name: [repair(_cell(value), source.name, context) for value in values]
            for name, values in _fields(source).items()
        }
        if count := len(next(iter(fields.values()), ())):
            yield from table.read_fields(source, fields, range(1, count + 1), source.name, "row", context)


def _fields(source: Source) -> Fields:
    import pyarrow as pa
    import pyarrow.parquet as pq

    allowance, records = Allowance.for_unpacking(len(source.content)), []
    try:
        file = pq.ParquetFile(pa.BufferReader(source.content))
        if file.metadata.num_rows * file.metadata.num_columns > limits.SHEET_CELLS:
            raise TopicLensError(f"{source.name} has more than the limit of {limits.SHEET_CELLS:,} cells.")
        if file.metadata.num_rows > limits.SENTENCES:
            raise oversize.too_many_sentences(source.name, "has more rows than")
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            allowance.take(source.name, batch.nbytes + 8 * batch.num_rows * batch.num_columns)
            records += batch.rename_columns(unique_names(batch.schema.names)).to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise TopicLensError(f"{source.name} is not a whole Parquet file: it is damaged or cut short.") from error
    fields = fields_of(records)
    for name, classes in class_names(file.schema_arrow.metadata or {}).items():
        if name in fields:
            fields[name] = [_class(value, classes) for value in fields[name]]
    return fields


def class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    """For each column in which Hugging Face has stored classes by number, their names."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        inner = {name: one[0] if isinstance(one, list) else one.get("feature", one) for name, one in features.items()}
        return {name: list(one["names"]) for name, one in inner.items() if one.get("_type") == "ClassLabel"}
    return {}


def _class(value: Any, classes: list[str]) -> Any:
    if isinstance(value, list):
        return [_class(item, classes) for item in value]
    if type(value) is int and value < len(classes):
        return classes[value] if value >= 0 else None
    return value


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str) if value != {} else ""
    return value.decode(errors="replace").strip() if isinstance(value, bytes) else as_cell(value)
