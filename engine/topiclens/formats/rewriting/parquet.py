"""Editing a Parquet file. Its columns keep their types, and the file its metadata and compression."""

import io
import json
from typing import Any

import pyarrow
from pyarrow import parquet

from topiclens.formats.options import Original
from topiclens.formats.rewriting.table import Cells
from topiclens.formats.tables.cells import as_text


class ParquetTable:
    def __init__(self, original: Original) -> None:
        self._file = parquet.ParquetFile(io.BytesIO(original.content))
        self._table = self._file.read()
        self.columns: list[str] = self._table.column_names

    def cell(self, row: int, column: str) -> Any:
        name, path = self._path(column)
        value = self._table[name][row - 1].as_py()
        for key in path:
            value = (value or {}).get(key)
        return value

    def write(self, cells: Cells, added: list[str]) -> bytes:
        rows = [(at, values) for at in range(len(self._table)) for values in cells.get(at + 1, [{}])]
        table = self._table.take([at for at, _ in rows])
        for column in dict.fromkeys([*added, *(column for _, values in rows for column in values)]):
            name, path = (column, []) if column in added else self._path(column)
            values = [None] * len(table) if column in added else table[name].to_pylist()
            for at, (_, new) in enumerate(rows):
                if column in new:
                    values[at] = _with(values[at], path, new[column])
            if column in added:
                is_mark = any(isinstance(value, int | float) for value in values)
                table = table.append_column(name, pyarrow.array(values) if is_mark else _texts(values))
            else:
                table = _replaced(table, name, values)
        buffer, codec = io.BytesIO(), self._file.metadata.row_group(0).column(0).compression
        parquet.write_table(table, buffer, compression={"UNCOMPRESSED": "NONE", "LZ4_RAW": "LZ4"}.get(codec, codec))
        return buffer.getvalue()

    def _path(self, column: str) -> tuple[str, list[str]]:
        """The column that holds a field such as `meta.label`, and the keys that lead to it."""
        name, *path = [column] if column in self.columns else column.split(".")
        return name, path


def _with(old: Any, path: list[str], new: Any) -> Any:
    return {**(old or {}), path[0]: _with((old or {}).get(path[0]), path[1:], new)} if path else new


def _texts(values: list[Any]) -> Any:
    return pyarrow.array([None if value is None else as_text(value) for value in values], pyarrow.string())


def _replaced(table: Any, name: str, values: list[Any]) -> Any:
    """A column whose type cannot hold a new value, as numbers cannot hold a name, becomes text."""
    at, field = table.column_names.index(name), table.schema.field(name)
    try:
        is_text = pyarrow.types.is_string(field.type) or pyarrow.types.is_large_string(field.type)
        array = _texts(values).cast(field.type) if is_text else pyarrow.array(values, field.type)
    except (pyarrow.ArrowException, OverflowError):
        metadata = table.schema.metadata or {}
        names = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {}).get(name, {})
        named = dict(enumerate(names.get("names", ())))
        array = _texts([named.get(value, value) if isinstance(value, int) else value for value in values])
        # What pandas and Hugging Face noted about the types no longer holds.
        table = table.replace_schema_metadata(_without(metadata, name) or None)
    return table.set_column(at, field.with_type(array.type).with_nullable(field.nullable or None in values), array)


def _without(metadata: dict[bytes, bytes], name: str) -> dict[bytes, bytes]:
    kept = {key: value for key, value in metadata.items() if key != b"huggingface"}
    if b"pandas" in kept:
        pandas = json.loads(kept[b"pandas"])
        pandas["columns"] = [column for column in pandas["columns"] if column["name"] != name]
        kept[b"pandas"] = json.dumps(pandas).encode()
    return kept
