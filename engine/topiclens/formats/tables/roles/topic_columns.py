"""Topics that are spread over several columns."""

import os
import re

from topiclens.formats.sentiments import ABSENT, are_sentiments, meaning_of
from topiclens.formats.tables.columns import TOPIC, as_cell, as_mark, named
from topiclens.formats.tables.guessing import Column
from topiclens.formats.tables.roles.assignment import SAMPLE, Assignment
from topiclens.formats.tables.roles.votes import ANNOTATOR, VOTE_COLUMN
from topiclens.formats.tools.answers import OFF, ON

_NUMBERED = re.compile(r"(?:label|topic|tag|code|category|aspect|theme)[\W_]*\d", re.I)
_ENDING = re.compile(r"[\W_]+(?:label|topic|sentiment|polarity|on)\)?$", re.I)
_COUNTS = re.compile(r"useful|helpful|votes|likes|\bcount|_count", re.I)


def one_hot(table: Assignment) -> list[str]:
    """The columns of one topic each. They hold sentiments or marks, and mostly say that it does not apply."""
    free = [name for name in table.free() if table.values[name] and not ANNOTATOR.match(name)]
    words = {name: _usual_words(table, name) for name in free}
    polar = [name for name in free if are_sentiments(words[name] | {"pos"}) and not named("sentiment", [name])]
    if is_polar := len(polar) > 1 and are_sentiments(set().union(*map(words.__getitem__, polar))):
        flags = polar
    else:  # marks of one kind, since a True among ones and zeros says something else
        marks = [name for name in free if words[name] - ABSENT and words[name] - ABSENT <= ON | OFF]
        digits = [name for name in marks if all(word[0].isdigit() for word in words[name] - ABSENT)]
        flags = max(digits, [name for name in marks if name not in digits], key=len)
    prefixed = [name for name in flags if VOTE_COLUMN.fullmatch(name)]
    flags = prefixed if len(prefixed) > 1 else flags
    rows = zip(*(table.fields[name][:SAMPLE] for name in flags), strict=True)
    ticked = set().union(*map(words.__getitem__, flags)) - OFF - ABSENT
    counts = [sum(as_mark(as_cell(cell)) in ticked for cell in row) for row in rows]
    if len(flags) < 2 or not (ticks := list(filter(None, counts))):
        return []
    # Beside a whole review stand its stars, and counts of the readers who liked it.
    is_rated = any({"star", "rating"} & {*Column(name, []).words} for name in table.names)
    is_doubtful = len(prefixed) < 2 and not is_polar and (is_rated or len(ticks) < len(counts))
    if is_doubtful and (any(map(_COUNTS.search, flags)) or table.column(table.mapping["text"]).are_whole_texts):
        return []
    if is_polar and all(name.lower().startswith("label") for name in flags) and ticks.count(1) < len(ticks) / 2:
        return []  # annotators of sentiment
    # Annotators who answer yes or no mostly agree, and two unrelated flags are sometimes both on.
    is_sparse = ticks.count(1) >= len(ticks) / 2 or sum(ticks) <= len(ticks) * len(flags) / 2
    is_topics = is_sparse and ticks.count(len(flags)) < len(ticks) / 2
    return flags if is_topics and (len(flags) > 2 or max(ticks) == 1 or is_polar) else []


def _usual_words(table: Assignment, name: str) -> set[str]:
    """A column's values, but for one stray cell. That must not hide a topic, and is named when it is read."""
    words = list(map(as_mark, table.values[name]))
    strays = [word for word in words if word not in ON | OFF | ABSENT and not meaning_of(word)]
    return set(words) - set(strays if len(strays) == 1 and len(words) > 5 else ())


def first_and_further(table: Assignment) -> list[str]:
    """Numbered columns that never agree and grow emptier hold a sentence's topics, and not votes."""
    names = [name for name in table.free() if _NUMBERED.fullmatch(name)]
    rows = [list(filter(None, map(as_cell, row))) for row in zip(*map(table.fields.__getitem__, names), strict=True)]
    is_list = all(len(set(row)) == len(row) for row in rows) and len({len(row) for row in rows} - {0}) > 1
    return names if is_list else []


def topic_roles(names: list[str]) -> dict[str, str]:
    """The roles of a column a topic. What they all start or end with, such as "label_", is no part of a name."""
    start = re.match(r"(?i:topic |label )|(?:.*[_.:=])?", os.path.commonprefix([name[:-1] for name in names]))  # noqa: RUF071
    end = _ENDING.search(os.path.commonprefix([name[:0:-1] for name in names])[::-1])  # noqa: RUF071 (not paths)
    cuts = start.end() if start else 0, -len(end[0]) if end else None
    return {TOPIC + (name[cuts[0] : cuts[1]].strip() or name): name for name in names}
