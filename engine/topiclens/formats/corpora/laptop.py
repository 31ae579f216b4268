"""The laptop corpus's layout: one file a review, and on each line a topic id and a sentence."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from sys import intern

from topiclens.corpus import Corpus
from topiclens.errors import TopicLensError
from topiclens.formats.files.archives import Entry, pack
from topiclens.formats.files.json_values import json_lines, objects
from topiclens.formats.files.sources import Source, natural_order
from topiclens.formats.files.text import QUOTED, numbered_lines
from topiclens.formats.options import Context
from topiclens.formats.records import Draft, as_name, listing, shown, tidy_text

TOPIC_NAMES = {
    "6": "Build/Case",
    "8": "Display",
    "9": "Sound",
    "10": "Keyboard",
    "11": "Touchpad",
    "12": "Noise",
    "13": "Temperature",
    "14": "Performance/HW",
    "15": "Power/Battery",
    "17": "Ports/Specs",
    "18": "Introduction",
    "19": "Boilerplate",
    "21": "ReviewInfo",
    "23": "Software",
    "24": "Summary/Verdict",
    "26": "Warranty",
    "29": "Webcam",
}
INDEX = "topiclens-index.json"
"""Written beside the reviews when topic ids and file names alone would not bring the corpus back."""

# A spreadsheet may have put the id in quotes, or turned 6 into 6.0 or 6.00E+00.
_LINE = re.compile(
    r'\s*(?P<quote>"?)(?P<id>\d{1,6}(?:\.0+(?=[\t,;"]))?|\d(?:\.\d+)?[eE]\+?0?\d(?=[\t,;"]))(?P=quote)'
    r"(?P<separator> *\t|[,;:|](?!\d{3}\b|\d\d\b[^ ])| +[|:](?= )|\s|$)(?P<text>.*)"
)
_BREAKS = re.compile(r"\r\n|[\r\n]")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d|readme|licen[sc]e|copying|changelog)(?:\.|$)", re.I)


def is_plainly(lines: list[str]) -> bool:
    """A quick test that settles most of a folder's thousands of files."""
    pairs = [line.split(maxsplit=1) for line in lines[:12]]
    return len(pairs) > 3 and all(
        len(pair) == 2 and pair[0] in TOPIC_NAMES and "\t" not in pair[1] and " " in pair[1] for pair in pairs
    )


def matches(lines: list[str]) -> bool:
    found = [match for line in lines if (match := _LINE.match(line))]
    tabbed = sum(match["separator"].endswith("\t") for match in found)
    if len(found) <= len(lines) / 2 and (not tabbed or tabbed < len(lines) / 4):
        return False
    # A further column on most lines makes it a table. In a sentence, a space follows a comma.
    further = 0
    for match in found:
        separator, text = match["separator"][-1:], QUOTED.sub("x", match["text"]).strip(" \t,;")
        further += separator in ("\t", ",", ";", "|") and bool(re.search(re.escape(separator) + "[^ ]", text))
    return further <= len(found) / 2


def is_index(source: Source) -> bool:
    return source.name.rpartition("/")[2] == INDEX


def read(sources: list[Source], context: Context) -> Iterator[Draft]:
    indexes = [source for source in sources if is_index(source)]
    if len(indexes) > 1:
        raise TopicLensError(f"{indexes[1].name}: import one exported folder at a time, since topic ids can differ.")
    names, ids = _read_index(indexes[0], context) if indexes else (None, {})
    # All the texts come before any record. Made in turns, they would keep the records' memory from being freed.
    reviews = [(source, *_sentences(source, context)) for source in sources if not is_index(source)]
    if names is None:
        names = _published_names(Counter(itertools.chain.from_iterable(topics for *_, topics in reviews)), context)
    order = {stem: number for number, stem in enumerate(ids)}
    for source, texts, topics in sorted(reviews, key=lambda review: order.get(review[0].id, len(order))):
        sentences = [{"text": text, "label": names.get(id_, id_)} for text, id_ in zip(texts, topics, strict=True)]
        yield Draft(source, source.name, ids.get(source.id, source.id), sentences)


def _published_names(counts: Counter[str], context: Context) -> dict[str, str | None]:
    unknown = sorted(set(counts) - set(TOPIC_NAMES), key=int)
    if len(unknown) > 1 and sum(counts[id_] for id_ in unknown) > counts.total() / 10:
        context.warn("The topic ids are not those of the laptop corpus, so topics are named by their numbers.")
        return {}
    if unknown:
        context.warn(f"The laptop corpus has no topic {listing(unknown)}, so the number is its name.")
    return dict(TOPIC_NAMES)


def _read_index(source: Source, context: Context) -> tuple[dict[str, str | None], dict[str, str | None]]:
    index = next((record for _, record in objects(source, context)), {})
    parts = []
    for key in ("topics", "documents"):
        if not isinstance(index.get(key), dict):
            raise TopicLensError(f'{source.name}: expected an object called "{key}".')
        parts.append({short: as_name(name, "a name", source.name) for short, name in index[key].items()})
    return parts[0], parts[1]


