"""The imported table again, with its corrected labels. Each container's module edits the file in place."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from topiclens.corpus import Corpus
from topiclens.formats.catalogue import FORMATS
from topiclens.formats.options import Original
from topiclens.formats.rewriting.corrections import corrections
from topiclens.formats.rewriting.delimited import DelimitedTable
from topiclens.formats.rewriting.json_records import JsonTable
from topiclens.formats.rewriting.layout import holds_all, notes
from topiclens.formats.rewriting.semeval import OpinionFile
from topiclens.formats.rewriting.slots import changes_of
from topiclens.formats.rewriting.table import Table
from topiclens.progress import phase

__all__ = ["extension_of", "holds_all", "notes", "rewrite", "sorts_as_one"]

_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zip")


def rewrite(original: Original, imported: Corpus, corrected: Corpus, renamed: Mapping[str, str] | None = None) -> bytes:
    """The file with the labels in which `corrected` differs from `imported`. A table gets our columns at the right.

    `renamed` has the topics' names after merges and renames, so that each keeps its rows and opinions.
    """
    with phase(0, 0.15):
        changes = changes_of(original, imported, corrected)
    if original.format == "semeval":
        return OpinionFile(original).write(changes, renamed or {})
    opened, corrected_at = (0.5, 0.65) if original.format == "xlsx" else (0.3, 0.75)
    with phase(0.15, opened):
        table = _open(original)
    with phase(opened, corrected_at):
        cells, added = corrections(table, original, changes, renamed or {})
    with phase(corrected_at, 1):
        return table.write(cells, added)


def sorts_as_one(original: Original, imported: Corpus, corrected: Corpus) -> bool:
    """For a workbook: false if something else stands where our columns would adjoin the table."""
    from topiclens.formats.rewriting.workbook import WorkbookTable

    with phase(0, 0.65):
        table = WorkbookTable(original)
    with phase(0.65, 0.75):
        changes = changes_of(original, imported, corrected)
    with phase(0.75, 1):
        return table.has_room(len(corrections(table, original, changes, {})[1]))


def extension_of(original: Original) -> str:
    suffix = PurePosixPath(original.name).suffix.lower()
    return suffix if suffix[1:].isalpha() and suffix not in _PACKED else FORMATS[original.format].extension


def _open(original: Original) -> Table:
    """openpyxl and pyarrow are slow to import, and needed only for their own files."""
    if original.format == "xlsx":
        from topiclens.formats.rewriting.workbook import WorkbookTable

        return WorkbookTable(original)
    if original.format == "parquet":
        from topiclens.formats.rewriting.parquet import ParquetTable

        return ParquetTable(original)
    return DelimitedTable(original) if original.format in ("csv", "tsv") else JsonTable(original)
