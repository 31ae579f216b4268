"""What a caller can tell the readers, and what the readers hand back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError

ROLES = ("document", "text", "label", "position", "annotator", "sentiment")
"""The main things that a column can hold. The role `vote:NAME` is a column of one annotator's labels, and
`topic:NAME` one that marks the rows of one topic."""

CHOOSE_COLUMNS = "If that is wrong, choose the columns."
"""How a warning about a table's columns ends. A command that sees it adds how to choose them."""

NO_HEADER = "the first row was read as data, since it does not look like a header."

EMPTY_MEANS = {"unlabelled": "Unlabelled", "none": "No topic"}

OFFSET_UNITS = {"code-points": "code points", "utf-16": "UTF-16 units", "graphemes": "grapheme clusters"}


@dataclass(frozen=True)
class Options:
    """Overrides. Whatever is None is worked out from the content.

    Attributes:
        format: A key of `FORMATS`.
        encoding: A name that Python knows, such as `cp1250`.
        columns: The column, or JSON key, for each role. A role left out is guessed; one set to None has no column.
        offsets: What span offsets count, as a key of `OFFSET_UNITS`.
        sheet: The sheet of a workbook.
        split: Whether the text of a row or task is split into sentences.
        header: Whether a table's first row names its columns.
        empty_means: What an empty label says, as a key of `EMPTY_MEANS`.
        compare: Columns whose labels are kept under each sentence's `sources`, apart from gold.
    """

    format: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str | None] | None = None
    offsets: str | None = None
    sheet: str | None = None
    split: bool | None = None
    header: bool | None = None
    empty_means: str | None = None
    compare: tuple[str, ...] = ()


class Spelling(TypedDict, total=False):
    """How a file spelt its sets of topics and its sentiments. A key is there only if the file did so.

    Lists, scores and columns of marks show in the cells themselves. The sentiment's column is in the mapping.
    """

    separator: str
    """What stands between two topics of a cell, with any space."""
    pair: list[str]
    """What stands before a topic, between it and its sentiment, and after that: `["{", "#", "}"]`."""
    ending: str
    """What follows a cell's last pair."""
    vector: int
    """The length of a list of 0 and 1, whose places are the topics "0", "1" and so on."""
    polarity_columns: bool
    """The columns `topic:NAME` hold the topic's sentiment, and no mark."""
    name_columns: bool
    """Those columns hold the names of a sentence's first topic, its second, and so on."""
    repeated_rows: bool
    """A sentence has a row for each of its topics."""
    sentiments: dict[str, str]
    """The file's own word for each sentiment that it has."""
    empty_is_none: bool
    """An empty label was read as no topic."""


@dataclass(frozen=True, eq=False)
class Original:
    """The one file that a corpus was read from, if that is a table, and where each sentence stands in it.

    Attributes:
        content: Its bytes, out of any archive.
        rows: For each sentence, its rows: more than one where each annotator has their own. A row's number, from 1,
            is the line on which it starts, its row in the sheet, or its place among the JSON or Parquet records.
        header: The number of the row that names the columns, in CSV or a sheet that has one.
        format, encoding, columns, mapping: As in `ParsedFile`.
        dialect: Of CSV or TSV: the separator, and whether quotation marks enclose fields.
        has_spans: Whether the label cells hold spans.
    """

    name: str
    content: bytes = field(repr=False)
    rows: list[list[int]] = field(repr=False)
    header: int | None
    format: str
    encoding: str | None
    sheet: str | None
    columns: list[str]
    mapping: dict[str, str]
    dialect: tuple[str, bool] = (",", True)
    has_spans: bool = False
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def cache_key(self) -> object:
        return hash(self.content), self.mapping


@dataclass(frozen=True)
class ParsedFile:
    """A corpus and how it was read.

    Attributes:
        format: A key of `FORMATS`; of files in several formats, the commonest.
        encoding: None for a workbook.
        columns: For a table or JSON records, the names of the columns.
        mapping: The column used for each role. It can be changed and passed as `Options.columns`.
        sheets: For a workbook, the sheets that hold anything, the one that was read first.
        warnings: Plain text, never markup.
        original: For one table, the file itself, so that it can be given back corrected.
        summary: What was understood, in one sentence of plain text.
    """

    corpus: Corpus
    format: str
    encoding: str | None = None
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    original: Original | None = None
    summary: str = ""


class ColumnsError(TopicLensError):
    """The user has to choose one of `columns` for `role`. The `candidates` are the likely ones."""

    def __init__(
        self, message: str, columns: list[str] | None = None, role: str = "text", candidates: list[str] | None = None
    ) -> None:
        super().__init__(message)
        self.columns, self.role, self.candidates = columns or [], role, candidates or []


class NoSuchColumnError(ColumnsError):
    """The column that the user named for `role` is not in the file."""


@dataclass
class Context:
    """One import under way: its options, and what the readers have to report."""

    options: Options
    columns: list[str] = field(default_factory=list)
    mapping: dict[str, str] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    header: int | None = None
    dialect: tuple[str, bool] = (",", True)
    rows: list[list[int]] = field(default_factory=list)
    spelling: Spelling = field(default_factory=Spelling)
    followed: set[str] = field(default_factory=set)
    """The roles that had a column in any file. `mapping` is of the first."""
    rows_in: int = 0
    """How many rows or records were read."""
    _warnings: dict[str, tuple[str, int]] = field(default_factory=dict)

    @property
    def empty_is_none(self) -> bool:
        return self.options.empty_means == "none"

    def apart(self) -> "Context":
        """For a column that is not the gold labels, whose spelling is not theirs."""
        return Context(self.options, _warnings=self._warnings)

    def warn(self, message: str, place: str = "") -> None:
        """A message given many times is reported once, with its first place and a count."""
        first, count = self._warnings.get(message, (place, 0))
        self._warnings[message] = first, count + 1

    @property
    def warnings(self) -> list[str]:
        return [
            f"{place}{f' and {count - 1:,} more' if count > 1 else ''}: {message}" if place else message
            for message, (place, count) in self._warnings.items()
        ]
