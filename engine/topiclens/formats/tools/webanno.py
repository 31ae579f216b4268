"""WebAnno TSV 3, which INCEpTION also writes: each sentence's text, then a row a word, with a column a feature."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from topiclens.errors import TopicLensError
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import numbered_lines, unquoted
from topiclens.formats.options import ColumnsError, Context
from topiclens.formats.records import Draft, as_name, listing, shown
from topiclens.formats.tools import annotated
from topiclens.formats.tools.spans import Span

_ROW = re.compile(r"\d+-\d+(?P<part>\.\d+)?\t(?P<start>\d{1,12})-\d+\t(?P<word>[^\t]*)(?:\t(?P<cells>.*))?")
_QUOTING = re.compile(r'[\r\n]"')  # no line of WebAnno's own starts so
_VALUE = re.compile(r"((?:\\.|[^\\|\[])++)(?:\[(\d+)\])?")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_GRAMMAR = re.compile(r"(?:POS|Lemma|Stem|MorphologicalFeatures|Chunk|SurfaceForm)\.|NamedEntity\.identifier")


@dataclass
class _File:
    """A file's sentences, one space apart, and the spans of each feature, by the number that joins their words."""

    source: Source
    pieces: list[str] = field(default_factory=list)
    ranges: list[tuple[int, int]] = field(default_factory=list)
    spans: dict[str, dict[object, Span]] = field(default_factory=dict)


def matches(lines: list[str]) -> bool:
    return lines[0].lstrip('"').startswith("#FORMAT=WebAnno TSV")


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    files = [_file(source) for source in sources]
    feature = _chosen(files, context)
    found = [
        annotated.Annotated(file.source, " ".join(file.pieces), [*file.spans.get(feature, {}).values()], file.ranges)
        for file in files
    ]
    return annotated.drafts(found, context)


def _chosen(files: list[_File], context: Context) -> str:
    """The feature that holds the topics, as `Layer.feature`, or nothing."""
    name, columns = files[0].source.name, context.options.columns or {}
    context.columns = list(dict.fromkeys(feature for file in files for feature in file.spans))
    if "label" in columns:
        if not (wanted := columns["label"]):
            return ""
        likely = [feature for feature in context.columns if wanted in (feature, *feature.split("."))]
    else:
        used = [feature for feature in context.columns if any(file.spans.get(feature) for file in files)]
        if not (likely := [feature for feature in used if not _GRAMMAR.match(feature)] or used):
            context.warn("no span layer has a value, so the sentences are unlabelled.", name)
            return ""
    if len(likely) != 1:
        raise ColumnsError(
            f"{name}: the labels could be in {listing(likely or context.columns)}. Choose one as the label column.",
            context.columns,
        )
    context.mapping = {"label": likely[0]}
    return likely[0]


def _file(source: Source) -> _File:
    file = _File(source)
    features: list[str | None] = []
    lines: list[str] = []
    rows: list[tuple[str, re.Match[str]]] = []
    for number, line in _lines(source.text):
        place = source.line(number)
        if row := _ROW.fullmatch(line):
            rows.append((place, row))
            continue
        if rows and line.startswith("#"):
            _add_sentence(file, "\n".join(lines), rows, features)
            lines, rows = [], []
        if line.startswith("#Text="):
            lines.append(line.removeprefix("#Text="))
        elif line.startswith("#T_SP="):
            features += _features(line)
            file.spans |= {feature: {} for feature in features if feature}
        elif line.startswith("#FORMAT=") and file.pieces:
            raise TopicLensError(f"{place}: a second WebAnno file starts here. Import them as separate files.")
        elif line and not line.startswith("#"):
            raise TopicLensError(f"{place}: expected a WebAnno TSV 3 row such as 1-1, 0-3, The, not {shown(line)}.")
    if rows:
        _add_sentence(file, "\n".join(lines), rows, features)
    elif lines:
        raise TopicLensError(f"{source.name}: the last sentence has no rows of words. Is the file cut short?")
    return file


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines, without the quotes and padding that a spreadsheet gives to cells."""
    is_quoted = bool(_QUOTING.search(text))
    for number, line in numbered_lines(text):
        cells = [unquoted(cell) if is_quoted else cell for cell in line.split("\t")]
        if not cells[0].startswith("#Text="):
            cells = [cell.strip(" ") for cell in cells]
        yield number, "\t".join(cells).strip("\t")


def _features(line: str) -> list[str | None]:
    """A name for each column of a span layer. None for the two columns of a link, which hold no label."""
    layer, *names = line.removeprefix("#T_SP=").split("|")
    layer = layer.rpartition(".")[2]
    return [
        None if name.startswith("ROLE_") or before.startswith("ROLE_") else f"{layer}.{name}".rstrip(".")
        for before, name in zip(["", *names], names or [""], strict=False)
    ]


def _add_sentence(file: _File, text: str, rows: list[tuple[str, re.Match[str]]], features: list[str | None]) -> None:
    text, offset = _unescaped(text), file.ranges[-1][1] + 1 if file.ranges else 0
    word_start = word_end = counted_start = 0
    for place, row in rows:
        # Finding each word in its sentence needs no count of UTF-16 units, or of what stood between sentences.
        word = _unescaped(row["word"])
        if row["part"]:
            guess = word_start + int(row["start"]) - counted_start
            start = text.rfind(word, word_start, min(word_end, guess + len(word)))
        else:
            start = word_start = text.find(word, word_end)
            word_end, counted_start = start + len(word), int(row["start"])
        if start < 0:
            raise TopicLensError(f"{place}: the word {shown(word)} is not in the #Text line above it.")
        cells = (row["cells"] or "").split("\t")
        if len(cells) < len(features):
            raise TopicLensError(f"{place}: the row has fewer columns than the #T_SP lines name.")
        for feature, cell in zip(features, cells, strict=False):
            for value, number in _VALUE.findall(cell) if feature and cell != "_" else ():
                assert feature is not None
                # A layer with no features marks its spans with a star, and its own name is their topic.
                name = _unescaped(value) if value != "*" else None if "." in feature else feature
                if topic := as_name(name, "a label", place):
                    spans, key = file.spans[feature], number or (place, topic)
                    first = spans[key].start if key in spans else offset + start
                    spans[key] = Span(first, offset + start + len(word), topic)
    file.pieces.append(text)
    file.ranges.append((offset, offset + len(text)))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _CONTROLS.get(match[1], match[1]), text)
