"""What only the other files of an import can tell about a file."""

import json
import re
from typing import Any

from topiclens.formats import limits
from topiclens.formats.corpora import semeval
from topiclens.formats.files import markup
from topiclens.formats.files.sources import Source
from topiclens.formats.files.text import first_lines
from topiclens.formats.options import Context
from topiclens.formats.records import LONGEST_UNMARKED_DOCUMENT, Draft

_LABEL_LIST = re.compile(
    r"(?:^|/)(?:\w+[-_])?(?:(?:label|class|categor(?:y|ie)|topic|tag|intent)(?:e?s)?"
    r"(?:[-_ ]?(?:names?|list|map(?:ping)?|config|set|ids?|2id))?|id2\w+|mapping|codebook)(?:\.\w+)?$",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(r"(?:^|/)(?:dataset_(?:infos?|dict)|state|exportedproject)\.json$")
_TEXT_COLUMN = re.compile(r"text|sentence|content|utterance|__label__", re.IGNORECASE)
_PART_OF_A_SET = re.compile(
    r"(?<![a-z])(?:train(?:ing)?|test(?:ing|[ab])?|dev(?:el)?|val(?:id(?:ation)?)?|eval|holdout|(?:un)?labell?ed"
    r"|split|fold|shard|batch|chunk|part)(?:set|data)?(?![a-z])",
    re.IGNORECASE,
)
_FEW_FILES, _LONGEST_AMONG_FEW = 10, 500
_PROSE = re.compile(r"[.!?。！？]\W*$|[.!?。！？]\"?[\t,;]|(?:[^\s,;]+ ){6}")


def without_side_files(sources: list[Source], context: Context) -> list[Source]:
    """The sources, less the lists of label names and the settings that tools save beside the data."""
    if len(sources) == 1:
        return sources
    kinds = [_side_file(source) for source in sources]
    # A table with the header of the data is more data, whatever its name.
    headers = {_opening(source) for source, kind in zip(sources, kinds, strict=True) if not kind}
    kinds = [None if _opening(source) in headers - {""} else kind for source, kind in zip(sources, kinds, strict=True)]
    if all(kinds):
        return sources
    for source, kind in zip(sources, kinds, strict=True):
        if kind:
            context.warn(f"{kind} beside the data was left out.", source.name)
    return [source for source, kind in zip(sources, kinds, strict=True) if not kind]


def _opening(source: Source) -> str:
    return "".join(first_lines(source.text, 1)) if source.extension in (".csv", ".tsv") else ""


def _side_file(source: Source) -> str | None:
    name, text = source.name.lower(), source.text
    if name.endswith((".xml", ".html", ".htm")) and markup.matches(text) and not semeval.matches(text):
        return "an XML or HTML file"
    if _DESCRIPTION.search(name):
        return "a description of the data set"
    named = bool(_LABEL_LIST.search(name))
    if not (named or source.extension == ".json") or not 0 < len(text) < 200 * limits.TOPICS:
        return None
    if text.lstrip().startswith(("[", "{")):
        try:
            listed = _lists_names(json.loads(text), named)
        except (ValueError, RecursionError):
            listed = False
    else:
        lines = text.strip().splitlines() or [""]
        described = "description" in lines[0].lower() or not any(map(_PROSE.search, lines))
        # A list names each topic once, and has several: anything else may be a short review in the laptop layout.
        numbers = [match[0] for line in lines if (match := re.match(r"\d+(?=\t)", line))]
        distinct = len(set(lines)) == len(lines) and len(set(numbers)) == len(numbers) != 1
        listed = named and described and distinct and not _TEXT_COLUMN.search(lines[0])
    return "a list of label names" if listed else None


def _lists_names(value: Any, named: bool) -> bool:
    """Whether JSON is a list of names, doccano's labels or, in a file `named` for it, any map of names."""
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        coloured = all("background_color" in item or "backgroundColor" in item for item in value)
        return coloured or (named and all("name" in item and "text" not in item for item in value))
    if isinstance(value, list):
        return bool(value) and all(isinstance(item, str | int) and not _PROSE.search(str(item)) for item in value)
    return named and isinstance(value, dict) and not any(_TEXT_COLUMN.fullmatch(key.rstrip("s")) for key in value)


def part_lists(drafts: list[Draft], context: Context) -> list[Draft]:
    """Make each sentence a document in a long file that is a list of examples, which folds must be able to part.

    It is one if it is alone or named like `train`, if each file has one topic, or if there are few and one is huge.
    """
    files = [draft for draft in drafts if draft.is_unmarked]
    long = [draft for draft in files if len(draft.sentences) > LONGEST_UNMARKED_DOCUMENT]
    if not long:
        return drafts
    labels = [{sentence.get("label") for sentence in draft.sentences} for draft in files]
    are_lists = (
        len(files) == 1
        or all(len(found) == 1 and None not in found for found in labels)  # a file for each class
        or (len(files) < _FEW_FILES and max(len(draft.sentences) for draft in long) > _LONGEST_AMONG_FEW)
    )
    lists = {id(draft) for draft in long if are_lists or _PART_OF_A_SET.search(draft.source.id)}
    for draft in long:
        reading = "each sentence is a document of its own" if id(draft) in lists else "the file is one document"
        context.warn(f"nothing says where documents begin, so {reading}.", draft.source.name)
    parted = []
    for draft in drafts:
        if id(draft) in lists:
            parted += [Draft(draft.source, draft.place, None, [sentence]) for sentence in draft.sentences]
        else:
            parted.append(draft)
    return parted


def unlabel_minus_one(drafts: list[Draft], context: Context) -> None:
    """Take the label off files that have only -1, which Hugging Face writes for a split that has no labels."""
    labels: dict[str, set[str | None]] = {}
    for draft in drafts:
        labels.setdefault(draft.source.name, set()).update([sentence.get("label") for sentence in draft.sentences])
    hidden = [name for name, found in labels.items() if found == {"-1"}]
    others = [found - {None} for found in labels.values() if found != {"-1"}]
    # Beside other labels in a file, or in a folder with a file for each class, -1 is a class.
    file_a_class = any(others) and all(len(found) == 1 for found in others) and {"0"} not in others
    if not hidden or file_a_class or any("-1" in found for found in others):
        return
    for name in hidden:
        context.warn("every label is -1, which marks a split with no labels, so it is unlabelled.", name)
    for draft in drafts:
        for sentence in draft.sentences if labels[draft.source.name] == {"-1"} else ():
            sentence["label"] = None
