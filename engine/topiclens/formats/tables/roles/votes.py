"""The columns of single annotators' labels."""

import re
from collections import Counter

from topiclens.formats.tables.columns import NESTED, VOTE
from topiclens.formats.tables.roles.assignment import Assignment
from topiclens.formats.tools.answers import OFF, ON

CORRECTED = "corrected_label"
"""The column of gold labels that we add to a table with several rows for a sentence. Its role is `gold`."""
VOTE_COLUMN = re.compile(r"(?:label|topic)[\W_]+(.+)|((?:annotator|rater|coder|label)[\W_]*\w+)|(.+?)[\W_]+label", re.I)
_NOT_AN_ANNOTATOR = re.compile(
    r"id|name|text|score|confidence|quality|code|num\w*|original|old|new|pred\w*|model|sugg\w*|responses.*", re.I
)
ANNOTATOR = re.compile(r"annotator|rater|coder|vote:", re.I)


def votes_by_name(table: Assignment) -> None:
    free = [name for name in table.free() if NESTED not in table.values[name]]
    if "label" in table.mapping and not table.is_flag(table.mapping["label"], ON | OFF):
        flags = {name for name in free if table.values[name] and table.is_flag(name, ON | OFF)}
        free = [name for name in free if name.startswith(VOTE) or name not in flags]
    values = {name: table.values[name] for name in (*free, table.mapping.get("label")) if name}
    table.mapping |= (votes := _vote_columns(free, values))
    if any(name.startswith(VOTE) for name in votes.values()) and "annotator" not in table.chosen:
        table.mapping.pop("annotator", None)  # our own export has the votes already
    if not table.mapping.keys().isdisjoint(("annotator", "applies", "original_label")) and CORRECTED in free:
        table.mapping["gold"] = CORRECTED


def _vote_columns(names: list[str], values: dict[str, list[str]]) -> dict[str, str]:
    if own := {VOTE + name[len(VOTE) :].strip(): name for name in names if name.lower().startswith(VOTE) and name[5:]}:
        return own
    matches = [(name, match) for name in names if (match := VOTE_COLUMN.fullmatch(name))]
    annotators = {next(filter(None, match.groups())): name for name, match in matches}
    found = {VOTE + who: name for who, name in annotators.items() if not _NOT_AN_ANNOTATOR.fullmatch(who)}
    # An annotator gives labels that another gives too. Where a label came from, or when, is something else.
    sets = {name: set(values[name]) for name in values if name in found.values() or name not in names}
    uses = Counter(value for given in sets.values() for value in given)
    apart = [name for name in sets if len(values[name]) > 2 and all(uses[value] == 1 for value in sets[name])]
    found = {role: name for role, name in found.items() if ANNOTATOR.match(name) or name not in apart}
    return found if len(found) > 1 else {}
