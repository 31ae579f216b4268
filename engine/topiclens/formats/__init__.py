"""File formats, one module each, and the functions that choose among them."""

from topiclens.formats.carrying import losses
from topiclens.formats.catalogue import FORMATS, WRITABLE, Format
from topiclens.formats.labels import merge_similar_labels, similar_labels
from topiclens.formats.options import OFFSET_UNITS, ROLES, ColumnsError, Options, ParsedFile
from topiclens.formats.reading import read_corpus, read_path, read_uploads
from topiclens.formats.writing import output_format, render, write_corpus

__all__ = [
    "FORMATS",
    "OFFSET_UNITS",
    "ROLES",
    "WRITABLE",
    "ColumnsError",
    "Format",
    "Options",
    "ParsedFile",
    "losses",
    "merge_similar_labels",
    "output_format",
    "read_corpus",
    "read_path",
    "read_uploads",
    "render",
    "similar_labels",
    "write_corpus",
]