def _sentences(source: Source, context: Context) -> tuple[list[str], list[str]]:
    """Their texts, and their topic ids."""
    texts: list[str] = []
    topics: list[str] = []
    lines = list(numbered_lines(source.text))
    padded = all(line.rstrip().endswith((",", ";")) for _, line in lines if _LINE.match(line))
    for number, line in lines:
        topic, _, text = line.partition("\t")
        if topic not in TOPIC_NAMES or text.startswith(('"', " ")):
            if not line.strip().strip(' \t,;"'):
                continue
            if match := _LINE.match(line):
                topic, text = str(int(float(match["id"]))), _unwrapped(match, padded)
            elif not texts and _is_title(lines, number):
                context.warn("a title above the sentences was left out.", source.line(number))
                continue
            else:
                raise TopicLensError(
                    f"{source.line(number)}: expected a topic id and then a sentence, not {shown(line)}."
                )
        if text := tidy_text(text):
            texts.append(text)
            topics.append(intern(topic))
        else:
            context.warn("a sentence with no text was left out.", source.line(number))
    return texts, topics


def _is_title(lines: list[tuple[int, str]], number: int) -> bool:
    """Whether a line is a comment, or stands apart above the sentences, and is not a sentence that lost its id."""
    below = itertools.takewhile(lambda line: not _LINE.match(line), (line for _, line in lines[number : number + 10]))
    parted = any(not line.strip(' \t,;"') for line in below)
    follows = any(_LINE.match(line) for _, line in lines[number : number + 10])
    return follows and (parted or bool(re.match(r"#[^\t]*\s*$", lines[number - 1][1])))


def _unwrapped(match: re.Match[str], padded: bool) -> str:
    """The sentence, without the quoting and the empty last column that a spreadsheet adds."""
    text, separator = match["text"].strip(), match["separator"]
    listed = separator in (",", ";")
    if listed and padded:
        text = text.rstrip(separator)
    quoted = QUOTED.fullmatch(text)
    # Quotation marks that quoting did not need belong to the sentence.
    if quoted and (match["quote"] or '"' in quoted[1] or "\t" in text or (listed and separator in text)):
        return quoted[1].replace('""', '"')
    return text


def files(corpus: Corpus) -> list[Entry]:
    """The reviews, and the index if one is needed."""
    topic_ids = _topic_ids(corpus)
    prefixes = [f"{id_}\t" for id_ in (*topic_ids, "0")]
    lines = [
        f"{prefixes[label]}{_on_one_line(text)}\n" if text.strip() else ""
        for text, label in zip(corpus.texts, corpus.labels.tolist(), strict=True)
    ]
    stems = _file_stems(corpus.ids)
    entries = [
        (f"{stem}.txt", "".join(lines[start:stop]).encode())
        for stem, (start, stop) in zip(stems, itertools.pairwise(corpus.starts.tolist()), strict=True)
    ]
    if needs_index(corpus):
        topics = {"0": None, **dict(zip(topic_ids, corpus.topics, strict=True))}
        entries.append(
            (INDEX, json_lines([{"topics": topics, "documents": dict(zip(stems, corpus.ids, strict=True))}]))
        )
    return entries


def write(corpus: Corpus) -> bytes:
    return pack(files(corpus))


def needs_index(corpus: Corpus) -> bool:
    published = set(corpus.topics) <= set(TOPIC_NAMES.values()) and bool((corpus.labels >= 0).all())
    in_order = corpus.ids == sorted(corpus.ids, key=lambda id_: (natural_order(id_), id_))
    return not (published and in_order and _file_stems(corpus.ids) == corpus.ids)


def _topic_ids(corpus: Corpus) -> list[str]:
    published, fresh = {name: id_ for id_, name in TOPIC_NAMES.items()}, itertools.count(101)
    return [published.get(topic) or str(next(fresh)) for topic in corpus.topics]


def _on_one_line(text: str) -> str:
    if "\n" in text or "\r" in text or "\t" in text:
        text = _BREAKS.sub(" ", text).replace("\t", " ")
    if '""' in text and QUOTED.fullmatch(text.strip()):
        return '"' + text.strip().replace('"', '""') + '"'
    return text


def _file_stems(ids: list[str]) -> list[str]:
    """Names that every system takes, that differ in more than case, and that the reader will not pass over."""
    stems, taken = [], set()
    for number, id_ in enumerate(ids, start=1):
        stem = tidy_text(re.sub(r"[^\w.,()+= -]", "_", id_)[:60]).strip(". ") or "_"
        stem = "_" + stem if _WINDOWS_DEVICE.match(stem) else stem
        while stem.casefold() in taken:
            stem += f"-{number}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems
