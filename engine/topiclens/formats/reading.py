"""From a path or from uploads to a Corpus: all of it, or an error."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.files import sample_file
from topiclens.formats import finishing, oversize, review
from topiclens.formats.catalogue import FORMATS, format_named
from topiclens.formats.corpora import laptop
from topiclens.formats.files import folders
from topiclens.formats.files.archives import Entry, is_workbook
from topiclens.formats.files.sources import Source, files_at, gather
from topiclens.formats.files.text import decode, encoding_of
from topiclens.formats.labels import merge_similar_labels, similar_labels
from topiclens.formats.options import EMPTY_MEANS, OFFSET_UNITS, ColumnsError, Context, Options, Original, ParsedFile
from topiclens.formats.recognise import recognise
from topiclens.formats.records import Draft, assemble, listing
from topiclens.formats.tables import parquet
from topiclens.formats.tables.sheets import as_transitional
from topiclens.formats.tables.split_rows import SENTENCE_LABELS, restore_sentences
from topiclens.formats.tools import brat, members
from topiclens.memory import without_collection
from topiclens.progress import phase, reporting, tracked


def read_corpus(
    source: str | Path,
    format: str | None = None,
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    document_column: str | None = None,
    position_column: str | None = None,
    annotator_column: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    offsets: str | None = None,
    split: bool | None = None,
    merge_labels: bool = False,
    sentiment_column: str | None = None,
    compare_column: str | Sequence[str] | None = None,
    empty_means: str | None = None,
) -> Corpus:
    """Read a file, a folder, an archive, or the word `sample`. Whatever is not given is told from the content.

    The keywords are the commands' reading flags; a column named "" is none. What was guessed or left out is logged
    as a warning, by the logger `topiclens`.
    """
    given = {"text": text_column, "label": label_column, "document": document_column}
    given |= {"position": position_column, "annotator": annotator_column, "sentiment": sentiment_column}
    columns = {role: name or None for role, name in given.items() if name is not None}
    compare = (compare_column,) if isinstance(compare_column, str) else tuple(compare_column or ())
    try:
        reading = read_path(
            source, Options(format, encoding, columns, offsets, sheet, split, header, empty_means, compare)
        )
    except ColumnsError as error:
        error.add_note(f"To choose, pass {error.role}_column=NAME.")
        raise
    for warning in reading.warnings:
        logging.getLogger("topiclens").warning("%s", warning)
    return merge_similar_labels(reading.corpus) if merge_labels else reading.corpus


def read_path(source: str | Path, options: Options | None = None) -> ParsedFile:
    path = sample_file() if source == "sample" else Path(source)
    return _read(files_at(path), str(path), options or Options())


def read_uploads(files: list[tuple[str, bytes]], options: Options | None = None) -> ParsedFile:
    """Read files by name and content. Nothing is opened or fetched, whatever they say."""
    return _read(files, files[0][0] if len(files) == 1 else "The upload", options or Options())


def _read(files: list[Entry], title: str, options: Options) -> ParsedFile:
    # The error is raised outside, where what filled the memory has been let go.
    with without_collection(), suppress(MemoryError):
        return _reading(files, title, options)
    raise TopicLensError(f"{title} does not fit in the memory that is free. Close other programs, or read it in parts.")


def _reading(files: list[Entry], title: str, options: Options) -> ParsedFile:
    forced = format_named(options.format) if options.format else None
    if options.offsets not in (None, *OFFSET_UNITS):
        raise TopicLensError(f"Offsets cannot count {options.offsets!r}. Choose {', '.join(OFFSET_UNITS)}.")
    if options.empty_means not in (None, *EMPTY_MEANS):
        raise TopicLensError(f"An empty label cannot mean {options.empty_means!r}. Choose {' or '.join(EMPTY_MEANS)}.")
    context = Context(options)
    sources = gather(files, title)
    books = [source for source in sources if is_workbook(source.content)]
    for book in books:
        book.content = as_transitional(book.name, book.content)
    content = sources[0].content if len(sources) == 1 else None  # decoding lets go of it
    if books and forced not in (None, "xlsx"):
        raise TopicLensError(f"{books[0].name} is an Excel workbook, not {FORMATS[forced].title}.")
    if forced not in (None, "parquet") and (packed := [one for one in sources if parquet.is_parquet(one.content)]):
        raise TopicLensError(f"{packed[0].name} is Parquet, not {FORMATS[forced].title}.")
    sources, encoding = _decoded(sources, context)
    if any(map(laptop.is_index, sources)):
        forced = forced or "laptop"
    if any(map(brat.is_annotations, sources)):
        forced = forced or "brat"
    if forced not in ("brat", "laptop"):
        sources = folders.without_side_files(sources, context)
    groups = {forced: sources} if forced else _by_format(sources, context)
    for name, group in groups.items():
        oversize.refuse_files(name, [source.text for source in group], title)
    with phase(0, 0.65):
        drafts = _drafts(groups, context)
    drafts = folders.part_lists(drafts, context)
    if set(groups) <= {"csv", "tsv", "xlsx"}:
        drafts = members.joined(drafts, context)
    if "jsonl" not in groups:
        folders.unlabel_minus_one(drafts, context)
    review.settle(drafts)
    if SENTENCE_LABELS in context.columns and options.split is not False:
        if options.split is None:  # a table of split rows that we gave back
            return _reading(files, title, replace(options, split=True))
        restore_sentences(drafts, context)
    if context.empty_is_none:
        finishing.empty_as_none(drafts, context)
    if options.compare:
        finishing.add_sources(drafts, title, context)
    with phase(0.7, 1):
        corpus = assemble(drafts, title, context)
    for labels in similar_labels(corpus):
        context.warn(f"These labels differ only in case, spacing or a full stop: {listing(labels)}.")
    format = max(groups, key=lambda name: len(groups[name]))
    finishing.refuse_unused_columns(corpus, title, FORMATS[format].title, context)
    columns, mapping, original = context.columns, context.mapping, None
    if content and len(context.rows) == len(corpus.texts):
        name, sheet = sources[0].name, next(iter(context.sheets), None)
        has_spans = "spans" not in mapping and any(one.get("spans") for one in corpus.sentence_extras.values())
        original = Original(
            name,
            content,
            context.rows,
            context.header,
            format,
            encoding,
            sheet,
            columns,
            mapping,
            context.dialect,
            has_spans,
            context.spelling,
        )
    summary = finishing.summary(corpus, FORMATS[format].title, context)
    return ParsedFile(corpus, format, encoding, columns, mapping, context.sheets, context.warnings, original, summary)


def _drafts(groups: dict[str, list[Source]], context: Context) -> list[Draft]:
    """One file's reader says how far it is. Of several, each file counts the same."""
    drafts = (draft for name, group in groups.items() for draft in FORMATS[name].read(group, context))
    if (count := sum(map(len, groups.values()))) == 1:
        return list(drafts)
    files = tracked(groupby(drafts, key=lambda draft: id(draft.source)), count)
    with reporting(None):
        return [draft for _, of_file in files for draft in of_file]


def _decoded(sources: list[Source], context: Context) -> tuple[list[Source], str | None]:
    """The sources that can be read, with their text, and their commonest encoding."""
    kept, encodings = [], Counter[str]()
    for source in sources:
        content = source.content
        if is_workbook(content) or parquet.is_parquet(content):
            kept.append(source)
        elif (encoding := context.options.encoding or encoding_of(content)) and not content.startswith(b"{\\rtf"):
            decode(source, encoding, context)
            kept.append(source)
            encodings[encoding] += 1
        elif len(sources) > 1:
            context.warn("a file that is not text was left out.", source.name)
        elif content.startswith(b"\xd0\xcf\x11\xe0"):
            raise TopicLensError(f"{source.name} is an old Office file or has a password. Save it as .xlsx or CSV.")
        else:
            raise TopicLensError(
                f"{source.name} is not text, an .xlsx workbook, Parquet, or a zip, 7z, tar or gzip archive. "
                "If it is text after all, choose its encoding."
            )
    return kept, max(encodings, key=encodings.__getitem__, default=None)


def _by_format(sources: list[Source], context: Context) -> dict[str, list[Source]]:
    names = [recognise(source, context) for source in sources]
    filled = [name for name, source in zip(names, sources, strict=True) if source.content or source.text.strip()]
    commonest = max(dict.fromkeys(filled), key=lambda name: (filled.count(name), name != "text"), default="text")
    extensions = {source.extension for source, name in zip(sources, names, strict=True) if name == commonest}
    groups: dict[str, list[Source]] = {}
    for source, name in zip(sources, names, strict=True):
        if name != commonest and not (source.content or source.text.strip()):
            context.warn("an empty file was left out.", source.name)
            continue
        # One short or faulty file can pass for another format. Read like its neighbours, it is right or is reported.
        lookalikes = {"laptop": ("text", "csv", "tsv"), "text": ("csv",)}.get(commonest, ("text",))
        if source.extension in extensions and (name in lookalikes or (commonest == "text" and _prose(source, name))):
            name = commonest
        groups.setdefault(name, []).append(source)
    if len(groups) > 1:
        for source in groups.pop("text", []) if commonest != "text" else []:
            context.warn("plain text among labelled files was left out.", source.name)
    if len(groups) > 1:
        context.warn(f"The files are in several formats: {', '.join(FORMATS[name].title for name in groups)}.")
    return groups


def _prose(source: Source, name: str) -> bool:
    """Whether a file that looks like the laptop layout may be a text that starts with a number."""
    return name == "laptop" and "\t" not in source.text
