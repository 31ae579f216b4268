"""The label, document and position of a table whose columns have no usual names.

A document's rows come in one run, a position is a count that restarts with each document, and a label has few values
that come back. The words of a column's name settle what its values leave open. In doubt, nothing is guessed.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from topiclens.corpus.sentences import split_sentences

WHOLE_NUMBER = re.compile(r"-?\d{1,18}(?:\.0*)?")
_LETTER = re.compile(r"[^\W\d_]")
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d:\d\d|\b(?:19|20)\d\d\b")
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+|#")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{7}|[\u0e00-\u0eff]{20}")
_FLAGS = {"yes", "no", "y", "n", "true", "false"}
_MOST_LABELS = 50
_LONGEST_RUN = 200  # a table that is sorted by label has longer ones

_WORDS = {
    "label": "label topic theme class aspect category type kind section heading code tag role function move act intent "
    "subject stage phase zone stance emotion polarity",
    "position": "no nr num number # index step turn line clause paragraph para sentence item",
    "document": "id key uid ref document doc file title name url review recipe contract agreement interview transcript "
    "conversation dialogue call meeting session paper report essay story chapter case ticket thread post",
    "other": "speaker author user participant respondent interviewer reviewer annotator gender sex age date time "
    "timestamp year month day rating score confidence price page length language lang country source split fold "
    "batch status note comment predicted prediction model suggested suggestion "
    "old star worker rater assignment vote count like helpful",
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}


@dataclass
class Column:
    """`cells` has one for each row that has a text, and an empty one where the row gives no value."""

    name: str
    cells: list[str]

    @cached_property
    def words(self) -> list[str]:
        words = (word.lower() for word in _WORD.findall(self.name))
        return [word[:-1] if word.endswith("s") and word[:-1] in _MEANINGS else word for word in words]

    @cached_property
    def hints(self) -> list[str]:
        """What the name suggests, by its last known word first: "Contract type" is a type, not a contract."""
        hints = [_MEANINGS[word] for word in reversed(self.words) if word in _MEANINGS]
        if self.words[-1:] == ["page"]:  # a numbered page is a place in a document, and a named one is a document
            return ["other" if self.numbers else "document"]
        return ["other"] if "other" in hints else hints or [""]

    @cached_property
    def values(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.values)

    @cached_property
    def continued(self) -> list[str]:
        """As a document column is read: an empty cell continues the one above."""
        above = ""
        return [above := cell or above for cell in self.cells]

    @cached_property
    def in_runs(self) -> bool:
        return sum(1 for _ in groupby(self.continued)) == len(self.distinct)

    @cached_property
    def is_flag(self) -> bool:
        return {value.lower() for value in self.distinct} <= _FLAGS

    @cached_property
    def are_whole_texts(self) -> bool:
        return sum(len(split_sentences(text[:2000])) > 1 for text in self.cells[:20]) > len(self.cells[:20]) / 2

    @cached_property
    def numbers(self) -> list[int]:
        """Empty unless every cell is a whole number."""
        return [int(float(cell)) for cell in self.cells] if all(map(WHOLE_NUMBER.fullmatch, self.cells)) else []


def is_prose(values: list[str]) -> bool:
    sentences = sum(
        value.count(" ") >= 3
        or (value.endswith((".", "!", "?", "。")) and len(value) > 4)
        or bool(_UNSPACED.search(value))
        for value in values
    )
    return sentences > len(values) / 2


def guess(known: dict[str, Column], free: list[Column], wanted: Collection[str]) -> dict[str, str]:
    """Names of `free` columns for those of the `wanted` roles that they plainly have. `known` holds the text."""
    counts = [known["position"]] if "position" in known else [one for one in free if _may_count(one)]
    text = known["text"]
    # What differs between two annotators' rows on one text, as their assignments do, is not that text's document.
    most = 1.1 * len(text.distinct)
    steady = [one for one in free if "annotator" not in known or len({*zip(text.cells, one.cells, strict=True)}) < most]
    document = _document(steady, counts) if "document" in wanted else None
    within = document or known.get("document")
    position = next((one for one in counts if one is not within and _counts(one, within)), None)
    # Rows of whole texts are split into sentences if they have no label. A brand or a shop must not prevent that.
    whole_texts = not position and text.are_whole_texts
    rest = [one for one in free if one is not document and one is not position]
    label = _label(rest, within, by_name_only=whole_texts) if "label" in wanted else None
    if whole_texts and not label and "label" not in known:
        return {}
    found = {"label": label, "document": document, "position": position}
    return {role: column.name for role, column in found.items() if column and role in wanted}


def guess_by_elimination(text: Column, free: list[Column]) -> dict[str, str]:
    """For a table with no known name at all, where one or two columns beside the text must be there for a reason."""
    may_rate = text.are_whole_texts
    free = [one for one in free if one.hints[0] != "other" and not (may_rate and one.distinct <= set("12345"))]
    document = next(
        (one for one in free if one.in_runs and not one.is_flag and (len(free) == 2 or _holds_ids(one))), None
    )
    rest = [one for one in free if one is not document]
    if len(rest) > 1:
        return {}
    label = next((one for one in rest if not _holds_ids(one) and not _DATE.search(one.values[0])), None)
    return {role: column.name for role, column in (("label", label), ("document", document)) if column}


def _holds_ids(column: Column) -> bool:
    if column.hints[0] == "document" or len(column.distinct) == len(column.values) > 10:
        return True
    numbered = all(re.search(r"\d", value) for value in column.distinct)
    return column.in_runs and numbered and (len(column.distinct) > 2 or not column.numbers)


def _may_count(column: Column) -> bool:
    return bool(column.numbers) and column.hints[0] != "other" and not _is_called_label(column)


def _is_called_label(column: Column) -> bool:
    """By a word that leaves no doubt, even of numbers. A numbered "Section" is a place, not a topic."""
    return not {"label", "topic", "class"}.isdisjoint(column.words)


def _counts(column: Column, document: Column | None) -> bool:
    """Whether `column` starts at 0 or 1 in each document, or with no `document`, starts again and again."""
    if not (numbers := column.numbers):
        return False
    if document is None:
        steps = all(after in (before + 1, numbers[0]) for before, after in pairwise(numbers))
        return steps and numbers[0] in (0, 1) and numbers.count(numbers[0]) > 1 and max(numbers) > numbers[0] + 1
    groups: dict[str, list[int]] = {}
    for name, number in zip(document.continued, numbers, strict=True):
        groups.setdefault(name, []).append(number)
    # A position reorders the rows, so values alone must not make one of a column that is out of order.
    counts = [sorted(group) if column.hints[0] == "position" else group for group in groups.values()]
    rising = all(before < after for count in counts for before, after in pairwise(count))
    return (
        rising
        and len(set(numbers)) < len(numbers) > len(counts)
        and sum(count[0] in (0, 1) for count in counts) > len(counts) / 2
    )


def _may_gather(column: Column) -> bool:
    is_flag = column.is_flag or (column.distinct == {"0", "1"} and "document" not in column.hints)
    repeats = bool(column.cells[0]) and 1 < len(column.distinct) < len(column.cells)
    return repeats and not is_flag and column.hints[0] not in ("label", "other")


def _document(free: list[Column], counts: list[Column]) -> Column | None:
    """The column that a count restarts with, else one in runs: a named one before the others, then the leftmost."""
    possible = list(filter(_may_gather, free))
    possible.sort(key=lambda one: "document" not in one.hints)
    for one in possible:
        # Rows that are apart, as after sorting by label, need a name to vouch for one of the two columns.
        vouched = [count for count in counts if one.in_runs or "document" in one.hints or count.hints[0] == "position"]
        if any(count is not one and _counts(count, one) for count in vouched):
            return one
    for one in possible:
        run = len(one.cells) / len(one.distinct)
        if one.in_runs and ("document" in one.hints or (all(one.cells) and 1.5 <= run <= _LONGEST_RUN)):
            return one
    return None


def _label(free: list[Column], document: Column | None, by_name_only: bool) -> Column | None:
    """Of the columns that can hold labels, the one whose name says so best, or else the only one."""
    possible = [one for one in free if _can_label(one, document)]
    if named := [one for one in possible if one.hints[0] == "label"]:
        order = _WORDS["label"].split()
        return min(named, key=lambda one: min(order.index(word) for word in one.words if word in order))
    return possible[0] if len(possible) == 1 and not by_name_only else None


def _can_label(column: Column, document: Column | None) -> bool:
    distinct, values = column.distinct, column.values
    repeats = len(distinct) <= 0.75 * len(values)
    if column.hints[0] not in ("label", "") or (len(values) > 12 and not repeats):
        return False
    if _is_called_label(column):
        return True
    if not all(_LETTER.search(value) and not _DATE.search(value) for value in distinct):
        return False
    if document and len(document.distinct) < len(document.cells):
        # What never changes within a document, such as a recipe's cuisine, describes the document.
        pairs = {pair for pair in zip(document.continued, column.cells, strict=True) if pair[1]}
        if len(pairs) == len(dict(pairs)):
            return False
    if column.hints[0] == "label":
        return True
    return repeats and 1 < len(distinct) <= _MOST_LABELS and not column.is_flag and not is_prose(values)
